// The C++17 wrapper's part for models of a measurement, fits and tables.
#ifndef TRIFID_MODEL_HPP
#define TRIFID_MODEL_HPP

#include <trifid/trifid.hpp>

namespace trifid {
inline namespace v1 {

inline double convert_axis(double value, trifid_axis from, trifid_axis to)
{
    call(trifid_axis_convert, value, from, to, &value);
    return value;
}

struct ModelOptions : trifid_model_options {
    explicit ModelOptions(trifid_quantity wanted, double least = 0, double greatest = 0, double its_step = 0)
        : trifid_model_options()
    {
        trifid_model_options_init(this, sizeof(trifid_model_options));
        quantity = wanted;
        axis_min = least;
        axis_max = greatest;
        step = its_step;
    }
};

struct Layer {
    double temperature_k = 296, pressure_atm = 1;
    std::vector<double> mole_fractions = {1}; ///< one for each of the model's gases
    double length_cm = 1;
    double vibrational_k = 0, rotational_k = 0;
    std::vector<trifid_population> populations = {};
};

/// From the farthest layer to the nearest.
using Sight = std::vector<Layer>;

struct Variable : trifid_variable {
    Variable(trifid_variable_kind its_kind, int its_layer = -1, int its_gas = 0)
        : trifid_variable{its_kind, its_layer, its_gas}
    {
    }
};

static_assert(sizeof(Variable) == sizeof(trifid_variable));

struct FitOptions : trifid_fit_options {
    FitOptions() : trifid_fit_options() { trifid_fit_options_init(this, sizeof(trifid_fit_options)); }
};

namespace detail {
/// They point into `sights`.
inline std::vector<trifid_layer> c_layers(const std::vector<Sight> &sights, size_t gas_count)
{
    std::vector<trifid_layer> layers;
    for (const Sight &sight : sights) {
        if (sight.size() != sights[0].size())
            throw std::invalid_argument("lines of sight must have equally many layers");
        for (const Layer &layer : sight) {
            if (layer.mole_fractions.size() != (gas_count > 0 ? gas_count : 1))
                throw std::invalid_argument("a layer must have one mole fraction for each of the model's gases");
            layers.push_back({sizeof(trifid_layer), layer.temperature_k, layer.pressure_atm, layer.length_cm,
                              layer.mole_fractions.data(), layer.vibrational_k, layer.rotational_k,
                              layer.populations.data(), layer.populations.size()});
        }
    }
    return layers;
}
} // namespace detail

class Fit : public Handle<trifid_fit, trifid_fit_destroy> {
public:
    /// Calls a C function that makes a fit with its first arguments.
    template <class Function, class... Argument> static Fit made_by(Function function, Argument... arguments)
    {
        Fit made;
        made.create(function, arguments...);
        return made;
    }

    [[nodiscard]] const trifid_fit_summary &summary() const { return *trifid_fit_describe(get()); }
    [[nodiscard]] std::vector<trifid_fit_parameter> parameters() const
    {
        return collect(trifid_fit_parameter_at, get());
    }
    /// Null past the last.
    [[nodiscard]] const trifid_fit *scan(size_t index) const { return trifid_fit_scan(get(), index); }
    void save_lines(const std::string &path) const { call(trifid_fit_save_lines, get(), path.c_str()); }
    [[nodiscard]] const trifid_spectrum *spectrum() const { return trifid_fit_spectrum(get()); }

private:
    Fit() = default;
};

class Model : public Handle<trifid_model, trifid_model_destroy> {
public:
    Model(const std::vector<const trifid_lines *> &lists, const ModelOptions &options, const Device &device = Device())
        : gas_count_(options.gas_count)
    {
        create(trifid_model_create, device.get(), lists.data(), lists.size(), &options);
    }
    Model(const Lines &lines, const ModelOptions &options, const Device &device = Device())
        : Model(std::vector<const trifid_lines *>{lines.get()}, options, device)
    {
    }

    /// Each line of sight becomes one of the spectrum's conditions.
    Spectrum run_each(const std::vector<Sight> &sights, const std::vector<Variable> &variables = {})
    {
        return Spectrum::made_by(trifid_model_run, get(), detail::c_layers(sights, gas_count_).data(),
                                 sights.empty() ? 0 : sights[0].size(), sights.size(), variables.data(),
                                 variables.size());
    }
    Spectrum run(const Sight &sight, const std::vector<Variable> &variables = {})
    {
        return run_each({sight}, variables);
    }

    Preparation prepare(const Sight &spanning)
    {
        Preparation done;
        done.warnings =
            call(trifid_model_prepare, get(), detail::c_layers({spanning}, gas_count_).data(), spanning.size(), &done);
        return done;
    }

    Fit fit(const Sight &start, const FitOptions &options)
    {
        return Fit::made_by(trifid_model_fit, get(), detail::c_layers({start}, gas_count_).data(), start.size(),
                            &options);
    }

private:
    size_t gas_count_;
};

inline SpectrumComparison compare_models(const std::vector<std::string> &devices,
                                         const std::vector<const trifid_lines *> &lists, const ModelOptions &options,
                                         const std::vector<Sight> &sights, const std::vector<Variable> &variables = {})
{
    return SpectrumComparison([&](trifid_comparison **made, trifid_spectrum **first, trifid_error *error) {
        return trifid_model_compare(detail::c_strings(devices).data(), devices.size(), lists.data(), lists.size(),
                                    &options, detail::c_layers(sights, options.gas_count).data(),
                                    sights.empty() ? 0 : sights[0].size(), sights.size(), variables.data(),
                                    variables.size(), made, first, error);
    });
}

class Table : public Handle<trifid_table, trifid_table_destroy> {
public:
    explicit Table(const std::string &path) { create(trifid_table_load, path.c_str()); }
    /// They point into this table.
    [[nodiscard]] std::vector<trifid_column> columns() const { return collect(trifid_table_column, get()); }
};

} // namespace v1
} // namespace trifid

#endif
