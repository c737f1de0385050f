// A packed list made ready for a box of conditions: its crowded weak lines merged into bases, and the rest left exact.
#include "spectrum/sources/prepared.hpp"

#include "runtime/text.hpp"
#include "spectrum/sources/basis.hpp"

namespace trifid {
namespace {

constexpr double most_stretch_lines = 32e6, most_stretch_cells = 1 << 16;
constexpr double cells_per_exact_line = 64, most_exact_share = 0.25;
constexpr double planes_per_line = 24, most_planes = 8192;   // the first for each line of a cell
constexpr double checked_share = 0.6, partition_share = 0.2; // of weak_share; the rest is for points not checked
constexpr int most_splits = 12;

/// The cells of a group's lattice, which are the same throughout the box.
struct Frame {
    [[nodiscard]] LatticePlan plan_at(const ConditionBox &box, const Conditions &gas) const
    {
        return {bounds.shapes_at(box, gas), cell, shift};
    }

    GroupBounds bounds;
    double cell, shift;
};

} // namespace

class Prepared::Merged {
public:
    Merged() = default;
    Merged(const Merged &) = delete;
    Merged &operator=(const Merged &) = delete;
    virtual ~Merged() = default;

    [[nodiscard]] virtual double bytes() const = 0;
    [[nodiscard]] virtual bool serves(const SumRequest &request) const = 0;
    virtual void add(const SumRequest &request) = 0;
};

namespace {

/// The basis leaves out the first species's partition sum, which is then exact however rough its table is.
template <class Types> class MergedIn final : public Prepared::Merged {
public:
    using Real = typename Types::real;

    MergedIn(Workspace &workspace, const ConditionBox &box, const Frame &frame)
        : workspace_(workspace), box_(box), frame_(frame),
          basis_(workspace.device, box, frame.plan_at(box, box.greatest).cells)
    {
    }

    bool build(const LineGroup &group, const Prepared::Job &job, double most_bytes, BasisTable<Types> &draft)
    {
        const PackedList &list = group.lists[0];
        Stopwatch &watch = job.request.watch;
        species_ = list.store->slots[0];
        const auto gas_at = [&](const BoxPoint &point) {
            Gas gas(box_.at(point), *list.catalogue, job.partitions);
            const double common = gas.log_population[species_];
            for (double &population : gas.log_population) population -= common;
            return gas;
        };
        std::vector<std::pair<const PackedList *, DeviceWords>> parts;
        watch.upload();
        log_scale_ = HUGE_VAL;
        for (const PackedList &own : group.lists) {
            if (own.pages().empty()) continue;
            parts.emplace_back(&own, DeviceWords(workspace_.device, own, own.all(), false));
            log_scale_ = std::min(log_scale_, log_scale_for(own.pages(), gas_at({1, 0, 0})));
        }
        Lattice<Types> &lattice = workspace_.lattice<Types>();
        const auto sample = [&](const BoxPoint &point, typename Basis<Types>::Parts wanted,
                                bool only_strengths) -> const DeviceArray<Real> & {
            job.request.progress.report(0);
            const Gas gas = gas_at(point);
            LatticePlan plan = frame_.plan_at(box_, gas);
            if (only_strengths) plan.faint_price = 0;
            lattice.lay_out(plan, log_scale_, 1, watch);
            lattice.clear(list, {&gas, 1}, watch);
            for (const auto &[own, words] : std::span(parts).subspan(wanted.first, wanted.end - wanted.first))
                lattice.gather(*own, own->all(), words, gas, watch);
            return lattice.planes();
        };
        const double allowed = weak_share * job.request.options.tolerance,
                     cells = static_cast<double>(frame_.plan_at(box_, box_.greatest).cells);
        const double planes = std::min({planes_per_line * static_cast<double>(group.size()) / cells, most_planes,
                                        most_bytes / (cells * sizeof(Real))});
        if (!basis_.build({sample, parts.size(), [&](double pressure) { return weights_at(pressure); },
                           checked_share * allowed, static_cast<tf_index>(planes), draft},
                          watch))
            return false;
        return std::ranges::all_of(list.store->slots, [&](Species species) {
            const double middle = gas_at({}).log_population[species];
            const auto population = [&](double x) {
                return std::exp2(gas_at({x, 0, 0}).log_population[species] - middle);
            };
            return interpolation_error(basis_.temperature_nodes(), population) <= partition_share * allowed;
        });
    }

    [[nodiscard]] double bytes() const override { return basis_.bytes(); }

    [[nodiscard]] bool serves(const SumRequest &request) const override
    {
        const LatticePlan plan = frame_.plan_at(box_, request.gas());
        const Task task = request.task(precision_of<Real>);
        return plan.is_sound(task) && can_place(plan, task);
    }

    void add(const SumRequest &request) override
    {
        const LatticePlan plan = frame_.plan_at(box_, request.gas());
        std::vector<typename Basis<Types>::Direction> directions;
        for (const Gas &gas : request.gases.subspan(1)) {
            const auto [before, after, length] = box_.either_side(gas, gas.slopes);
            const Float64::cell_class from = frame_.plan_at(box_, before).classes[0],
                                      to = frame_.plan_at(box_, after).classes[0];
            directions.push_back({box_.point_of(before), box_.point_of(after), length,
                                  std::numbers::ln2 * gas.log_population_slope[species_],
                                  gas.state.drift.slope / plan.cell, (to.lorentz - from.lorentz) / length,
                                  (to.doppler - from.doppler) / length});
        }
        Lattice<Types> &lattice = workspace_.lattice<Types>();
        lattice.lay_out(plan, log_scale_ - request.gas().log_population[species_], request.gases.size(), request.watch);
        basis_.evaluate(request.gas(), directions, lattice.shape(), lattice.planes(), request.watch);
        workspace_.add_lattice<Types>(plan, request);
    }

private:
    [[nodiscard]] typename Basis<Types>::Weights weights_at(double pressure) const
    {
        typename Basis<Types>::Weights worst{};
        for (const BoxPoint corner :
             {BoxPoint{-1, pressure, -1}, {-1, pressure, 1}, {1, pressure, -1}, {1, pressure, 1}}) {
            const Conditions gas = box_.at(corner);
            const Shapes shapes = frame_.bounds.shapes_at(box_, gas);
            const Sensitivity sensitivity(shapes.lorentz_min / frame_.cell, shapes.gauss_min() / frame_.cell);
            for (std::size_t n = 0; 2 * n < worst.size(); n++) {
                worst[2 * n] = std::max(worst[2 * n], sensitivity.real[n]);
                worst[2 * n + 1] =
                    std::max(worst[2 * n + 1], sensitivity.imaginary[n] * gas.pressure / box_.at({}).pressure);
            }
        }
        return worst;
    }

    Workspace &workspace_;
    ConditionBox box_;
    Frame frame_;
    Basis<Types> basis_;
    Species species_ = 0;
    double log_scale_ = 0;
};

} // namespace

class Prepared::Builder {
public:
    Builder(Prepared &prepared, const Job &job)
        : prepared_(prepared), box_(prepared.box_), job_(job), sorter_(corner_gases(4))
    {
        SumRequest inner = job.request;
        for (const Gas &gas : corner_gases(ConditionBox::corners))
            inner.options.tolerance = std::min(
                inner.options.tolerance, inner_tolerance(job.request.options.tolerance, *job.list.catalogue, gas));
        task_ =
            inner.task(inner.options.tolerance < tightest_float_tolerance ? Precision::float64 : Precision::float32);
        if (task_.budget.precision == Precision::float64) require_float64(prepared.workspace_.device, inner.gas());
    }

    void run()
    {
        const std::vector<std::pair<PageRange, double>> all = stretches();
        const auto exact = std::make_shared<LineList>();
        for (std::size_t k = 0; k < all.size(); k++) {
            Job part = job_;
            part.request.progress = job_.request.progress.share(k, all.size());
            merge_stretch(all[k].first, all[k].second, part, *exact);
        }
        if (exact->size() == 0) return;
        exact->finish(job_.list.catalogue);
        job_.request.watch.upload();
        prepared_.exact_.emplace(prepared_.workspace_.device, exact);
    }

private:
    [[nodiscard]] std::vector<Gas> corner_gases(std::size_t count) const
    {
        std::vector<Gas> gases;
        gases.reserve(count);
        for (std::size_t corner = 0; corner < count; corner++)
            gases.emplace_back(box_.at(ConditionBox::corner(corner)), *job_.list.catalogue, job_.partitions);
        return gases;
    }

    /// Runs of crowded pages, each with the cell that resolves its lines.
    [[nodiscard]] std::vector<std::pair<PageRange, double>> stretches() const
    {
        const std::vector<Page> &pages = job_.list.pages();
        std::vector<double> cells(pages.size(), HUGE_VAL);
        for (const Gas &gas : corner_gases(4)) {
            const std::vector<Shapes> shapes = shapes_of(job_.list, gas);
            for (std::size_t page = 0; page < pages.size(); page++)
                cells[page] = std::min(cells[page],
                                       widest_cell(task_.budget, shapes[page].lorentz_min, shapes[page].gauss_min()));
        }
        const double most_lines = std::min(most_stretch_lines, job_.limit_bytes / 16 / part_bytes);
        std::vector<std::pair<PageRange, double>> found;
        for (std::size_t page = 0; page < pages.size(); page++) {
            if (!job_.wanted[page] || !suits_lattice(pages[page], cells[page], fewest_merged_per_cell)) continue;
            const auto fits = [&](PageRange range, double cell) {
                return range.end == page &&
                       static_cast<double>(job_.list.store->lines_in({range.first, page + 1})) <= most_lines &&
                       pages[page].high() - pages[range.first].low() <= most_stretch_cells * cell;
            };
            if (found.empty() || !fits(found.back().first, found.back().second))
                found.push_back({{page, page}, HUGE_VAL});
            found.back() = {{found.back().first.first, page + 1}, std::min(found.back().second, cells[page])};
        }
        return found;
    }

    /// The widest cells with which one class serves at every corner, if any do.
    [[nodiscard]] std::optional<Frame> frame_for(const GroupBounds &bounds) const
    {
        double widest = HUGE_VAL, shift = 0, weight = 0;
        for (std::size_t corner = 0; corner < ConditionBox::corners; corner++) {
            const Shapes shapes = bounds.shapes_at(box_, box_.at(ConditionBox::corner(corner)));
            const double cell = widest_cell(task_.budget, shapes.lorentz_min, shapes.gauss_min());
            widest = std::min(widest, cell);
            shift += shapes.middle_shift() / cell; // the narrowest lines have the least room to drift
            weight += 1 / cell;
        }
        for (const double fraction : cell_fractions) {
            const Frame frame = {bounds, lattice_cell(fraction * widest), shift / weight};
            bool serves = true;
            for (std::size_t corner = 0; serves && corner < ConditionBox::corners; corner++) {
                const LatticePlan plan = frame.plan_at(box_, box_.at(ConditionBox::corner(corner)));
                serves = plan.is_sound(task_) && plan.is_served_by_one_class(task_.budget);
            }
            if (serves) return frame;
        }
        return std::nullopt;
    }

    /// The one that takes most of a class's room, if that is enough to be worth a split.
    [[nodiscard]] std::optional<Trait> widest_trait(const GroupBounds &bounds) const
    {
        std::pair<double, std::size_t> worst = {0.02, traits};
        for (std::size_t corner = 0; corner < ConditionBox::corners; corner++) {
            const Shapes shapes = bounds.shapes_at(box_, box_.at(ConditionBox::corner(corner)));
            const double width = std::hypot(shapes.lorentz_min, task_.budget.gauss_reach * shapes.gauss_min());
            const double variance = shapes.doppler_max * shapes.doppler_max - shapes.doppler_min * shapes.doppler_min;
            worst = std::max(
                {worst,
                 {(shapes.lorentz_max - shapes.lorentz_min) / 2 / width, first_lorentz_trait + corner % 4},
                 {shapes.high * std::sqrt((task_.budget.matrix_order - 1) * variance / 2) / width, doppler_trait},
                 {(shapes.shift_max - shapes.shift_min) / 2 / width, shift_trait}});
        }
        return worst.second < traits ? std::optional(static_cast<Trait>(worst.second)) : std::nullopt;
    }

    template <class Types>
    std::unique_ptr<Merged> merge(const LineGroup &group, const Frame &frame, const Job &job, double room)
    {
        auto merged = std::make_unique<MergedIn<Types>>(prepared_.workspace_, box_, frame);
        const auto largest = static_cast<double>(prepared_.workspace_.device.info().largest_buffer_bytes);
        BasisTable<Types> &draft = drafts_.get<Types>(prepared_.workspace_.device);
        return merged->build(group, job, std::min(room, largest / 2), draft) ? std::move(merged) : nullptr;
    }

    /// Either all of it is merged or made exact, or it is left to be computed the full way.
    void merge_stretch(PageRange pages, double cell, const Job &job, LineList &all_exact)
    {
        job.request.watch.stage("sort");
        const auto lines = static_cast<double>(job.list.store->lines_in(pages));
        LineBatch exact;
        std::vector<std::pair<LineGroup, int>> waiting;
        waiting.emplace_back(sorter_.weak_lines(job.list, pages, cells_per_exact_line * cell, exact), 0);
        std::vector<std::unique_ptr<Merged>> merged;
        double bytes = 0;
        bool has_failed = false;
        while (!waiting.empty()) {
            const auto [group, splits] = std::move(waiting.back());
            waiting.pop_back();
            if (group.size() == 0) continue;
            job.request.watch.stage("sort");
            const std::optional<Frame> frame = frame_for(group.bounds);
            const bool is_crowded = static_cast<double>(group.size()) * (frame ? frame->cell : cell) >=
                                    fewest_merged_per_cell / 2 * (group.bounds.high - group.bounds.low);
            const std::optional<Trait> trait = widest_trait(group.bounds);
            if (!frame && is_crowded && trait && splits < most_splits) {
                for (LineGroup &half : sorter_.split(group, *trait)) waiting.emplace_back(std::move(half), splits + 1);
                continue;
            }
            if (frame && is_crowded) {
                const double room = job.room_bytes - prepared_.bytes_ - bytes;
                if (auto made = task_.budget.precision == Precision::float32
                                    ? merge<Float32>(group, *frame, job, room)
                                    : merge<Float64>(group, *frame, job, room)) {
                    bytes += merged.emplace_back(std::move(made))->bytes();
                    continue;
                }
            }
            has_failed = has_failed || is_crowded;
            if (static_cast<double>(exact.size() + group.size()) > most_exact_share * lines) return give_up(has_failed);
            for (const PackedList &list : group.lists)
                for (std::size_t page = 0; page < list.pages().size(); page++) {
                    const LineBatch rows = list.decode(page);
                    exact.append(rows, 0, rows.size());
                }
        }
        bytes += static_cast<double>(exact.size()) * LooseLines::bytes_per_line;
        if (merged.empty() || prepared_.bytes_ + bytes > job.room_bytes) return give_up(!merged.empty());
        all_exact.append({&exact, 1});
        std::ranges::move(merged, std::back_inserter(prepared_.merged_));
        prepared_.pages_.push_back(pages);
        prepared_.merged_lines_ += static_cast<std::size_t>(lines) - exact.size();
        prepared_.bytes_ += bytes;
    }

    void give_up(bool was_worth_merging) const
    {
        if (was_worth_merging)
            job_.request.warnings.add(
                "some crowded lines could not be merged within the tolerance and the memory limit, and "
                "will be computed the full way; a narrower range of conditions needs less");
    }

    Prepared &prepared_;
    const ConditionBox &box_;
    const Job &job_;
    LineSorter sorter_;
    Task task_{};
    PerPrecision<BasisTable> drafts_;
};

Prepared::Prepared(Workspace &workspace, const ConditionBox &box, const Job &job)
    : workspace_(workspace), box_(box), tolerance_(job.request.options.tolerance), catalogue_(*job.list.catalogue)
{
    Builder(*this, job).run();
}

Prepared::~Prepared() = default;

/// A basis's slopes are less exact than its values, and it has none along an axis that its box is flat in.
bool Prepared::may_serve(const ConditionBox &box, const SumRequest &request)
{
    const auto is_within = [&](const Gas &gas) {
        return !gas.has_partners() && gas.state.process == Float64::IN_EQUILIBRIUM &&
               (gas.slopes.temperature == 0 || box.varies(0)) && (gas.slopes.pressure == 0 || box.varies(1)) &&
               (gas.slopes.mole_fraction == 0 || box.varies(2));
    };
    return request.effort == Effort::usual && request.options.method <= TRIFID_METHOD_MATRIX &&
           box.holds(request.gas()) && (request.gases.size() == 1 || !request.has_exact_slopes) &&
           std::ranges::all_of(request.gases, is_within);
}

bool Prepared::serves(const SumRequest &request) const
{
    if (!may_serve(box_, request) || request.options.tolerance < tolerance_) return false;
    SumRequest inner = request;
    inner.options.tolerance = inner_tolerance(request.options.tolerance, catalogue_, request.gas());
    return std::ranges::all_of(merged_, [&](const std::unique_ptr<Merged> &part) { return part->serves(inner); });
}

void Prepared::add(const SumRequest &request, std::vector<bool> &taken)
{
    for (const std::unique_ptr<Merged> &part : merged_) part->add(request);
    if (exact_) exact_->add(workspace_, request);
    request.watch.note_method("prepared");
    for (const PageRange &range : pages_)
        for (std::size_t page = range.first; page < range.end; page++) taken[page] = true;
}

} // namespace trifid
