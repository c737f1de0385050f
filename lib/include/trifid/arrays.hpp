// The C++ wrapper for work on arrays, for users' kernels and for cosmology.
#ifndef TRIFID_ARRAYS_HPP
#define TRIFID_ARRAYS_HPP

#include <trifid/trifid.hpp>
#include <type_traits>

namespace trifid {
inline namespace v1 {

/// An array, which it does not own, or a number; with a name or without.
struct Arg : trifid_argument {
    Arg(const char *called, const Array &value) : trifid_argument(trifid_array_argument(called, value.get())) {}
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    Arg(const char *called, Number value)
        : trifid_argument(std::is_integral_v<Number> ? trifid_integer_argument(called, static_cast<int64_t>(value))
                                                     : trifid_real_argument(called, static_cast<double>(value)))
    {
    }
    Arg(const Array &value) : Arg(nullptr, value) {}
    template <class Number, std::enable_if_t<std::is_arithmetic_v<Number>, int> = 0>
    Arg(Number value) : Arg(nullptr, value)
    {
    }
};

namespace detail {
/// One for each of the array's axes, or none.
template <class Count> const Count *per_axis(const std::vector<Count> &counts, const Array &array)
{
    if (!counts.empty() && counts.size() != static_cast<size_t>(array.view().rank))
        throw std::invalid_argument("give one number for each of the array's axes, or none");
    return counts.empty() ? nullptr : counts.data();
}
} // namespace detail

/// Its elements are not set.
inline Array unset(trifid_type type, const std::vector<int64_t> &shape, const Device &device = Device())
{
    return Array::made_by(trifid_array_create_unset, device.get(), type, static_cast<int>(shape.size()), shape.data());
}

inline Array slice(const Array &array, int axis, int64_t start, int64_t stop, int64_t step = 1)
{
    return Array::made_by(trifid_array_slice, array.get(), axis, start, stop, step);
}

inline Array transpose(const Array &array, const std::vector<int> &order = {})
{
    return Array::made_by(trifid_array_transpose, array.get(), detail::per_axis(order, array));
}

inline Array reshape(const Array &array, const std::vector<int64_t> &shape)
{
    return Array::made_by(trifid_array_reshape, array.get(), static_cast<int>(shape.size()), shape.data());
}

inline Array real_part(const Array &array)
{
    return Array::made_by(trifid_array_part, array.get(), 0);
}

inline Array imaginary_part(const Array &array)
{
    return Array::made_by(trifid_array_part, array.get(), 1);
}

inline Array convert(const Array &array, trifid_type type = TRIFID_TYPE_AUTO)
{
    return Array::made_by(trifid_array_convert, array.get(), type);
}

inline Array to_device(const Array &array, const Device &device = Device())
{
    return Array::made_by(trifid_array_to_device, array.get(), device.get());
}

inline void assign(const Array &array, const Arg &from)
{
    call(trifid_array_assign, array.get(), from);
}

inline Array combine(trifid_operation operation, const Arg &a, const Arg &b, const Array *into = nullptr)
{
    return Array::made_by(trifid_array_combine, operation, a, b, into != nullptr ? into->get() : nullptr);
}

struct ReduceOptions : trifid_reduce_options {
    ReduceOptions() : trifid_reduce_options() { trifid_reduce_options_init(this, sizeof(trifid_reduce_options)); }
};

/// With no axes, over those of the options.
inline Array reduce(const Array &array, trifid_statistic statistic, const std::vector<int> &axes = {},
                    ReduceOptions options = ReduceOptions())
{
    if (!axes.empty()) {
        options.axes = axes.data();
        options.axis_count = static_cast<int>(axes.size());
    }
    return Array::made_by(trifid_array_reduce, array.get(), statistic, &options);
}

inline Array fft(const Array &array, trifid_fft_kind kind, int axis_count = 1, int64_t length = 0)
{
    return Array::made_by(trifid_array_fft, array.get(), kind, axis_count, length);
}

inline Array repeat(const Array &array, const std::vector<int64_t> &inner, const std::vector<int64_t> &outer = {})
{
    return Array::made_by(trifid_array_repeat, array.get(), detail::per_axis(inner, array),
                          detail::per_axis(outer, array));
}

inline Array repeat_gradient(const Array &array, const std::vector<int64_t> &inner,
                             const std::vector<int64_t> &outer = {})
{
    return Array::made_by(trifid_array_repeat_gradient, array.get(), detail::per_axis(inner, array),
                          detail::per_axis(outer, array));
}

struct KernelOptions : trifid_kernel_options {
    explicit KernelOptions(const char *kernel = nullptr, trifid_type type = TRIFID_TYPE_AUTO) : trifid_kernel_options()
    {
        trifid_kernel_options_init(this, sizeof(trifid_kernel_options));
        name = kernel;
        real = type;
    }
};

class Kernel : public Handle<trifid_kernel, trifid_kernel_destroy> {
public:
    explicit Kernel(const std::string &source, const Device &device = Device(),
                    const KernelOptions &options = KernelOptions())
    {
        create(trifid_kernel_create, device.get(), source.c_str(), &options);
    }
    static Kernel load(const std::string &path, const Device &device = Device(),
                       const KernelOptions &options = KernelOptions())
    {
        Kernel kernel;
        kernel.create(trifid_kernel_load, device.get(), path.c_str(), &options);
        return kernel;
    }

    [[nodiscard]] std::vector<trifid_parameter> parameters() const { return collect(trifid_kernel_parameter, get()); }
    void launch(const std::vector<int64_t> &groups, int threads, const std::vector<Arg> &arguments) const
    {
        call(trifid_kernel_launch, get(), static_cast<int>(groups.size()), groups.data(), threads, arguments.data(),
             arguments.size(), nullptr);
    }
    /// Waits for the kernel.
    [[nodiscard]] Outcome time(const std::vector<int64_t> &groups, int threads, const std::vector<Arg> &arguments) const
    {
        return Outcome(trifid_kernel_launch, get(), static_cast<int>(groups.size()), groups.data(), threads,
                       arguments.data(), arguments.size());
    }

private:
    Kernel() = default;
};

class Formula : public Handle<trifid_formula, trifid_formula_destroy> {
public:
    explicit Formula(const std::string &expression, const char *derivative = nullptr,
                     trifid_type real = TRIFID_TYPE_AUTO)
    {
        const trifid_formula_options options = {sizeof(trifid_formula_options), derivative, real};
        create(trifid_formula_create, expression.c_str(), &options);
    }

    Array operator()(const std::vector<Arg> &arguments, const Array *into = nullptr) const
    {
        return Array::made_by(trifid_formula_evaluate, get(), arguments.data(), arguments.size(),
                              into != nullptr ? into->get() : nullptr);
    }
};

struct CosmologyOptions : trifid_cosmology_options {
    CosmologyOptions() : trifid_cosmology_options()
    {
        trifid_cosmology_options_init(this, sizeof(trifid_cosmology_options));
    }
    CosmologyOptions(double hubble, double matter, double lambda, double radiation = 0) : CosmologyOptions()
    {
        hubble_km_s_mpc = hubble;
        omega_matter = matter;
        omega_lambda = lambda;
        omega_radiation = radiation;
    }
};

class Cosmology : public Handle<trifid_cosmology, trifid_cosmology_destroy> {
public:
    explicit Cosmology(const CosmologyOptions &options = CosmologyOptions())
    {
        create(trifid_cosmology_create, &options);
    }

    Array operator()(trifid_cosmic_quantity quantity, const Array &redshifts, const Array *into = nullptr) const
    {
        return Array::made_by(trifid_cosmology_evaluate, get(), quantity, redshifts.get(),
                              into != nullptr ? into->get() : nullptr);
    }
};

} // namespace v1
} // namespace trifid

#endif
