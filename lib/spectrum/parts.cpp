// Computes the spectrum of a list that is packed, or too long for the device, as a sum of parts.
#include "spectrum/parts.hpp"

#include "runtime/parallel.hpp"
#include "runtime/text.hpp"
#include "spectrum/far_pages.hpp"
#include "spectrum/prepared.hpp"

namespace trifid {
namespace {

enum PieceKind : std::size_t { slice_piece, unpacked_piece, words_piece };

constexpr std::size_t pages_per_decode = 8, most_spans_redone = 8;
constexpr double least_lattice_bytes = 4e6;

/// Cuts pages into groups of at most `most_lines`, or of one page.
std::vector<std::vector<PageRange>> in_groups(const PageStore &store, std::span<const PageRange> pages,
                                              double most_lines)
{
    std::vector<std::vector<PageRange>> groups;
    double lines = HUGE_VAL;
    for (const PageRange &range : pages)
        for (std::size_t page = range.first; page < range.end; page++) {
            lines += store.pages[page].count;
            if (lines > most_lines) {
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

/// Lattices and digests hold one broadener's uncut profiles.
bool is_plain(const Request &request)
{
    return std::isinf(request.options.wing_cut) && !request.gas.has_partners() &&
           std::ranges::none_of(request.sloped, &Gas::has_partners);
}

/// The pages whose lines a cut may leave on the grid.
std::vector<PageRange> within_cut(const PackedList &list, const Request &request)
{
    const PageRange all = list.all();
    return runs_where({&all, 1}, [&](std::size_t page) {
        float shift = 0;
        for (const PageStore::Gas &gas : list.store->gases)
            shift = std::max({shift, -gas.pages[page].bounds.shift.least, gas.pages[page].bounds.shift.greatest});
        const double reach = request.options.wing_cut + request.grid.step + 2 * request.gas.pressure * shift;
        return list.pages()[page].high() + reach >= request.grid.start &&
               list.pages()[page].low() - reach <= request.grid.last();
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

void Parts::each_slice(Stopwatch &watch, const Progress &progress, const UseLines &use)
{
    const LineList &list = *lines_.list;
    const auto each =
        std::max(static_cast<std::size_t>(workspace_.streamer.piece_bytes() / ExactLines::bytes_per_line), layer_lines);
    const std::size_t slices = (list.size() + each - 1) / each;
    std::vector<Streamer::Piece> pieces;
    for (std::size_t k = 0; k < slices; k++) {
        const std::size_t first = k * each, end = std::min(first + each, list.size());
        pieces.push_back(
            {{slice_piece, first, end},
             static_cast<double>(end - first) * ExactLines::bytes_per_line,
             [=, &list](Device &device) { return std::make_shared<ExactLines>(device, list.slice(first, end)); },
             [&, k](void *lines) { use(*static_cast<ExactLines *>(lines), progress.share(k, slices)); }});
    }
    workspace_.streamer.run(pieces, watch);
}

void Parts::each_unpacked(std::span<const PageRange> pages, Stopwatch &watch, const Progress &progress,
                          const UseLines &use)
{
    const auto groups =
        in_groups(*packed().store, pages, workspace_.streamer.piece_bytes() / ExactLines::bytes_per_line);
    std::vector<Streamer::Piece> pieces;
    for (std::size_t k = 0; k < groups.size(); k++) {
        Streamer::Key key = {unpacked_piece};
        for (const PageRange &range : groups[k]) key.insert(key.end(), {range.first, range.end});
        pieces.push_back(
            {key, lines_in(*packed().store, groups[k]) * ExactLines::bytes_per_line,
             [&, k](Device &device) { return std::make_shared<ExactLines>(device, unpack(packed(), groups[k])); },
             [&, k](void *lines) { use(*static_cast<ExactLines *>(lines), progress.share(k, groups.size())); }});
    }
    workspace_.streamer.run(pieces, watch);
}

std::vector<PageLattice> Parts::lattices_for(std::span<const Shapes> shapes, std::span<const PageRange> pages,
                                             const Gas &gas, const SpectrumOptions &options, const Task &task) const
{
    if (options.method == TRIFID_METHOD_TREE || options.method == TRIFID_METHOD_DIRECT ||
        std::abs(gas.log_temperature) > most_log_temperature || !workspace_.device.queue().fft_absence().empty())
        return {};
    const double cell_bytes = task.budget.precision == Precision::float32 ? Float32::MOMENT_PLANES * sizeof(float)
                                                                          : Float64::MOMENT_PLANES * sizeof(double);
    return plan_lattices(packed(), shapes, pages, task,
                         std::max(workspace_.streamer.piece_bytes(), least_lattice_bytes) / cell_bytes);
}

/// Returns the pages of those that this precision cannot serve.
template <class Types>
std::vector<PageRange> Parts::add_lattices(std::span<const PageLattice> lattices, const Request &request,
                                           PartialSum &total)
{
    const PageStore &store = *packed().store;
    const bool is_shared = store.lines.is_in_memory() && workspace_.device.info().is_host;
    std::vector<PageRange> failed;
    std::vector<Streamer::Piece> pieces;
    const auto use = [&](const PageLattice &part, PageRange range, const DeviceWords &words, const Progress &progress) {
        Lattice<Types> &lattice = workspace_.lattice<Types>();
        const std::span pages = packed().pages();
        if (range.first == part.pages.first) {
            const double log_scale = log_scale_for(pages.subspan(part.pages.first, part.pages.size()), request.gas);
            lattice.lay_out(part.plan, log_scale - std::round(request.gas.log_population[store.slots[0]]),
                            request.watch);
            lattice.clear(request.gas, store.slots, request.watch);
        }
        lattice.gather(pages.subspan(range.first, range.size()), std::span(packed().widths()).subspan(range.first),
                       words, request.gas, request.watch);
        progress.report(1);
        if (range.end == part.pages.end && !workspace_.add<Types>(part.plan, request.with(progress.part(1, 1)), total))
            failed.push_back(part.pages);
    };
    for (const PageLattice &part : lattices)
        for (const auto &group :
             in_groups(store, {&part.pages, 1}, workspace_.streamer.piece_bytes() / (2 * part_bytes))) {
            const PageRange range = group[0];
            pieces.push_back({{words_piece, range.first, range.end},
                              is_shared ? 0 : lines_in(store, group) * 2 * part_bytes,
                              [&, range](Device &device) {
                                  return std::make_shared<DeviceWords>(device, store.words(range, packed().gas));
                              },
                              [&, range, k = pieces.size()](void *words) {
                                  use(part, range, *static_cast<DeviceWords *>(words),
                                      request.progress.share(k, pieces.size()));
                              }});
        }
    workspace_.streamer.run(pieces, request.watch);
    return failed;
}

void Parts::add_pages(std::span<const Shapes> shapes, std::vector<PageRange> pages, const Request &request,
                      double weak_error, PartialSum &total)
{
    const double lines = lines_in(*packed().store, pages);
    Progress progress = request.progress;
    in_some_precision(workspace_.device, request, [&]<class Types>(Types) {
        request.watch.stage("plan");
        const Task task = request.task(precision_of<typename Types::real>);
        std::vector<PageLattice> lattices;
        if (is_plain(request) && request.sloped.empty())
            lattices = lattices_for(shapes, pages, request.gas, request.options, task);
        for (PageLattice &part : lattices) part.plan.set_prices(task.budget, weak_error);
        const std::vector<PageRange> sparse = outside(pages, lattices);
        const double share = lines_in(*packed().store, sparse) / std::max(lines, 1.0);
        each_unpacked(sparse, request.watch, progress.part(0, share), [&](ExactLines &exact, const Progress &part) {
            workspace_.add(exact, request.with(part), total);
        });
        pages = add_lattices<Types>(lattices, request.with(progress.part(share, 1)), total);
        progress = progress.part(1, 1);
        return pages.empty();
    });
}

/// `tolerance` is the caller's, and the request has the inner one.
std::vector<bool> Parts::add_packed(const Request &request, double tolerance, Prepared *prepared, PartialSum &total)
{
    request.watch.stage("plan");
    const std::vector<Shapes> shapes = shapes_of(packed(), request.gas);
    if (!is_plain(request)) {
        add_pages(shapes, within_cut(packed(), request), request, 0, total);
        return {};
    }
    std::vector<bool> taken(shapes.size());
    if (prepared != nullptr) prepared->add(request.with(request.progress.part(0, 0)), total, taken);
    const Task task = request.task(Precision::float64);
    FarPages far(packed(), shapes, request.gas, task, std::move(taken));
    add_pages(shapes, request.options.method == TRIFID_METHOD_DIRECT ? far.take_all() : far.take_near(),
              request.with(request.progress.part(0, 0.9)), weak_share * tolerance, total);
    if (far.is_empty()) return far.taken();
    request.watch.stage("digests");
    add_pages(shapes,
              far.take_more(digest_share * tolerance, total.judge(task.budget, request.options.greatest_peak).level),
              request.with(request.progress.part(0.9, 1)), weak_share * tolerance, total);
    if (const std::shared_ptr<const LineList> wings = far.stand_ins()) {
        request.watch.upload();
        ExactLines lines(workspace_.device, wings);
        Request by_tree = request.with(request.progress.part(1, 1));
        by_tree.options.method = TRIFID_METHOD_TREE;
        workspace_.add(lines, by_tree, total);
    }
    return far.taken();
}

std::vector<bool> Parts::compute(const Request &request, Prepared *prepared, const Planes &out)
{
    workspace_.streamer.begin_spectrum();
    PartialSum total(out);
    Request inner = request;
    std::vector<bool> read;
    if (lines_.list) {
        each_slice(request.watch, request.progress,
                   [&](ExactLines &lines, const Progress &part) { workspace_.add(lines, request.with(part), total); });
    } else {
        inner.options.tolerance = inner_tolerance(request.options.tolerance, lines_.catalogue(), request.gas);
        read = add_packed(inner, request.options.tolerance, prepared, total);
    }
    request.warn_of_step(total.narrowest_hwhm);
    request.watch.stage("check");
    std::vector<Span> doubtful =
        total.judge(inner.task(Precision::float64).budget, request.options.greatest_peak).doubtful;
    if (doubtful.size() > most_spans_redone)
        doubtful = {{doubtful.front().first, doubtful.back().first + doubtful.back().count - doubtful.front().first}};
    for (const Span &span : doubtful) { // the tree has no floors, so this goes no deeper
        Warnings already_given;
        Request again = {request.options,
                         request.gas,
                         request.grid.part(span.first, span.count),
                         request.watch,
                         request.progress.part(1, 1),
                         already_given,
                         request.sloped};
        again.options.method = TRIFID_METHOD_TREE;
        Planes part = out;
        for (std::span<double> &plane : part)
            plane = plane.subspan(static_cast<std::size_t>(span.first), static_cast<std::size_t>(span.count));
        compute(again, nullptr, part);
    }
    return read;
}

std::vector<bool> Parts::pages_read(const Request &request)
{
    const std::vector<Shapes> shapes = shapes_of(packed(), request.gas);
    FarPages far(packed(), shapes, request.gas, request.task(Precision::float64), std::vector<bool>(shapes.size()));
    far.take_near();
    if (far.is_empty()) return far.taken();
    std::vector<double> trial(static_cast<std::size_t>(request.grid.count));
    return compute(request, nullptr, {trial});
}

double Parts::narrowest_hwhm(const Gas &gas, const SpectrumOptions &options, Stopwatch &watch)
{
    double narrowest = HUGE_VAL;
    const UseLines look = [&](ExactLines &lines, const Progress &) {
        narrowest = std::min(narrowest, workspace_.narrowest_hwhm(lines, gas, options, watch));
    };
    if (lines_.list) {
        each_slice(watch, {}, look);
        return narrowest;
    }
    const Precision precision = options.tolerance < tightest_float_tolerance ? Precision::float64 : Precision::float32;
    const Grid ends = {options.low, options.high - options.low, 2};
    const Task task = {ends, 0, make_budget(options.tolerance, precision)};
    const std::vector<Shapes> shapes = shapes_of(packed(), gas);
    const std::vector<PageRange> near =
        FarPages(packed(), shapes, gas, task, std::vector<bool>(shapes.size())).take_near();
    SpectrumOptions by_any_method = options;
    by_any_method.method = TRIFID_METHOD_AUTO;
    const std::vector<PageLattice> lattices = lattices_for(shapes, near, gas, by_any_method, task);
    for (const PageLattice &part : lattices)
        narrowest = std::min(narrowest, part.plan.narrowest_hwhm(options.low, options.high));
    each_unpacked(outside(near, lattices), watch, {}, look);
    return narrowest;
}

} // namespace trifid
