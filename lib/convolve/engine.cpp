// Convolves a frame that is on a device, box by box: extend, sum, reweigh.
#include "convolve/engine.hpp"

#include <optional>

#include "convolve/direct_sums.hpp"
#include "convolve/fourier_sums.hpp"
#include "convolve/reweigher.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

/// Lets a method that keeps failing sit out twice as many boxes each time, since neighbouring boxes are alike.
class Backoff {
public:
    bool allows() { return resting_ == 0 || resting_-- == 0; }
    void note(bool failed)
    {
        constexpr int longest = 16;
        resting_ = failed ? penalty_ : 0;
        penalty_ = failed ? std::clamp(2 * penalty_, 1, longest) : 0;
    }

private:
    int resting_ = 0, penalty_ = 0;
};

/// Does a float32 box's FFTs in float64, for the dynamic range that bright stars need.
class WideSums {
public:
    WideSums(Device &device, const ConvolveProblem &problem, const Strategy &strategy)
        : device_(device), fourier_(device, problem, strategy), padded_(device), sums_(device)
    {
    }

    std::int64_t run(const Box &box, const Memory &padded, const Memory &flags, Memory &to, Stopwatch &watch)
    {
        const auto groups = [](const Size3 &size) {
            return Groups{divide_up(size[0], Float64::CONVERT_SPAN), size[1], size[2]};
        };
        Box wide = box;
        wide.to = dense_layout(box.size);
        watch.stage("convert");
        padded_.reserve(box.capacity);
        sums_.reserve(volume(box.size));
        device_.launch<double>(Kernel::widen_box, groups(box.padded_size), 256, padded, padded_,
                               for_kernel<Float64>(box.padded), box.padded_size[0]);
        const std::int64_t gaps = fourier_.run(wide, padded_.memory(), flags, sums_.memory(), watch);
        watch.stage("convert");
        device_.launch<double>(Kernel::narrow_box, groups(box.size), 256, sums_, to, for_kernel<Float64>(wide.to),
                               for_kernel<Float64>(box.to), box.size[0]);
        return gaps;
    }

private:
    Device &device_;
    FourierSums<Float64> fourier_;
    DeviceArray<double> padded_, sums_;
};

template <class Types> class TypedEngine final : public Engine {
public:
    using Real = typename Types::real;

    TypedEngine(Device &device, const ConvolveProblem &problem)
        : device_(device), problem_(problem), strategy_(choose_strategy(problem, device)),
          direct_(device, problem.taps, strategy_), reweigher_(device, problem), padded_(device), flags_(device),
          beyond_(device)
    {
        if (strategy_.method == TRIFID_CONVOLVE_FFT)
            fourier_ = std::make_unique<FourierSums<Types>>(device, problem, strategy_);
    }

    [[nodiscard]] const Strategy &strategy() const override { return strategy_; }

    void run(const Frame &frame, const Progress &progress, Stopwatch &watch) override
    {
        Size3 size, lengths, largest;
        for (std::size_t axis = 0; axis < 3; axis++) {
            lengths[axis] = frame.axes[axis].length;
            size[axis] = lengths[axis] * frame.axes[axis].channels;
            largest[axis] = std::min(strategy_.box[axis], lengths[axis]);
        }
        Box box = prepare(frame, largest);
        narrow_failures_ = wide_failures_ = {};
        watch.note_precision(precision_of<Real>);
        std::int64_t done = 0;
        for_each_box(size, lengths, [&](const Size3 &channel, const Size3 &) {
            for_each_box(lengths, largest, [&](const Size3 &corner, const Size3 &part) {
                progress.report(static_cast<double>(done) / static_cast<double>(volume(size)));
                box.size = part;
                box.padded_size = padded(part);
                box.to = dense_layout(size);
                box.to.first = box.to.offset(channel) + box.to.offset(corner);
                watch.stage("extend");
                extend(frame, box, channel, corner);
                sum(box, frame.out, watch);
                watch.stage("reweigh");
                reweigher_.run(box, padded_.memory(), flags_.memory(), frame.out);
                done += volume(part);
            });
        });
    }

private:
    [[nodiscard]] Size3 padded(const Size3 &size) const
    {
        const Size3 &taps = problem_.taps.size;
        return {size[0] + taps[0] - 1, size[1] + taps[1] - 1, size[2] + taps[2] - 1};
    }

    /// Makes room for boxes of up to `largest`.
    Box prepare(const Frame &frame, const Size3 &largest)
    {
        const Size3 size = padded(largest);
        // An odd number of words keeps a strip's rows out of each other's cache sets.
        const std::int64_t row = (divide_up(size[0], Types::FLAG_BITS) | 1) * Types::FLAG_BITS;
        const std::int64_t spare = Types::DIRECT_ROWS * std::max(size[1] * size[2] > 1 ? row : 0, folded_row);
        const Box box = {{}, {}, {0, row, row * size[1]}, {}, row * size[1] * size[2] + spare};
        padded_.reserve(box.capacity);
        flags_.reserve(box.capacity / Types::FLAG_BITS);
        std::vector<tf_index> beyond;
        for (const FrameAxis &axis : frame.axes) beyond.insert(beyond.end(), axis.beyond.begin(), axis.beyond.end());
        beyond.push_back(-1); // so that it is never empty
        if (beyond != uploaded_beyond_) beyond_.upload(beyond);
        uploaded_beyond_ = std::move(beyond);
        return box;
    }

    void extend(const Frame &frame, const Box &box, const Size3 &channel, const Size3 &corner)
    {
        const ConvolveOptions &options = problem_.options;
        const Taps &taps = problem_.taps;
        std::array<typename Types::axis_map, 3> maps;
        for (std::int64_t axis = 0, table = 0; axis < 3; table += taps.size[axis++] - 1)
            maps[axis] = {corner[axis] - taps.before[axis], channel[axis], frame.axes[axis].length,
                          table + taps.before[axis]};
        const auto fill = static_cast<Real>(options.fill_value);
        const typename Types::extend_job job = {
            maps[0],
            maps[1],
            maps[2],
            for_kernel<Types>(box.padded_size),
            for_kernel<Types>(dense_layout({frame.axes[0].stored, frame.axes[1].stored, frame.axes[2].stored})),
            for_kernel<Types>(box.padded),
            options.boundary == TRIFID_BOUNDARY_FILL ? fill : std::numeric_limits<Real>::quiet_NaN(),
            options.blanks == TRIFID_BLANKS_FILL ? fill : 0,
            frame.mask != nullptr ? 1 : 0,
            options.infinity_is_blank ? 1 : 0};
        device_.launch<Real>(Kernel::convolve_extend,
                             {divide_up(box.padded_size[0], Types::EXTEND_SPAN),
                              divide_up(box.padded_size[1], Types::EXTEND_ROWS), box.padded_size[2]},
                             256, frame.source, frame.mask != nullptr ? *frame.mask : frame.source, beyond_, padded_,
                             flags_, job);
    }

    void sum(const Box &box, Memory &out, Stopwatch &watch)
    {
        if (strategy_.method == TRIFID_CONVOLVE_SEPARABLE) {
            watch.note_method("separable");
            watch.stage("separable");
            direct_.separable(box, padded_.memory(), out);
            return;
        }
        const std::optional<std::int64_t> gaps = fourier_ ? sum_by_fourier(box, out, watch) : std::nullopt;
        if (gaps == 0) return;
        watch.note_method("direct");
        watch.stage("direct");
        direct_.whole(box, padded_.memory(), out, gaps.has_value());
    }

    /// Returns the gaps that are left, or nothing if no transform was tried.
    std::optional<std::int64_t> sum_by_fourier(const Box &box, Memory &out, Stopwatch &watch)
    {
        const bool forced = problem_.options.method == TRIFID_CONVOLVE_FFT;
        // A gap is mended together with its neighbours. The costs are for a pixel of the box.
        const auto mending_cost = [&](std::int64_t gaps) {
            constexpr double pixels_a_gap = 4;
            const double share =
                std::min(pixels_a_gap * static_cast<double>(gaps) / static_cast<double>(volume(box.size)), 1.0);
            return share *
                   (forced ? std::max(strategy_.direct_cost, 16 * strategy_.fourier_cost) : strategy_.direct_cost);
        };
        const double wide_cost = wide_fourier_cost * strategy_.fourier_cost,
                     direct_cost = mending_cost(volume(box.size));
        const bool can_widen = sizeof(Real) == 4 && device_.info().has_float64 && wide_cost < direct_cost;
        std::optional<std::int64_t> gaps;
        if ((forced && !can_widen) || narrow_failures_.allows()) {
            gaps = fourier_->run(box, padded_.memory(), flags_.memory(), out, watch);
            narrow_failures_.note(strategy_.fourier_cost + mending_cost(*gaps) > (can_widen ? wide_cost : direct_cost));
        }
        if (can_widen && (!gaps || mending_cost(*gaps) > wide_cost) && (forced || wide_failures_.allows())) {
            if (!wide_) wide_ = std::make_unique<WideSums>(device_, problem_, strategy_);
            gaps = wide_->run(box, padded_.memory(), flags_.memory(), out, watch);
            wide_failures_.note(wide_cost + mending_cost(*gaps) > direct_cost);
        }
        return gaps;
    }

    Device &device_;
    const ConvolveProblem &problem_;
    Strategy strategy_;
    DirectSums<Types> direct_;
    Reweigher<Types> reweigher_;
    std::unique_ptr<FourierSums<Types>> fourier_;
    std::unique_ptr<WideSums> wide_;
    Backoff narrow_failures_, wide_failures_;
    DeviceArray<Real> padded_;
    DeviceArray<unsigned> flags_;
    DeviceArray<tf_index> beyond_;
    std::vector<tf_index> uploaded_beyond_;
};

} // namespace

FrameAxis whole_axis(const ConvolveProblem &problem, std::size_t axis)
{
    const std::int64_t length = problem.lengths()[axis], before = problem.taps.before[axis];
    FrameAxis whole = {problem.channels[axis], length, {}, problem.size[axis]};
    for (std::int64_t k = -before; k < problem.taps.size[axis] - 1 - before; k++)
        whole.beyond.push_back(pixel_at(k < 0 ? k : length + k, length, problem.options.boundary));
    return whole;
}

std::unique_ptr<Engine> make_engine(Device &device, const ConvolveProblem &problem)
{
    if (problem.options.precision == TRIFID_TYPE_FLOAT32)
        return std::make_unique<TypedEngine<Float32>>(device, problem);
    if (!device.info().has_float64)
        throw Error(TRIFID_ERROR_DEVICE,
                    text(device.id(), " has no float64; ask for float32, or choose another device"));
    return std::make_unique<TypedEngine<Float64>>(device, problem);
}

} // namespace trifid
