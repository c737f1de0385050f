// A thin C++17 wrapper over the C API: handles that free themselves, and exceptions for errors.
#ifndef TRIFID_TRIFID_HPP
#define TRIFID_TRIFID_HPP

#include <trifid/trifid.h>

#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

namespace trifid {
inline namespace v1 {

class Error : public std::runtime_error {
public:
    explicit Error(const trifid_error &error)
        : std::runtime_error(error.message), code_(error.code), causes_(error.causes, error.causes + error.cause_count)
    {
    }
    [[nodiscard]] trifid_status code() const { return code_; }
    [[nodiscard]] const std::vector<std::string> &causes() const { return causes_; }

private:
    trifid_status code_;
    std::vector<std::string> causes_;
};

/// Calls a C function with its arguments and a trifid_error. Throws its failure, or returns its warnings.
template <class Function, class... Argument> std::vector<std::string> call(Function function, Argument... arguments)
{
    trifid_error error;
    if (function(arguments..., &error) != TRIFID_OK) throw Error(error);
    return {error.warnings, error.warnings + error.warning_count};
}

/// Owns a C handle, and keeps the warnings of the call that made it.
template <class Object, void (*destroy)(Object *)> class Handle {
public:
    [[nodiscard]] Object *get() const { return object_.get(); }
    [[nodiscard]] const std::vector<std::string> &warnings() const { return warnings_; }

protected:
    explicit Handle(Object *adopted = nullptr) : object_(adopted) {}

    template <class Function, class... Argument> void create(Function function, Argument... arguments)
    {
        Object *made = nullptr;
        warnings_ = call(function, arguments..., &made);
        object_.reset(made);
    }

private:
    struct Destroy {
        void operator()(Object *object) const { destroy(object); }
    };
    std::unique_ptr<Object, Destroy> object_;
    std::vector<std::string> warnings_;
};

/// Everything that a C function of an index returns before its first null.
template <class Element, class Owner>
std::vector<Element> collect(const Element *(*at)(const Owner *, size_t), const Owner *owner)
{
    std::vector<Element> elements;
    while (const Element *element = at(owner, elements.size())) elements.push_back(*element);
    return elements;
}

class DeviceList : public Handle<trifid_device_list, trifid_device_list_destroy> {
public:
    DeviceList() { create(trifid_device_list_create); }
    /// Their strings belong to this list.
    [[nodiscard]] std::vector<trifid_device_info> devices() const { return collect(trifid_device_list_device, get()); }
    [[nodiscard]] std::vector<trifid_backend_info> backends() const
    {
        return collect(trifid_device_list_backend, get());
    }
};

class Device : public Handle<trifid_device, trifid_device_destroy> {
public:
    /// Leaves the choice to the call that it is passed to.
    Device() = default;
    explicit Device(const std::string &name) { create(trifid_device_open, name.c_str()); }
    /// Null unless it was opened by name.
    [[nodiscard]] const trifid_device_info *info() const { return trifid_device_describe(get()); }
};

struct LoadOptions : trifid_load_options {
    LoadOptions() : trifid_load_options() { trifid_load_options_init(this, sizeof(trifid_load_options)); }
};

struct LineArrays : trifid_line_arrays {
    LineArrays() : trifid_line_arrays() { trifid_line_arrays_init(this, sizeof(trifid_line_arrays)); }
};

struct SpectrumOptions : trifid_spectrum_options {
    SpectrumOptions(double min_cm1, double max_cm1, double step = 0) : trifid_spectrum_options()
    {
        trifid_spectrum_options_init(this, sizeof(trifid_spectrum_options));
        wavenumber_min_cm1 = min_cm1;
        wavenumber_max_cm1 = max_cm1;
        step_cm1 = step;
    }
};

struct Conditions : trifid_conditions {
    Conditions(double kelvin, double atm, double fraction) : trifid_conditions()
    {
        trifid_conditions_init(this, sizeof(trifid_conditions));
        temperature_k = kelvin;
        pressure_atm = atm;
        mole_fraction = fraction;
    }
};

namespace detail {
inline std::vector<const char *> c_strings(const std::vector<std::string> &strings)
{
    std::vector<const char *> pointers;
    pointers.reserve(strings.size());
    for (const std::string &string : strings) pointers.push_back(string.c_str());
    return pointers;
}
} // namespace detail

class Lines : public Handle<trifid_lines, trifid_lines_destroy> {
public:
    explicit Lines(const std::string &path, const LoadOptions &options = LoadOptions())
        : Lines(std::vector{path}, options)
    {
    }
    explicit Lines(const std::vector<std::string> &paths, const LoadOptions &options = LoadOptions())
    {
        create(trifid_lines_load, detail::c_strings(paths).data(), paths.size(), &options);
    }
    explicit Lines(const LineArrays &arrays) { create(trifid_lines_from_arrays, &arrays); }

    [[nodiscard]] size_t size() const { return trifid_lines_count(get()); }
    [[nodiscard]] std::vector<trifid_species> species() const { return collect(trifid_lines_species, get()); }
    /// Returns its warnings.
    std::vector<std::string> load_partition(int molecule, int isotopologue, const std::string &path)
    {
        return call(trifid_lines_load_partition, get(), molecule, isotopologue, path.c_str());
    }
};

class SpectrumPlan : public Handle<trifid_spectrum_plan, trifid_spectrum_plan_destroy> {
public:
    SpectrumPlan(const Lines &lines, const SpectrumOptions &options, const Device &device = Device())
    {
        create(trifid_spectrum_plan_create, device.get(), lines.get(), &options);
    }
};

class Spectrum : public Handle<trifid_spectrum, trifid_spectrum_destroy> {
public:
    explicit Spectrum(trifid_spectrum *adopted = nullptr) : Handle(adopted) {}
    Spectrum(const Lines &lines, const SpectrumOptions &options, const std::vector<Conditions> &conditions,
             const Device &device = Device())
    {
        create(trifid_spectrum_compute, device.get(), lines.get(), &options, conditions.data(), conditions.size());
    }
    Spectrum(SpectrumPlan &plan, const std::vector<Conditions> &conditions)
    {
        create(trifid_spectrum_plan_run, plan.get(), conditions.data(), conditions.size());
    }

    [[nodiscard]] size_t size() const { return trifid_spectrum_point_count(get()); }
    [[nodiscard]] const double *axis() const { return trifid_spectrum_axis(get()); }
    [[nodiscard]] const double *values(size_t condition = 0) const { return trifid_spectrum_values(get(), condition); }
    [[nodiscard]] const trifid_report &report() const { return *trifid_spectrum_report(get()); }
    void save(const std::string &path, const char *format = nullptr) const
    {
        call(trifid_spectrum_save, get(), path.c_str(), format);
    }
};

class SpectrumComparison : public Handle<trifid_comparison, trifid_comparison_destroy> {
public:
    SpectrumComparison(const std::vector<std::string> &devices, const Lines &lines, const SpectrumOptions &options,
                       const std::vector<Conditions> &conditions)
    {
        trifid_spectrum *first = nullptr;
        create([&](trifid_comparison **made, trifid_error *error) {
            return trifid_spectrum_compare(detail::c_strings(devices).data(), devices.size(), lines.get(), &options,
                                           conditions.data(), conditions.size(), made, &first, error);
        });
        reference_ = Spectrum(first);
    }

    [[nodiscard]] std::vector<trifid_comparison_row> rows() const { return collect(trifid_comparison_device, get()); }
    [[nodiscard]] const Spectrum &reference() const { return reference_; }

private:
    Spectrum reference_;
};

} // namespace v1
} // namespace trifid

#endif
