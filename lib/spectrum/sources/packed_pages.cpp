// The source for a packed list: lattices for its crowded pages, loose lines for its sparse ones, and digests for far
// wings.
#include "spectrum/sources/packed_pages.hpp"

#include <bit>

#include "runtime/parallel.hpp"
#include "runtime/text.hpp"
#include "spectrum/sources/far_wings.hpp"
#include "spectrum/sources/prepared.hpp"

namespace trifid {
namespace {

constexpr std::size_t pages_per_decode = 8;
constexpr double least_lattice_bytes = 4e6, fewest_lines_per_cell = 2;
constexpr double weak_slope_margin =
    2; // a weak line's strength changes faster with the temperature than a strong one's

/// Cuts pages into groups of at most `most_lines`, or of one page. A group that is long enough also ends at each
/// multiple of `block` pages, so that a change in a few pages leaves the other groups as they were.
std::vector<std::vector<PageRange>> in_groups(const PageStore &store, std::span<const PageRange> pages,
                                              double most_lines, std::size_t block = SIZE_MAX)
{
    std::vector<std::vector<PageRange>> groups;
    double lines = HUGE_VAL;
    for (const PageRange &range : pages)
        for (std::size_t page = range.first; page < range.end; page++) {
            lines += store.pages[page].count;
            if (lines > most_lines || (page % block == 0 && 2 * lines >= static_cast<double>(block) * layer_lines)) {
                groups.emplace_back();
                lines = store.pages[page].count;
            }
            if (groups.back().empty() || groups.back().back().end != page) groups.back().push_back({page, page});
            groups.back().back().end++;
        }
    return groups;
}

double lines_in(const PageStore &store, std::span<const PageRange> pages)
{
    double lines = 0;
    for (const PageRange &range : pages) lines += static_cast<double>(store.lines_in(range));
    return lines;
}

std::shared_ptr<LineList> unpack(const PackedList &packed, std::span<const PageRange> pages)
{
    auto list = std::make_shared<LineList>(packed.partners.size());
    for (const PageRange &range : pages)
        for (std::size_t first = range.first; first < range.end; first += pages_per_decode) {
            std::vector<LineBatch> batches(std::min(pages_per_decode, range.end - first));
            parallel_for(batches.size(), [&](std::size_t k) {
                batches[k] = packed.decode(first + k);
                if (packed.pages()[first + k].layers > 1 && packed.partners.empty()) // sooner than the list would
                    std::ranges::stable_sort(batches[k].rows, {},
                                             [](const Row &row) { return row.fields[position_field]; });
            });
            list->append(batches);
        }
    list->finish(packed.catalogue);
    return list;
}

/// The pages that are in none of the lattices, which are in order.
std::vector<PageRange> outside(std::span<const PageRange> pages, std::span<const PageLattice> lattices)
{
    return runs_where(pages, [&](std::size_t page) {
        while (!lattices.empty() && lattices[0].pages.end <= page) lattices = lattices.subspan(1);
        return lattices.empty() || page < lattices[0].pages.first;
    });
}

} // namespace

double inner_tolerance(double tolerance, const Catalogue &catalogue, const Gas &gas)
{
    const double rounding = rounding_error(catalogue.rounding, gas);
    if (rounding > most_rounding_share * tolerance)
        throw Error(TRIFID_ERROR_DATA,
                    text("packing has rounded the lines of ", printable(joined(catalogue.sources, ", ")), ", so at ",
                         gas.temperature, " K they serve tolerances down to ",
                         number_text(1.05 * rounding / most_rounding_share, 2), " and not ", tolerance,
                         "; ask for no less, or use the lines unpacked, with a memory limit that holds them"));
    return tolerance * (1 - digest_share - weak_share) - rounding;
}

void PackedPages::each_unpacked(std::span<const PageRange> pages, const SumRequest &request, const UseLines &use)
{
    constexpr std::size_t least_block = 8, lines_a_point = 20; // that repay a group's own pass over the grid
    const std::size_t block = std::bit_ceil(std::max(least_block, lines_a_point * request.grid.count / layer_lines));
    const auto groups = in_groups(*list_.store, pages, streamer_.piece_bytes() / LooseLines::bytes_per_line, block);
    std::vector<Streamer::Piece> pieces;
    for (std::size_t k = 0; k < groups.size(); k++) {
        Streamer::Key key = {Streamer::unpacked};
        for (const PageRange &range : groups[k]) key.insert(key.end(), {range.first, range.end});
        pieces.push_back(
            {key, lines_in(*list_.store, groups[k]) * LooseLines::bytes_per_line,
             [&, k](Device &device) { return std::make_shared<LooseLines>(device, unpack(list_, groups[k])); },
             [&, k](void *lines) {
                 use(*static_cast<LooseLines *>(lines), request.with(request.progress.share(k, groups.size())));
             }});
    }
    streamer_.run(pieces, request.watch);
}

/// Leaves cannot be opened, so a cut that they were too coarse for is redone with the lines themselves.
std::vector<PageLattice> PackedPages::lattices_for(std::span<const Shapes> shapes, std::span<const PageRange> pages,
                                                   const SumRequest &request, const Task &task) const
{
    if (request.options.method == TRIFID_METHOD_TREE || request.options.method == TRIFID_METHOD_DIRECT ||
        (request.effort != Effort::usual && std::isfinite(task.wing_cut)) ||
        std::abs(request.gas().log_temperature) > most_log_temperature)
        return {};
    const std::size_t cell_bytes =
        request.gases.size() * (task.budget.precision == Precision::float32 ? Float32::MOMENT_PLANES * sizeof(float)
                                                                            : Float64::MOMENT_PLANES * sizeof(double));
    // Lines that can stay unpacked are quicker so than when they are gathered once for each range of shifts.
    const bool may_split_shifts = lines_in(*list_.store, pages) * LooseLines::bytes_per_line > streamer_.limit() / 4;
    const std::vector<PageRange> crowded = runs_where(pages, [&](std::size_t page) {
        const double cell = widest_cell(task.budget, shapes[page].lorentz_min, shapes[page].gauss_min());
        return suits_lattice(list_.pages()[page], cell, fewest_lines_per_cell);
    });
    return plan_lattices({list_.store->starts, shapes, 1, may_split_shifts,
                          std::max(streamer_.piece_bytes(), least_lattice_bytes) / static_cast<double>(cell_bytes)},
                         crowded, task);
}

template <class Types> void PackedPages::add_lattices(std::span<const PageLattice> lattices, const SumRequest &request)
{
    const PageStore &store = *list_.store;
    const std::size_t partners = std::ranges::any_of(request.gases, &Gas::has_partners) ? list_.partners.size() : 0;
    const auto line_bytes = static_cast<double>((2 + partners) * part_bytes);
    const double shared_bytes =
        store.lines.is_in_memory() && workspace_.device.info().shares_host_memory ? 2 * part_bytes : 0;
    std::vector<Streamer::Piece> pieces;
    const auto use = [&](const PageLattice &part, PageRange range, const DeviceWords &words, const Progress &progress) {
        Lattice<Types> &lattice = workspace_.lattice<Types>();
        if (range.first == part.pages.first) {
            const double log_scale =
                log_scale_for(std::span(list_.pages()).subspan(part.pages.first, part.pages.size()), request.gas());
            lattice.lay_out(part.plan, log_scale - std::round(request.gas().log_population[store.slots[0]]),
                            request.gases.size(), request.watch);
            lattice.clear(list_, request.gases, request.watch);
        }
        lattice.gather(list_, range, words, request.gas(), request.watch);
        progress.report(1);
        if (range.end == part.pages.end) workspace_.add_lattice<Types>(part.plan, request.with(progress.part(1, 1)));
    };
    for (const PageLattice &part : lattices)
        for (const auto &group : in_groups(store, {&part.pages, 1}, streamer_.piece_bytes() / line_bytes)) {
            const PageRange range = group[0];
            pieces.push_back({{Streamer::words, range.first, range.end, partners},
                              lines_in(store, group) * (line_bytes - shared_bytes),
                              [&, range](Device &device) {
                                  return std::make_shared<DeviceWords>(device, list_, range, partners > 0);
                              },
                              [&, range, k = pieces.size()](void *words) {
                                  use(part, range, *static_cast<DeviceWords *>(words),
                                      request.progress.share(k, pieces.size()));
                              },
                              true});
        }
    streamer_.run(pieces, request.watch);
}

void PackedPages::add_pages(std::span<const Shapes> shapes, std::vector<PageRange> pages, const SumRequest &request,
                            double weak_error)
{
    const double lines = lines_in(*list_.store, pages);
    Progress progress = request.progress;
    in_some_precision(workspace_.device, request, [&]<class Types>(Types) {
        request.watch.stage("plan");
        const Task task = request.task(precision_of<typename Types::real>);
        std::vector<PageLattice> lattices = lattices_for(shapes, pages, request, task);
        const std::vector<PageRange> sparse = outside(pages, lattices);
        pages.clear(); // for those that floats cannot serve
        std::erase_if(lattices, [&](const PageLattice &part) {
            if (!can_place(part.plan, task)) pages.push_back(part.pages);
            return !can_place(part.plan, task);
        });
        for (PageLattice &part : lattices) {
            const std::span own = std::span(list_.pages()).subspan(part.pages.first, part.pages.size());
            if (std::ranges::any_of(own, [](const Page &page) { return page.layers > 1; })) // or none would be paid
                part.plan.set_prices(task.budget, weak_error / (task.budget.has_slopes ? weak_slope_margin : 1));
            part.plan.may_bin = part.plan.shift_ranges == 1 && can_place(part.plan, task, int{Types::STAGE_BINS});
        }
        const double share = lines_in(*list_.store, sparse) / std::max(lines, 1.0);
        each_unpacked(sparse, request.with(progress.part(0, share)),
                      [&](LooseLines &loose, const SumRequest &part) { loose.add(workspace_, part); });
        add_lattices<Types>(lattices, request.with(progress.part(share, 1)));
        progress = progress.part(1, 1);
        return pages.empty();
    });
}

std::vector<bool> PackedPages::add(const SumRequest &request, Prepared *prepared)
{
    request.watch.stage("plan");
    const double tolerance = request.options.tolerance;
    SumRequest inner = request.with(request.progress.part(0, 0));
    inner.options.tolerance = inner_tolerance(tolerance, *list_.catalogue, request.gas());
    const std::vector<Shapes> shapes = shapes_of(list_, request.gas());
    std::vector<bool> taken(shapes.size());
    if (prepared != nullptr) prepared->add(inner, taken);
    FarWings far(list_, shapes, inner, request.sum.spans(), std::move(taken));

    const double weak_error = weak_share * tolerance;
    add_pages(shapes, request.options.method == TRIFID_METHOD_DIRECT ? far.take_all() : far.take_near(),
              inner.with(request.progress.part(0, 0.9)), weak_error);
    if (far.is_empty()) return far.taken();
    const double level = request.sum.level(request.watch) / static_cast<double>(request.options.gas_count);
    request.watch.stage("digests");
    if (inner.effort == Effort::finer) inner.effort = Effort::usual;
    add_pages(shapes, far.take_more(digest_share * tolerance, level), inner.with(request.progress.part(0.9, 1)),
              weak_error);
    if (const std::shared_ptr<const LineList> wings = far.stand_ins()) {
        request.watch.upload();
        inner.options.method = TRIFID_METHOD_TREE;
        LooseLines(workspace_.device, wings).add(workspace_, inner.with(request.progress.part(1, 1)));
    }
    return far.taken();
}

std::vector<bool> PackedPages::pages_read(const SumRequest &request)
{
    const std::vector<Shapes> shapes = shapes_of(list_, request.gas());
    FarWings far(list_, shapes, request, request.sum.spans(), std::vector<bool>(shapes.size()));
    far.take_near();
    return far.is_empty() ? far.taken() : add(request, nullptr);
}

double PackedPages::narrowest_hwhm(const SumRequest &request)
{
    SumRequest usual = request; // whatever the method and the cut
    std::tie(usual.options.method, usual.options.wing_cut, usual.options.sampling) =
        std::tuple(TRIFID_METHOD_AUTO, HUGE_VAL, TRIFID_SAMPLING_POINT);
    const Span ends = {0, request.grid.count};
    const std::vector<Shapes> shapes = shapes_of(list_, request.gas());
    const std::vector<PageRange> near =
        FarWings(list_, shapes, usual, {&ends, 1}, std::vector<bool>(shapes.size())).take_near();
    const std::vector<PageLattice> lattices =
        lattices_for(shapes, near, usual, usual.task(usual.allows_float32() ? Precision::float32 : Precision::float64));
    double narrowest = HUGE_VAL;
    for (const PageLattice &part : lattices)
        narrowest = std::min(narrowest, part.plan.narrowest_hwhm(request.options.low, request.options.high));
    each_unpacked(outside(near, lattices), usual, [&](LooseLines &loose, const SumRequest &part) {
        narrowest = std::min(narrowest, loose.narrowest_hwhm(workspace_, part));
    });
    return narrowest;
}

} // namespace trifid
