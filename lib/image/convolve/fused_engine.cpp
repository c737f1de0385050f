// An engine whose groups each take whole boxes through every stage. It suits a processor with large private caches.
#include <bit>
#include <numbers>
#include <utility>

#include "image/convolve/direct_sums.hpp"
#include "image/convolve/extender.hpp"
#include "image/convolve/reweigher.hpp"
#include "image/convolve/tiles.hpp"
#include "runtime/parallel.hpp"

namespace trifid {
namespace {

constexpr int items = 16;

/// Launches the fused kernels in one precision.
template <class Types> class FusedStages {
public:
    using Real = typename Types::real;

    FusedStages(Device &device, const ConvolveProblem &problem, const Strategy &strategy)
        : device_(device), problem_(problem), strategy_(strategy), extender_(device, problem),
          direct_(device, problem, strategy), reweigher_(device, problem), scratch_(device), twiddles_(device),
          response_(device), halo_(device), flags_(device), job_(device), states_(device), padded_(device),
          padded_flags_(device)
    {
        if (strategy.method == TRIFID_CONVOLVE_FFT) tiles_ = std::make_unique<Tiles<Types>>(device, problem, strategy);
    }

    /// With `may_leave`, a box that FFTs do badly is left waiting.
    void prepare(const Frame &frame, const Size3 &largest, std::int64_t groups, bool may_leave)
    {
        const Size3 lengths = frame.lengths(), &tile = strategy_.tile;
        // Direct sums are fastest with this row, and an FFT's boxes may need them unless float64 is there to follow.
        const bool sums_directly = !tiles_ || (strategy_.gaps_worth_widening >= 1 && tile[2] == 1);
        const std::int64_t least_row = sums_directly ? Types::FUSED_ROW : 0;
        Box box = make_box(largest, problem_.taps.size, least_row);
        std::int64_t used = 0;
        const auto claim = [&](std::int64_t count) { return std::exchange(used, used + odd_words(count)); };
        claim(std::max(box.capacity, volume(tile)));
        const std::int64_t passes = std::max<std::int64_t>(std::ssize(strategy_.factors), 1);
        const std::array<std::int64_t, 2> between = {claim(passes > 1 ? box.capacity : 0),
                                                     claim(passes > 2 ? box.capacity : 0)};
        const std::int64_t row = tiles_ ? odd_words(largest[0] + Types::STAMP_MARGIN) : least_row;
        box.to = {claim(row * largest[1] * largest[2]), row, row * largest[1]};

        extender_.prepare(frame);
        typename Types::fused_job job{};
        job.lengths = for_kernel<Types>(lengths);
        job.box = for_kernel<Types>(largest);
        job.boxes = for_kernel<Types>(boxes_in(lengths, largest));
        job.out = for_kernel<Types>(dense_layout(frame.size()));
        job.extend = extender_.job(frame, box, {}, {});
        std::ranges::copy(direct_.jobs(box, between), job.passes);
        job.pass_count = static_cast<int>(passes);
        job.reweigh = reweigher_.job(box);
        job.reweighs = reweigher_.is_needed() ? 1 : 0;
        constexpr double most_slowing = 5; // of a launch, by its blanks
        const double runs =
            most_slowing * strategy_.cost * static_cast<double>(volume(largest)) / reweigher_.seconds_a_run();
        if (reweigher_.is_needed() && 2 * runs < static_cast<double>(volume(box.padded_size)))
            job.most_runs = 1 + std::llround(runs);
        job.streams = is_worth_streaming<Real>(frame.size()) ? 1 : 0;
        job.narrow = type_of<Real> != problem_.options.precision ? 1 : 0;
        if (tiles_) {
            job.passes[1] = job.passes[0];
            job.passes[1].only_gaps = 1;
            job.fourier = tiles_->job(box);
            job.work = claim(2 * (volume(tile) + tile[0]));
            job.lines = claim(std::int64_t{2} * items * tile[0]);
            job.most_gaps = may_leave
                                ? std::llround(strategy_.gaps_worth_widening * static_cast<double>(volume(largest)))
                                : INT32_MAX;
            job.most_mended = direct_.pixels_between_cancels() / 4; // a gap is mended with its neighbours
            job.trust = tiles_->rule();
            job.stars = tiles_->stars();
            job.stars.most = strategy_.stars_worth_lifting;
            job.stars.list = claim(2 * tile[1] * tile[2] + Types::SKY_SAMPLES + Types::STAR_REALS * job.stars.most);
            job.transforms_x = problem_.taps.size[0] > 1 ? 1 : 0;
            job.twiddle_bits = std::countr_zero(static_cast<std::uint64_t>(std::ranges::max(tile)));
            // Forced FFTs are tried whatever their chances, unless others will follow.
            hopeless_ = may_leave || problem_.options.method != TRIFID_CONVOLVE_FFT ? tiles_->hopeless_contrast() : 0;
        }
        job.scratch = used;
        if (tiles_) job.fourier.maps = job.passes[0].maps = job.passes[1].maps = groups * used;
        groups_ = groups;
        scratch_.reserve(groups * used);
        flags_.reserve((tiles_ ? flag_maps : 1) * groups * used / Types::FLAG_BITS);
        job_.upload({&job, 1});
        if (tiles_ && !has_response_) learn_response(job.fourier);
    }

    void run_spatial(const Frame &frame, const Size3 &channel, std::int64_t first, std::vector<int> &states)
    {
        states_.reserve(std::ssize(states));
        launch(Kernel::fused_spatial, frame, channel, first, std::ssize(states), states_);
        states_.download(states);
    }

    void run_fourier(const Frame &frame, const Size3 &channel, std::int64_t first, std::vector<int> &states)
    {
        states_.upload(states);
        launch(Kernel::fused_fourier, frame, channel, first, std::ssize(states), twiddles_, response_,
               tiles_->probe_offsets(), tiles_->probe_taps(), halo_, states_, static_cast<Real>(hopeless_));
        states_.download(states);
    }

    /// For a box that was left with its blanks, and perhaps its gaps.
    void finish(int state, const Frame &frame, const Size3 &channel, const Size3 &largest, std::int64_t index,
                const Progress &progress)
    {
        const Size3 lengths = frame.lengths(), boxes = boxes_in(lengths, largest);
        Size3 corner, size;
        for (std::size_t axis = 0; axis < 3; index /= boxes[axis++]) {
            corner[axis] = index % boxes[axis] * largest[axis];
            size[axis] = std::min(largest[axis], lengths[axis] - corner[axis]);
        }
        Box box = make_box(largest, problem_.taps.size);
        place_box(box, size, problem_.taps.size, frame.size(), channel, corner);
        progress.report(0);
        const bool has_gaps = (state & (Types::BOX_WITH_GAPS | Types::BOX_UNSUMMED)) != 0;
        if (has_gaps) box.maps = box.capacity;
        extender_.run(frame, box, channel, corner, padded_, padded_flags_);
        if (has_gaps) {
            direct_.map_zeros(box, padded_.memory(), padded_flags_.memory());
            direct_.run(box, padded_.memory(), padded_flags_.memory(), frame.out, (state & Types::BOX_WITH_GAPS) != 0,
                        progress.part(0, 0.9));
        }
        reweigher_.run(box, padded_.memory(), padded_flags_.memory(), frame.out, progress.part(has_gaps ? 0.9 : 0, 1));
    }

private:
    template <class... More>
    void launch(Kernel kernel, const Frame &frame, const Size3 &channel, std::int64_t first, std::int64_t count,
                const More &...more)
    {
        const tf_index groups = std::min(groups_, count);
        device_.launch<Real>(kernel, {groups}, items, frame.source, frame.source, frame.mask_or_source(),
                             extender_.beyond(), direct_.taps(), reweigher_.stamps(), reweigher_.exact(), scratch_,
                             flags_, frame.out, frame.out, job_, for_kernel<Types>(channel),
                             typename Types::index_span{first, count}, groups,
                             groups >= 2 * device_.info().compute_units ? 1 : 0, more...);
    }

    void learn_response(typename Types::fourier_job job)
    {
        const Size3 &tile = strategy_.tile;
        std::vector<Real> circle;
        for (std::int64_t step = 0, steps = std::ranges::max(tile); step < steps; step++) {
            const long double angle = -2 * std::numbers::pi_v<long double> * step / steps;
            circle.insert(circle.end(), {static_cast<Real>(std::cos(angle)), static_cast<Real>(std::sin(angle))});
        }
        twiddles_.upload(circle);
        halo_.upload(tiles_->halo());
        response_.reserve(2 * volume(tile));
        scratch_.upload(tiles_->taps(1));
        job.size = job.tiles = {1, 1, 1};
        job.padded_size = for_kernel<Types>(tile);
        job.padded = for_kernel<Types>(dense_layout(tile));
        device_.launch<Real>(Kernel::fused_response, {1}, items, scratch_, twiddles_, twiddles_, response_, job_, job);
        has_response_ = true;
    }

    Device &device_;
    const ConvolveProblem &problem_;
    const Strategy &strategy_;
    Extender<Types> extender_;
    DirectSums<Types> direct_;
    Reweigher<Types> reweigher_;
    std::unique_ptr<Tiles<Types>> tiles_;
    DeviceArray<Real> scratch_, twiddles_, response_, halo_;
    DeviceArray<unsigned> flags_;
    DeviceArray<typename Types::fused_job> job_;
    DeviceArray<int> states_;
    DeviceArray<Real> padded_;
    DeviceArray<unsigned> padded_flags_;
    std::int64_t groups_ = 1;
    double hopeless_ = 0;
    bool has_response_ = false;
};

template <class Types> class FusedEngine final : public Engine {
public:
    FusedEngine(Device &device, const ConvolveProblem &problem, Strategy strategy)
        : Engine(std::move(strategy)), device_(device), problem_(problem), stages_(device, problem, strategy_)
    {
    }

    void run(const Frame &frame, const Progress &progress, Stopwatch &watch) override
    {
        constexpr double seconds_a_launch = 0.1; // on a core, so that progress is seen and cancelling is prompt
        const bool by_fourier = strategy_.method == TRIFID_CONVOLVE_FFT;
        const Size3 largest = frame.largest_box(strategy_.box);
        const std::int64_t boxes = volume(boxes_in(frame.lengths(), largest)),
                           cores = device_.info().group_threads == 1 ? ThreadLimit::threads()
                                                                     : device_.info().compute_units;
        // More groups than cores even out their speeds, but each group's scratch has to be fetched into a cache.
        const std::int64_t groups =
            std::min(cores * std::clamp<std::int64_t>(boxes / cores / 12, 1, cores > 1 ? 3 : 1), boxes);
        const double boxes_a_core = seconds_a_launch / (strategy_.cost * static_cast<double>(volume(largest)));
        const std::int64_t batch = cores * std::llround(std::clamp(boxes_a_core, 1.0, 1e6));
        watch.stage("prepare");
        watch.note_precision(precision_of<typename Types::real>);
        watch.note_method(method_name(strategy_.method));
        stages_.prepare(frame, largest, groups, strategy_.gaps_worth_widening < 1);
        bool wide_is_ready = false;
        const auto total = static_cast<double>(boxes * volume(boxes_in(frame.size(), frame.lengths())));
        std::int64_t done = 0;
        for_each_box(frame.size(), frame.lengths(), [&](const Size3 &channel, const Size3 &) {
            for (std::int64_t first = 0; first < boxes; first += batch) {
                const std::int64_t count = std::min(batch, boxes - first);
                progress.report(static_cast<double>(done) / total);
                watch.stage(method_name(strategy_.method));
                std::vector<int> states(count, Types::BOX_WAITING);
                if (by_fourier)
                    stages_.run_fourier(frame, channel, first, states);
                else
                    stages_.run_spatial(frame, channel, first, states);
                if (std::ranges::count(states, Types::BOX_WAITING) > 0) {
                    watch.stage("fft in float64");
                    watch.note_precision(Precision::float64);
                    if (!wide_) wide_ = std::make_unique<FusedStages<Float64>>(device_, problem_, strategy_);
                    if (!std::exchange(wide_is_ready, true)) wide_->prepare(frame, largest, groups, false);
                    wide_->run_fourier(frame, channel, first, states);
                }
                for (std::int64_t k = 0; k < count; k++, done++) {
                    if ((states[k] & Types::BOX_MENDED) != 0) watch.note_method("direct");
                    if ((states[k] & Types::BOX_WITH_BLANKS) == 0) continue;
                    watch.stage(states[k] < Types::BOX_WITH_GAPS ? "reweigh" : "direct");
                    stages_.finish(
                        states[k], frame, channel, largest, first + k,
                        progress.part(static_cast<double>(done) / total, static_cast<double>(done + 1) / total));
                }
            }
        });
    }

private:
    Device &device_;
    const ConvolveProblem &problem_;
    FusedStages<Types> stages_;
    std::unique_ptr<FusedStages<Float64>> wide_;
};

} // namespace

std::unique_ptr<Engine> make_fused_engine(Device &device, const ConvolveProblem &problem, Strategy strategy)
{
    return in_precision<FusedEngine>(device, problem, std::move(strategy));
}

} // namespace trifid
