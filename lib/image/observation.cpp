// Convolves an image with its uncertainties and flags, a piece at a time, with reading, computing and writing
// overlapped.
#include "image/observation.hpp"

#include <ctime>
#include <future>

#include "image/flags.hpp"
#include "image/uncertainty.hpp"
#include "runtime/parallel.hpp"

namespace trifid {
namespace {

constexpr std::uint64_t default_memory_limit = std::uint64_t{512} << 20;
constexpr std::size_t pieces_at_once = 3; // being read, computed and written

/// The time that this thread spent on a core.
template <class Work> double busy_seconds(Work work)
{
    const auto now = [] {
        timespec time{};
        clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
        return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
    };
    const StandardArithmetic arithmetic;
    const double start = now();
    work();
    return now() - start;
}

/// One section, ready on one device.
struct SectionPlan {
    SectionPlan(const std::shared_ptr<Device> &device, SectionProblem posed)
        : section(std::move(posed.section)), is_blank(posed.is_blank), plan(device, std::move(posed.problem)),
          propagation(plan.shared_device(), plan.problem()), window(plan.problem().taps)
    {
    }

    Section section;
    bool is_blank;
    ConvolvePlan plan;
    Propagation propagation;
    FlagWindow window;
    std::unique_ptr<Pieces> pieces;
};

/// One piece of every image.
struct Batch {
    std::shared_ptr<SectionPlan> plan;
    Piece piece;
    Progress progress;
    PixelBuffer source, result, mask, blank;
    std::vector<Variances> variances;
    std::vector<PixelBuffer> flags, combined;

    /// Calls `use` with the runs of the image that it needs.
    void for_each_read(const Pieces::Use &use) const
    {
        plan->pieces->for_each_read(piece, [&](const Run &run) { plan->section.in_image(run, use); });
    }

    /// And with those of its own pixels, in a buffer of this size.
    void for_each_own(const Size3 &size, const Pieces::Use &use) const
    {
        plan->pieces->for_each_own(piece, size, [&](const Run &run) { plan->section.in_image(run, use); });
    }

    void read(const Pixels &pixels, trifid_type type, PixelBuffer &to) const
    {
        std::byte *data = to.shape_as(type, piece.source_size()).data;
        for_each_read([&](const Run &run) {
            pixels.read(run.in_image, run.count, data + run.in_buffer * element_bytes(type), type);
        });
    }

    void write(const Pixels &pixels, const PixelBuffer &from) const
    {
        const View &view = from.view();
        for_each_own(piece.size(), [&](const Run &run) {
            pixels.write(run.in_image, run.count, view.data + run.in_buffer * element_bytes(view.type), view.type);
        });
    }

    template <class Test> void blank_where(Test is_bad)
    {
        with_real(source.view().type, [&]<class Real>(Real) {
            Real *pixels = source.as<Real>();
            const std::int64_t count = source.count();
#pragma omp simd
            for (std::int64_t at = 0; at < count; at++) pixels[at] = is_bad(at) ? NAN : pixels[at];
        });
    }

    const std::uint8_t *find_blanks()
    {
        auto *to = reinterpret_cast<std::uint8_t *>(blank.shape_as(TRIFID_TYPE_UINT8, piece.source_size()).data);
        with_real(source.view().type, [&]<class Real>(Real) {
            const Real *pixels = source.as<Real>(), limit = plan->plan.problem().options.infinity_is_blank
                                                                ? std::numeric_limits<Real>::max()
                                                                : INFINITY;
            const std::int64_t count = source.count();
#pragma omp simd
            for (std::int64_t at = 0; at < count; at++) to[at] = std::abs(pixels[at]) <= limit ? 0 : 1;
        });
        return to;
    }
};

/// Takes some of an observation's pieces through one device.
class Stream {
public:
    Stream(const Observation &observation, const ImageSmoothing &smoothing, Preview *preview,
           std::shared_ptr<Device> device, std::mutex &output)
        : observation_(observation), smoothing_(smoothing), preview_(preview), device_(std::move(device)),
          output_(output)
    {
        for (Batch &batch : batches_) {
            batch.variances.resize(observation.uncertainties.size());
            batch.flags.resize(observation.flags.size());
            batch.combined.resize(observation.flags.size());
        }
    }

    /// The pieces are cut as `like`'s strategy suits, or else as its own does.
    std::shared_ptr<SectionPlan> plan(std::int64_t section, const BoxBudget &budget, const SectionPlan *like,
                                      Warnings &warnings)
    {
        if (section == planned_section_) return planned_;
        planned_ = std::make_shared<SectionPlan>(device_, smoothing_.section(section, warnings));
        planned_section_ = section;
        const Strategy &strategy = (like != nullptr ? *like : *planned_).plan.strategy();
        planned_->pieces = std::make_unique<Pieces>(
            planned_->plan.problem(), strategy.unit,
            BoxBudget{std::max(2 * volume(strategy.box), budget.preferred), budget.limit, budget.row_cost});
        return planned_;
    }

    /// `next` sets a batch's plan, piece and progress, or returns false. The caller holds the device's lock.
    void run(const std::function<bool(Batch &)> &next, Stopwatch &watch)
    {
        if (ThreadLimit::threads() == 1 && device_->info().group_threads == 1) return run_in_turn(next, watch);
        const auto beside = [](auto work) {
            return std::async(std::launch::async, [work] { return busy_seconds(work); });
        };
        // A future waits when it is destroyed, so a failure here leaves no thread behind.
        std::future<double> reading, writing;
        const auto start_reading = [&](Batch &batch) {
            watch.stage("prepare");
            if (next(batch)) reading = beside([this, &batch] { read(batch); });
        };
        // Idle threads spin, so computing gets only its share of the cores, and leaves the rest to the files.
        const ThreadLimit limit;
        double moving = 0, computing = 0;
        start_reading(batches_[0]);
        for (std::size_t turn = 0; reading.valid(); turn++) {
            Batch &batch = batches_[turn % pieces_at_once];
            watch.stage("wait to read");
            moving += reading.get();
            start_reading(batches_[(turn + 1) % pieces_at_once]);
            computing += ThreadLimit::threads() * busy_seconds([&] { compute(batch, watch); });
            watch.stage("wait to write");
            if (writing.valid()) {
                moving += writing.get();
                limit.keep(computing / (computing + moving + 1e-9));
            }
            writing = beside([this, &batch] { write(batch); });
        }
        if (writing.valid()) writing.get();
    }

private:
    /// A piece then stays in one core's cache from the file to the file.
    void run_in_turn(const std::function<bool(Batch &)> &next, Stopwatch &watch)
    {
        for (Batch &batch = batches_[0]; watch.stage("prepare"), next(batch);) {
            watch.stage("read");
            read(batch);
            compute(batch, watch);
            watch.stage("write");
            write(batch);
        }
    }

    void read(Batch &batch) const
    {
        const trifid_type type = batch.plan->plan.problem().options.precision;
        const bool has_float64 = device_->info().has_float64;
        batch.read(observation_.science, type, batch.source);
        if (batch.plan->is_blank) batch.blank_where([](std::int64_t) { return true; });
        if (observation_.mask.read) {
            batch.read(observation_.mask, type, batch.mask);
            with_real(type, [&]<class Real>(Real) {
                batch.blank_where([mask = batch.mask.as<Real>()](std::int64_t at) { return mask[at] != 0; });
            });
        }
        for (std::size_t k = 0; k < batch.flags.size(); k++) {
            const Flags &flags = observation_.flags[k];
            if (flags.bad_bits != 0 || flags.pixels.write) batch.read(flags.pixels, flags.pixels.type, batch.flags[k]);
            if (flags.bad_bits == 0) continue;
            with_word(element_bytes(flags.pixels.type), [&]<class Word>(Word) {
                batch.blank_where([words = batch.flags[k].as<Word>(), bad = static_cast<Word>(flags.bad_bits)](
                                      std::int64_t at) { return (words[at] & bad) != 0; });
            });
        }
        for (std::size_t k = 0; k < batch.variances.size(); k++) {
            const auto &[pixels, kind] = observation_.uncertainties[k];
            const bool is_weight = kind == TRIFID_UNCERTAINTY_INVERSE_VARIANCE;
            PixelBuffer &values = batch.variances[k].values;
            batch.variances[k].kind = kind;
            if (is_weight || pixels.write)
                batch.read(pixels, has_float64 && pixels.type == TRIFID_TYPE_FLOAT64 ? pixels.type : type, values);
            if (!is_weight) continue;
            with_real(values.view().type, [&]<class Real>(Real) {
                batch.blank_where([weights = values.as<Real>()](std::int64_t at) { return weights[at] == 0; });
            });
        }
        if (batch.flags.empty() && batch.variances.empty()) return;
        const std::uint8_t *blank = batch.find_blanks();
        for (std::size_t k = 0; k < batch.variances.size(); k++) {
            const Pixels &pixels = observation_.uncertainties[k].pixels;
            if (!pixels.write || batch.variances[k].prepare(blank, has_float64)) continue;
            batch.read(pixels, TRIFID_TYPE_FLOAT64, batch.variances[k].values);
            batch.variances[k].prepare(blank, false);
        }
        for (std::size_t k = 0; k < batch.flags.size(); k++)
            if (const Pixels &pixels = observation_.flags[k].pixels; pixels.write)
                batch.plan->window.combine(batch.piece.axes(), batch.flags[k].view().data, blank,
                                           element_bytes(pixels.type),
                                           batch.combined[k].shape_as(pixels.type, batch.piece.size()).data);
    }

    void compute(Batch &batch, Stopwatch &watch) const
    {
        const std::size_t parts = 1 + batch.variances.size();
        const View &source = batch.source.view();
        batch.progress.report(0);
        if (observation_.science.write || preview_ != nullptr)
            batch.plan->plan.run_piece(batch.piece.axes(), source, nullptr,
                                       batch.result.shape_as(source.type, batch.piece.size()),
                                       batch.progress.share(0, parts), watch);
        for (std::size_t k = 0; k < batch.variances.size(); k++)
            if (observation_.uncertainties[k].pixels.write)
                batch.plan->propagation.run(batch.piece, batch.variances[k], batch.progress.share(k + 1, parts), watch);
    }

    void write(Batch &batch) const
    {
        for (std::size_t k = 0; k < batch.variances.size(); k++)
            if (observation_.uncertainties[k].pixels.write) batch.variances[k].finish();
        const std::lock_guard turn(output_);
        if (preview_ != nullptr) {
            const auto show = [&](Preview::Side side, const Size3 &size, const View &pixels) {
                batch.for_each_own(size, [&](const Run &run) {
                    preview_->add(side, run.in_image, run.count,
                                  pixels.data + run.in_buffer * element_bytes(pixels.type), pixels.type);
                });
            };
            show(Preview::Side::before, batch.piece.source_size(), batch.source.view());
            show(Preview::Side::after, batch.piece.size(), batch.result.view());
        }
        if (observation_.science.write) batch.write(observation_.science, batch.result);
        for (std::size_t k = 0; k < batch.variances.size(); k++)
            if (const Pixels &pixels = observation_.uncertainties[k].pixels; pixels.write)
                batch.write(pixels, batch.variances[k].sums);
        for (std::size_t k = 0; k < batch.flags.size(); k++)
            if (const Pixels &pixels = observation_.flags[k].pixels; pixels.write)
                batch.write(pixels, batch.combined[k]);
    }

    const Observation &observation_;
    const ImageSmoothing &smoothing_;
    Preview *preview_;
    std::shared_ptr<Device> device_;
    std::mutex &output_;
    std::shared_ptr<SectionPlan> planned_;
    std::int64_t planned_section_ = -1;
    std::array<Batch, pieces_at_once> batches_;
};

BoxBudget budget_for(const Observation &observation, const Team &team, trifid_type precision,
                     std::uint64_t memory_limit)
{
    constexpr std::int64_t pixels_a_read = 1 << 16; // what a system call costs, and a seek on a slow disk
    constexpr std::uint64_t preferred_bytes = 8 << 20;
    const std::size_t real = element_bytes(precision);
    std::size_t pixel_bytes = (observation.mask.read ? 3 : 2) * real;
    for (const Uncertainty &one : observation.uncertainties)
        pixel_bytes += 3 * std::max(real, element_bytes(one.pixels.type)) + 1;
    for (const Flags &one : observation.flags) pixel_bytes += 2 * element_bytes(one.pixels.type) + 1;
    std::uint64_t pixels = memory_limit / pieces_at_once / team.members().size() / pixel_bytes;
    for (const std::shared_ptr<Device> &device : team.members())
        pixels = std::min({pixels, device->info().memory_bytes / 4 / pixel_bytes,
                           device->info().largest_buffer_bytes / sizeof(double)});
    return {static_cast<std::int64_t>(preferred_bytes / pixel_bytes), static_cast<std::int64_t>(pixels), pixels_a_read};
}

} // namespace

/// A team shares out the sections or, if there is only one, its pieces.
Report convolve_observation(const Team &team, const Observation &observation, const ImageSmoothing &smoothing,
                            const Streaming &streaming, const Progress &progress, Warnings &warnings)
{
    std::mutex output;
    std::vector<std::unique_ptr<Stream>> streams;
    const auto add_stream = [&](const std::shared_ptr<Device> &device) {
        streams.push_back(std::make_unique<Stream>(observation, smoothing, streaming.preview, device, output));
    };
    std::ranges::for_each(team.members(), add_stream);
    const BoxBudget budget = budget_for(observation, team, smoothing.precision(),
                                        streaming.memory_limit != 0 ? streaming.memory_limit : default_memory_limit);
    const bool by_section = smoothing.section_count() > 1;
    const std::shared_ptr<SectionPlan> lead = by_section ? nullptr : streams[0]->plan(0, budget, nullptr, warnings);
    const auto work = [&](const Team::Share &share) {
        Stream &stream = *streams[share.member];
        std::int64_t unit = 0, piece = 0;
        const auto next = [&](Batch &batch) {
            if (unit == share.count) return false;
            batch.plan = stream.plan(by_section ? share.first + unit : 0, budget, lead.get(), share.warnings);
            const std::int64_t pieces = by_section ? batch.plan->pieces->count() : 1;
            batch.piece = batch.plan->pieces->at(by_section ? piece : share.first + unit);
            batch.progress = share.progress.share(unit, share.count).share(piece, pieces);
            if (++piece == pieces) piece = 0, unit++;
            return true;
        };
        stream.run(next, share.watch);
    };
    const std::int64_t units = by_section ? smoothing.section_count() : lead->pieces->count();
    if (streaming.may_share && streams.size() > 1) return team.run(units, work, progress, warnings);
    Device &device = *team.members()[0];
    // If there are pieces and memory enough, each core takes its own, and none waits for another.
    if (const std::int64_t cores = ThreadLimit::threads();
        streaming.may_share && lead && device.info().group_threads == 1 && cores > 1 && units >= 3 * cores &&
        cores * lead->pieces->most_read() <= std::int64_t{pieces_at_once} * budget.limit) {
        const Team copies(team.members()[0], [&](const Device &) { return static_cast<std::size_t>(cores); });
        std::ranges::for_each(std::span(copies.members()).subspan(1), add_stream);
        return copies.run(units, work, progress, warnings);
    }
    const auto lock = device.lock();
    Stopwatch watch(device);
    work({0, 0, units, watch, progress, warnings});
    return watch.finish();
}

bool needs_float64(const ConvolveOptions &asked, const ConvolveProblem &problem, const Device &device,
                   const std::function<std::vector<double>()> &sample)
{
    return asked.precision == TRIFID_TYPE_AUTO && problem.options.precision == TRIFID_TYPE_FLOAT32 &&
           device.info().has_float64 && underflows_float32(problem, sample());
}

double seconds_at_stake(const ConvolveProblem &problem)
{
    constexpr double transfer_seconds_a_pixel = 1e-9; // float32 both ways at 8 GB/s: an allowance, not a measurement
    return estimate_cpu_seconds(problem) - transfer_seconds_a_pixel * static_cast<double>(volume(problem.size));
}

} // namespace trifid
