// The source for a long list in columns on a CPU: its crowded pages go straight into lattices, so each line is read
// once.
#include "spectrum/sources/crowded_columns.hpp"

#include <cmath>

namespace trifid {
namespace {

constexpr std::size_t page_lines = 4096;
constexpr double fewest_lines = 1e5; // that repay the planning, and a second pass over the grid for the rest
constexpr double least_share = 0.5;  // of the list, since the rest is copied
/// Of a crowded page's lines, over the wavenumber. A cell is seldom less than twice this. It is the same in every gas,
/// so that the rest need be copied only once.
constexpr double widest_spacing = 0.5e-6;

} // namespace

CrowdedColumns::CrowdedColumns(Workspace &workspace, std::shared_ptr<const DeviceLines> lines, double lattice_bytes)
    : workspace_(workspace), lines_(std::move(lines)), lattice_bytes_(lattice_bytes)
{
    for (std::size_t first = 0; first < list().size(); first += page_lines) starts_.push_back(first);
    starts_.push_back(list().size());
}

/// None, unless they hold enough of the lines.
std::vector<PageRange> CrowdedColumns::crowded_pages(const Grid &grid) const
{
    const PageRange all = {0, starts_.size() - 1};
    double lines = 0;
    std::vector<PageRange> crowded = runs_where({&all, 1}, [&](std::size_t page) {
        const double low = list().positions()[starts_[page]], high = list().positions()[starts_[page + 1] - 1],
                     count = static_cast<double>(starts_[page + 1] - starts_[page]);
        const bool is_wanted = high >= grid.start && low <= grid.last() && high - low <= count * widest_spacing * low;
        lines += is_wanted ? count : 0;
        return is_wanted;
    });
    if (lines < std::max(fewest_lines, least_share * static_cast<double>(list().size()))) crowded.clear();
    return crowded;
}

void CrowdedColumns::make_index(Stopwatch &watch)
{
    static_assert(anchors == Float32::BOUNDED_ANCHORS);
    const std::size_t pages = starts_.size() - 1;
    watch.stage("plan");
    DeviceArray<Float32::column_bounds> on_device(workspace_.device);
    on_device.reserve(static_cast<tf_index>(pages));
    std::vector<Float32::column_bounds> found(pages);
    std::vector<std::vector<WidthBounds>> bounds(1 + list().partners(), std::vector<WidthBounds>(pages));
    // The third column is the shift, or for the self widths the energy.
    const auto survey = [&](std::size_t gas, bool is_self, Float32::index3 starts, const auto &...columns) {
        workspace_.device.launch<float>(Kernel::line_bounds, {static_cast<tf_index>(pages)}, 1, columns..., starts,
                                        static_cast<tf_index>(list().size()), tf_index{page_lines},
                                        static_cast<float>(first_anchor), static_cast<float>(anchor_step), on_device);
        on_device.download(found);
        for (std::size_t page = 0; page < pages; page++) {
            const auto interval = [&](std::size_t k) {
                return Interval{found[page].least[k], found[page].greatest[k]};
            };
            WidthBounds &own = bounds[gas][page];
            for (std::size_t k = 0; k < anchors; k++) (is_self ? own.self : own.air)[k] = interval(k);
            own.exponent.take(interval(anchors));
            if (is_self)
                least_energy_ = std::min<double>(least_energy_, interval(anchors + 1).least);
            else
                own.shift = interval(anchors + 1);
        }
    };
    const std::vector<DeviceArray<float>> &column = lines_->columns;
    survey(0, false, {}, column[air_hwhm_field], column[air_exponent_field], column[shift_field]);
    survey(0, true, {}, column[self_hwhm_field], column[self_exponent_field], column[energy_field]);
    const tf_index stride = std::ssize(list().species());
    for (std::size_t k = 0; k < list().partners(); k++) {
        const auto first = static_cast<tf_index>(LineList::partner_columns * k) * stride;
        survey(1 + k, false, {first, first + stride, first + 2 * stride}, lines_->more, lines_->more, lines_->more);
    }
    bounds_ = std::move(bounds);
}

/// A line's shift includes what its float position lacks.
std::vector<Shapes> CrowdedColumns::shapes_in(const Gas &gas) const
{
    std::vector<Shapes> all;
    all.reserve(bounds_[0].size());
    for (std::size_t page = 0; page < bounds_[0].size(); page++) {
        Shapes &shapes = all.emplace_back(shapes_of(list().positions()[starts_[page]],
                                                    list().positions()[starts_[page + 1] - 1], bounds_[0][page], gas));
        for (std::size_t k = 0; k < std::min(list().partners(), gas.partner_pressures.size()); k++)
            shapes.add_partner(bounds_[1 + k][page], gas.partner_pressures[k].value, gas);
        shapes.shift_min -= float_rounding * shapes.high;
        shapes.shift_max += float_rounding * shapes.high;
    }
    return all;
}

/// No line is stronger than log_strength_wanted. If all are far weaker, the sum fails its check and is done again.
double CrowdedColumns::log_scale_in(const Gas &gas) const
{
    const double population =
        std::ranges::max(std::span(gas.log_population).subspan(gas.state.first_species, gas.state.species));
    return std::round(log_strength_wanted - list().greatest_log_intensity() - population -
                      gas.energy_slope() * least_energy_);
}

template <class Types>
void CrowdedColumns::fill(const PageLattice &part, const Shapes &shapes, const SumRequest &request)
{
    using Real = typename Types::real;
    Device &device = workspace_.device;
    const double log_scale = log_scale_in(request.gas());
    Lattice<Types> &lattice = workspace_.lattice<Types>();
    lattice.lay_out(part.plan, log_scale, request.gases.size(), request.watch);
    DeviceGas<Types> &gas = gases_.get<Types>(device);
    gas.upload(request.gases, log_scale, list().partners(), std::ssize(list().species()));
    request.watch.stage("gather");
    const auto &shape = lattice.shape();
    typename Types::matrix_tile tile{};
    tile.first_line = static_cast<tf_index>(starts_[part.pages.first]);
    tile.end_line = static_cast<tf_index>(starts_[part.pages.end]);
    tile.class_count = static_cast<int>(shape.classes);
    tile.origin = shape.origin, tile.cell = shape.cell;
    tile.offset_min = static_cast<Real>(shapes.shift_min), tile.offset_max = static_cast<Real>(shapes.shift_max);
    const tf_index group_cells = binned_group_cells(shape.cells, device.info());
    lines_->launch<Types>(device, Kernel::lattice_bin_columns,
                          {divide_up(shape.cells, group_cells), divide_up(shape.classes, Types::BINNED_CLASSES)}, 1,
                          gas, static_cast<int>(request.gases.size()), tile, shape.cells, group_cells, lattice.widths(),
                          lattice.planes());
}

template <class Types>
bool CrowdedColumns::add_lattices(std::span<const Shapes> shapes, std::span<const PageRange> crowded,
                                  const SumRequest &request)
{
    const Task task = request.task(precision_of<typename Types::real>);
    std::vector<Shapes> placed(shapes.begin(), shapes.end()); // each line goes to the cell of its own shifted centre
    for (Shapes &page : placed) {
        page.low += std::exchange(page.shift_min, 0);
        page.high += std::exchange(page.shift_max, 0);
        if (!(page.low > 0)) return false;
    }
    const auto cell_bytes =
        static_cast<double>(request.gases.size() * Types::MOMENT_PLANES * sizeof(typename Types::real));
    const std::vector<PageLattice> lattices =
        plan_lattices({starts_, placed, int{Types::BINNED_CLASSES}, false, lattice_bytes_ / cell_bytes}, crowded, task);
    std::size_t pages_left = 0;
    for (const PageRange &run : crowded) pages_left += run.size();
    for (const PageLattice &part : lattices) {
        const Shapes own = merged(shapes, part.pages);
        // Only the lines themselves can show whether a step is too coarse for those that matter.
        const bool may_be_coarse = request.options.warns_of_step &&
                                   is_too_coarse(request.grid.step, part.plan.narrowest_hwhm(own.low, own.high));
        if (may_be_coarse || own.drift_from(0) > int{Types::STAGE_BINS} * part.plan.cell ||
            (task.budget.precision == Precision::float32 &&
             !(floats_can_place(task, own.drift_from(0), own.lorentz_min + own.gauss_min()) &&
               floats_can_weigh(task, list(), log_scale_in(request.gas()), workspace_.device.info()))))
            return false;
        pages_left -= part.pages.size();
    }
    if (pages_left > 0) return false;
    for (std::size_t k = 0; k < lattices.size(); k++) {
        fill<Types>(lattices[k], merged(shapes, lattices[k].pages), request);
        workspace_.add_lattice<Types>(lattices[k].plan, request.with(request.progress.share(k, lattices.size())));
    }
    return true;
}

void CrowdedColumns::add_sparse(std::span<const PageRange> crowded, const SumRequest &request)
{
    LineList::Slices slices;
    for (std::size_t k = 0; k <= crowded.size(); k++) {
        const std::size_t first = k > 0 ? starts_[crowded[k - 1].end] : 0,
                          end = k < crowded.size() ? starts_[crowded[k].first] : starts_.back();
        if (end > first) slices.emplace_back(first, end);
    }
    if (slices.empty()) return;
    if (!sparse_ || slices != sparse_slices_) {
        request.watch.upload();
        sparse_slices_.clear();
        sparse_.emplace(workspace_.device, list().slices(slices));
        sparse_slices_ = std::move(slices);
    }
    sparse_->add(workspace_, request);
}

/// None if the request is not one for lattices. Otherwise the index is made.
std::vector<PageRange> CrowdedColumns::pages_for(const SumRequest &request)
{
    const Gas &gas = request.gas();
    if (request.options.method > TRIFID_METHOD_MATRIX || gas.state.process != Float64::IN_EQUILIBRIUM ||
        std::abs(gas.log_temperature) > most_log_temperature || list().greatest_log_intensity() < no_intensity / 2 ||
        request.effort == Effort::exact || (request.effort == Effort::finer && std::isfinite(request.options.wing_cut)))
        return {};
    std::vector<PageRange> crowded = crowded_pages(request.grid);
    if (!crowded.empty() && bounds_.empty()) make_index(request.watch);
    return crowded;
}

std::optional<double> CrowdedColumns::narrowest_hwhm(const SumRequest &request)
{
    if (!request.options.resolves_faint_lines || pages_for(request).empty()) return std::nullopt;
    double least = HUGE_VAL, at_most = HUGE_VAL;
    for (const Shapes &page : shapes_in(request.gas())) {
        const double gauss = std::max(page.low, request.options.low) * page.doppler_min,
                     own = voigt_hwhm(gauss, page.lorentz_min);
        if (page.low - 3 * own > request.options.high || page.high + 3 * own < request.options.low) continue;
        least = std::min(least, own);
        at_most = std::min(at_most, voigt_hwhm(gauss, page.lorentz_max));
    }
    return 2 * least >= at_most ? std::optional(least) : std::nullopt;
}

bool CrowdedColumns::add(const SumRequest &request)
{
    const Gas &gas = request.gas();
    const std::vector<PageRange> crowded = pages_for(request);
    if (crowded.empty()) return false;
    request.watch.stage("plan");
    if (log_scale_in(gas) < 0) return false; // some lines might then be too weak for a double
    const std::vector<Shapes> shapes = shapes_in(gas);
    if (const Shapes all = merged(shapes, {0, shapes.size()});
        request.effort == Effort::finer && is_redone_by_tree(request, list(), all.lorentz_max, all.gauss_max()))
        return false;
    const SumRequest most = request.with(request.progress.part(0, 0.9));
    if (!(request.allows_float32() ? add_lattices<Float32>(shapes, crowded, most)
                                   : add_lattices<Float64>(shapes, crowded, most)))
        return false;
    add_sparse(crowded, request.with(request.progress.part(0.9, 1)));
    return true;
}

} // namespace trifid
