// A box's sums, tap by tap: over the whole kernel, or along one axis at a time.
#include "convolve/direct_sums.hpp"

namespace trifid {
namespace {

// A plain float32 sum of n terms errs by at most n * 6e-8 of their magnitudes, and three passes share the tolerance.
constexpr int partial_taps = 128, partial_taps_of_a_pass = 40;

} // namespace

template <class Types>
DirectSums<Types>::DirectSums(Device &device, const Taps &taps, const Strategy &strategy)
    : device_(device), size_(taps.size), taps_(device), between_{DeviceArray<Real>(device), DeviceArray<Real>(device)}
{
    std::vector<Real> values;
    if (strategy.method == TRIFID_CONVOLVE_SEPARABLE) {
        for (const Factor &factor : strategy.factors) {
            axes_.push_back(factor.axis);
            for (const double value : factor.values) values.push_back(tap_as<Real>(value));
        }
    } else {
        for (const double value : taps.values) values.push_back(tap_as<Real>(value * taps.scale));
    }
    taps_.upload(values);
}

template <class Types> void DirectSums<Types>::launch(const Pass &pass, const Memory &from, Memory &to)
{
    const auto run = [&](const Size3 &size, const Layout &source, const Layout &target) {
        const typename Types::direct_job job = {for_kernel<Types>(size),
                                                for_kernel<Types>(pass.taps),
                                                for_kernel<Types>(source),
                                                for_kernel<Types>(target),
                                                pass.first_tap,
                                                pass.partial_taps,
                                                pass.only_gaps ? 1 : 0};
        device_.launch<Real>(Kernel::convolve_direct,
                             {divide_up(size[0], Types::DIRECT_SPAN),
                              divide_up(size[1], std::int64_t{Types::DIRECT_ROWS} * Types::DIRECT_STRIPS), size[2]},
                             128, from, taps_, to, job);
    };
    if (pass.size[1] * pass.size[2] * size_[1] * size_[2] > 1) {
        run(pass.size, pass.from, pass.to);
        return;
    }
    const std::int64_t rows = pass.size[0] / folded_row, done = rows * folded_row;
    run({folded_row, rows, 1}, {pass.from.first, folded_row, 0}, {pass.to.first, folded_row, 0});
    run({pass.size[0] - done, 1, 1}, {pass.from.first + done, folded_row, 0}, {pass.to.first + done, folded_row, 0});
}

template <class Types> void DirectSums<Types>::whole(const Box &box, const Memory &padded, Memory &to, bool only_gaps)
{
    launch({box.size, size_, box.padded, box.to, 0, partial_taps, only_gaps}, padded, to);
}

template <class Types> void DirectSums<Types>::separable(const Box &box, const Memory &padded, Memory &to)
{
    Pass pass = {box.padded_size, {}, box.padded, box.padded, 0, partial_taps_of_a_pass, false};
    const Memory *from = &padded;
    for (std::size_t k = 0; k < axes_.size(); k++) {
        const int axis = axes_[k];
        pass.size[axis] = box.size[axis];
        pass.taps = {1, 1, 1};
        pass.taps[axis] = size_[axis];
        if (k + 1 == axes_.size()) {
            pass.to = box.to;
            launch(pass, *from, to);
        } else {
            between_[k].reserve(box.capacity);
            launch(pass, *from, between_[k].memory());
            from = &between_[k].memory();
        }
        pass.first_tap += size_[axis];
    }
}

template class DirectSums<Float32>;
template class DirectSums<Float64>;

} // namespace trifid
