// Turns the gases' cross-sections into a quantity, on the device: sums them, carries light through, and smooths it.
#include "model/transfer.hpp"

#include "lines/physics.hpp"

namespace trifid {
namespace {

constexpr double first_radiation_constant = 2e4 * physics::planck * physics::light * physics::light; // W cm2 / sr
constexpr double least_wavenumber = 1e-12; // stands for zero, where Planck's law is 0 / 0
constexpr double taps_per_launch = 5e8;
constexpr int transfer_items = 256;

template <class Layout> Layout lay_out(std::int64_t points, std::size_t planes)
{
    return {points, static_cast<tf_index>(planes), divide_up(points, TF_PADDING) * TF_PADDING};
}

} // namespace

template <class Types>
Transfer<Types>::Transfer(Device &device)
    : device_(device), depth_{DeviceArray<Real>(device)}, emission_{DeviceArray<Real>(device)}, radiance_(device),
      smoothed_(device), wavenumbers_(device), scales_(device), boltzmann_(device), taps_(device), fractions_(device),
      no_wide_(device), no_narrow_(device), starts_(device)
{
    no_wide_.reserve(0);
    no_narrow_.reserve(0);
}

template <class Types> void Transfer<Types>::upload(DeviceArray<Real> &to, std::span<const double> values)
{
    to.upload(std::vector<Real>(values.begin(), values.end()));
}

template <class Types> void Transfer<Types>::take(const Sampling &sampling, const ModelOptions &options)
{
    if (sampling.has_slit()) {
        upload(taps_, sampling.taps);
        upload(fractions_, sampling.fractions);
        starts_.upload(sampling.starts);
    }
    if (options.quantity != TRIFID_QUANTITY_RADIANCE) return;
    std::vector<Real> wavenumbers(static_cast<std::size_t>(layout_.stride)), scales(wavenumbers.size());
    for (std::size_t at = 0; at < wavenumbers.size(); at++) {
        const double wavenumber =
            std::max(sampling.fine.at(std::min(static_cast<tf_index>(at), layout_.points - 1)), least_wavenumber);
        wavenumbers[at] = static_cast<Real>(wavenumber);
        scales[at] = static_cast<Real>(first_radiation_constant * wavenumber * wavenumber * wavenumber /
                                       axis_slope(wavenumber, options.axis));
    }
    wavenumbers_.upload(wavenumbers);
    scales_.upload(scales);
}

template <class Types>
void Transfer<Types>::begin(const std::shared_ptr<const Sampling> &sampling, std::size_t planes,
                            const ModelOptions &options, Stopwatch &watch)
{
    layout_ = lay_out<Layout>(sampling->fine.count, planes);
    if (sampling != sampling_) {
        watch.upload();
        sampling_.reset();
        take(*sampling, options);
        sampling_ = sampling;
    }
    for (Sum *sum : {&depth_, &emission_}) sum->is_set.assign(planes, false);
    is_first_layer_ = true;
}

template <class Types>
void Transfer<Types>::add(const DeviceValues &values, double factor, std::size_t plane, bool is_emission,
                          Stopwatch &watch)
{
    if (factor == 0) return;
    watch.stage("transfer");
    Sum &sum = is_emission ? emission_ : depth_;
    sum.planes.reserve(layout_.planes * layout_.stride);
    // In two halves, since the whole may be outside a real's range when the product is not.
    const double half = std::exp2((values.log_factor + std::log2(std::abs(factor))) / 2);
    const bool is_narrow = values.precision == Precision::float32;
    device_.launch<Real>(Kernel::add_absorber, groups(), transfer_items, is_narrow ? no_wide_.memory() : values.memory,
                         is_narrow ? values.memory : no_narrow_.memory(), int{is_narrow}, static_cast<Real>(half),
                         static_cast<Real>(std::copysign(half, factor)), layout_, static_cast<tf_index>(plane),
                         int{!sum.is_set[plane]}, sum.planes);
    sum.is_set[plane] = true;
}

template <class Types> void Transfer<Types>::complete(Sum &sum)
{
    sum.planes.reserve(layout_.planes * layout_.stride);
    const std::size_t bytes = static_cast<std::size_t>(layout_.stride) * sizeof(Real);
    for (std::size_t plane = 0; plane < sum.is_set.size(); plane++)
        if (!sum.is_set[plane]) device_.queue().fill_zero(sum.planes.memory(), plane * bytes, bytes);
    sum.is_set.assign(sum.is_set.size(), false);
}

template <class Types>
void Transfer<Types>::radiate(std::span<const double> boltzmann, bool is_in_equilibrium, double background,
                              Stopwatch &watch)
{
    watch.upload();
    upload(boltzmann_, boltzmann);
    watch.stage("transfer");
    complete(depth_);
    if (!is_in_equilibrium) complete(emission_);
    radiance_.reserve(layout_.planes * layout_.stride);
    device_.launch<Real>(Kernel::radiate, groups(), transfer_items, depth_.planes,
                         (is_in_equilibrium ? depth_ : emission_).planes, wavenumbers_, scales_, boltzmann_,
                         static_cast<Real>(background > 0 ? physics::c2 / background : 0), int{is_first_layer_},
                         layout_, radiance_);
    is_first_layer_ = false;
}

template <class Types>
void Transfer<Types>::smooth(const DeviceArray<Real> &fine, const Layout &layout, Stopwatch &watch,
                             const Progress &progress)
{
    watch.stage("slit");
    smoothed_.reserve(layout.planes * layout.stride);
    const tf_index length = std::ssize(sampling_->taps) + 1 - Types::SLIT_NODES,
                   plane_groups = divide_up(layout.planes, Types::SLIT_PLANES);
    const tf_index batch =
        std::max<tf_index>(static_cast<tf_index>(taps_per_launch) / (length * plane_groups * Types::SLIT_POINTS),
                           4 * device_.info().compute_units);
    for (tf_index first = 0; first < layout.points; first += batch * Types::SLIT_POINTS) {
        progress.report(static_cast<double>(first) / static_cast<double>(layout.points));
        device_.launch<Real>(
            Kernel::apply_slit,
            {std::min<std::int64_t>(batch, divide_up(layout.points - first, Types::SLIT_POINTS)), plane_groups},
            int{Types::SLIT_POINTS} * Types::SLIT_STRANDS, fine, layout_, taps_, length, starts_, fractions_, first,
            layout, smoothed_);
        if (progress.watched()) device_.queue().wait();
    }
}

template <class Types>
void Transfer<Types>::finish(trifid_quantity quantity, const Planes &out, Stopwatch &watch, const Progress &progress)
{
    watch.stage("transfer");
    if (quantity != TRIFID_QUANTITY_RADIANCE) complete(depth_);
    if (quantity == TRIFID_QUANTITY_TRANSMITTANCE || quantity == TRIFID_QUANTITY_EMISSIVITY)
        device_.launch<Real>(Kernel::attenuate, groups(), transfer_items, layout_,
                             int{quantity == TRIFID_QUANTITY_EMISSIVITY}, depth_.planes);
    const DeviceArray<Real> *result = quantity == TRIFID_QUANTITY_RADIANCE ? &radiance_ : &depth_.planes;
    const auto layout = lay_out<Layout>(std::ssize(out[0]), out.size());
    if (sampling_->has_slit()) {
        smooth(*result, layout, watch, progress);
        result = &smoothed_;
    }
    watch.download();
    const auto *values = reinterpret_cast<const Real *>(device_.queue().host_address(result->memory()));
    if (values == nullptr) {
        fetched_.resize(static_cast<std::size_t>(layout.planes * layout.stride));
        result->download(fetched_);
        values = fetched_.data();
    }
    for (std::size_t plane = 0; plane < out.size(); plane++) {
        const std::span<const Real> from(values + static_cast<tf_index>(plane) * layout.stride, out[plane].size());
        if (sampling_->is_reversed)
            std::ranges::reverse_copy(from, out[plane].begin());
        else
            std::ranges::copy(from, out[plane].begin());
    }
}

template class Transfer<Float32>;
template class Transfer<Float64>;

} // namespace trifid
