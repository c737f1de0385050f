// A lattice on a device: the moments of its cells, gathered from pages, and the tree over them.
#include "spectrum/sources/lattice.hpp"

#include <bit>
#include <cmath>

namespace trifid {
namespace {

constexpr tf_index most_binned_lines = 200; // in a cell and class; more fill the lanes of a cell's own vectors

DeviceArray<std::int32_t> mirrored(Device &device, const ByteView &view)
{
    return DeviceArray<std::int32_t>::mirror(
        device, {reinterpret_cast<const std::int32_t *>(view.bytes.data()), view.bytes.size() / sizeof(std::int32_t)});
}

template <class Types> typename Types::code_scale scaled(Scale scale, double factor, double offset = 0)
{
    using Real = typename Types::real;
    return {static_cast<Real>(scale.base * factor + offset), static_cast<Real>(scale.step * factor)};
}

} // namespace

DeviceWords::DeviceWords(Device &device, const PackedList &list, PageRange range, bool with_partners)
    : host(list.store->words(range, list.gas)), lines(mirrored(device, host.lines)),
      widths(mirrored(device, host.widths)), partners(device)
{
    std::vector<std::int32_t> all;
    all.reserve(with_partners ? list.partners.size() * host.widths.bytes.size() / sizeof(std::int32_t) : 0);
    for (std::size_t k = 0; with_partners && k < list.partners.size(); k++) {
        const PageWords own = list.store->words(range, list.partners[k]);
        const auto *words = reinterpret_cast<const std::int32_t *>(own.widths.bytes.data());
        all.insert(all.end(), words, words + page_columns * list.store->lines_in(range));
    }
    partners.upload(all);
}

tf_index binned_group_cells(tf_index cells, const DeviceInfo &device)
{
    constexpr tf_index stage = Float64::STAGE_BINS, most_stages = 64;
    return stage * std::clamp<tf_index>(cells / stage / (32L * device.compute_units), 1, most_stages);
}

double log_scale_for(std::span<const Page> pages, const Gas &gas)
{
    double greatest = no_intensity;
    for (const Page &page : pages)
        greatest = std::max(greatest, page.log_intensity.base + gas.energy_slope() * page.energy.base);
    return greatest > no_intensity / 2 ? std::round(log_strength_wanted - greatest) : 0;
}

template <class Types>
Lattice<Types>::Lattice(Device &device)
    : Tree(device), position_(device), planes_(device), gas_(device), partner_scales_(device), classes_(device),
      widths_(device), pages_(device)
{
}

template <class Types>
void Lattice<Types>::lay_out(const LatticePlan &plan, double log_scale, std::size_t planes, Stopwatch &watch)
{
    const auto real = [](double value) { return static_cast<Real>(value); };
    plan_ = plan;
    log_scale_ = log_scale;
    shape_ = {plan.cells, std::ssize(plan.classes), real(plan.origin), real(plan.cell)};
    const tf_index leaves = plan.cells / Types::LEAF_CELLS;
    layout_ = {leaves, static_cast<tf_index>(std::bit_ceil(static_cast<std::uint64_t>(leaves))), 0, 0,
               static_cast<tf_index>(planes)};
    std::vector<typename Types::cell_class> classes;
    classes.reserve(plan.classes.size());
    for (const Float64::cell_class &widths : plan.classes)
        classes.push_back({real(widths.lorentz_from), real(widths.lorentz_to), real(widths.doppler_from),
                           real(widths.doppler_to), real(widths.lorentz), real(widths.doppler), real(widths.shift_from),
                           real(widths.shift_to), real(widths.offset)});
    std::vector<typename Types::width_class> widths;
    if (device_.info().has_group_cache)
        for (const WidthClass &one : plan.width_classes()) widths.push_back(narrowed<Types>(one));
    watch.upload();
    classes_.upload(classes);
    if (!widths.empty()) widths_.upload(widths);
    if (leaves > guarded_leaves_) { // the plan keeps the tree from opening a leaf; if it did, the result would be NaN
        state_.upload(std::vector<Real>(static_cast<std::size_t>(leaves), NAN));
        position_.reserve(leaves);
        guarded_leaves_ = leaves;
    }
    watch.stage("allocate");
    planes_.reserve(plane_reals());
    nodes_.reserve(2 * layout_.leaves * layout_.planes);
}

template <class Types> void Lattice<Types>::clear(const PackedList &list, std::span<const Gas> gases, Stopwatch &watch)
{
    partners_ = std::ranges::any_of(gases, &Gas::has_partners) ? list.partners.size() : 0;
    watch.upload();
    gas_.upload(gases, 0, partners_, 0, list.store->slots);
    watch.stage("gather");
    device_.queue().fill_zero(planes_.memory(), 0, static_cast<std::size_t>(plane_reals()) * sizeof(Real));
}

template <class Types>
typename Types::page_state Lattice<Types>::state_of(const Page &page, const PageWidths &widths, const Gas &gas) const
{
    const double cell = plan_.cell, place = (page.low() + plan_.shift - plan_.origin) / cell + 0.5;
    // Cells are found in fixed point, with as many bits as fit, so that exactly one claims each line.
    const double codes_per_cell = std::min(cell / page.position.step, 0x1p50);
    typename Types::page_state state{};
    state.unit = static_cast<tf_index>(0x1p61 / (page.last_code + 2 * codes_per_cell + 2));
    state.per_cell = std::llround(static_cast<double>(state.unit) * codes_per_cell);
    state.first_cell = static_cast<tf_index>(place);
    state.edge = -static_cast<tf_index>((place - std::floor(place)) * static_cast<double>(state.per_cell));
    state.last_cell = state.first_cell + (page.last_code * state.unit - state.edge) / state.per_cell;
    state.count = page.count;
    state.layers = page.layers;
    state.end_code = page.last_code + 1;

    state.cells_per_code = static_cast<Real>(1 / codes_per_cell);
    state.per_energy = static_cast<Real>(gas.energy_slope() * page.energy.step);
    state.log_strength = scaled<Types>(page.log_intensity, 1, log_scale_ + gas.energy_slope() * page.energy.base);
    state.energy = scaled<Types>(page.energy, 1);
    state.air_hwhm = scaled<Types>(widths.air_hwhm, 1 / cell);
    state.self_hwhm = scaled<Types>(widths.self_hwhm, 1 / cell);
    state.air_exponent = scaled<Types>(widths.air_exponent, 1);
    state.self_exponent = scaled<Types>(widths.self_exponent, 1);
    state.shift = scaled<Types>(widths.shift, 1 / cell);
    return state;
}

template <class Types>
void Lattice<Types>::gather(const PackedList &list, PageRange range, const DeviceWords &words, const Gas &gas,
                            Stopwatch &watch)
{
    const std::span pages = std::span(list.pages()).subspan(range.first, range.size());
    std::vector<typename Types::code_scale> partner_scales;
    watch.stage("plan");
    std::vector<typename Types::page_state> gathered, binned;
    tf_index first_word = 0;
    for (std::size_t k = 0; k < pages.size(); k++) {
        auto state = state_of(pages[k], list.widths()[range.first + k], gas);
        state.first_word = first_word;
        state.number = static_cast<tf_index>(k);
        state.species = static_cast<int>(list.store->slots.size());
        for (const std::size_t partner : std::span(list.partners).first(partners_)) {
            const PageWidths &own = list.store->gases[partner].pages[range.first + k];
            partner_scales.insert(partner_scales.end(),
                                  {scaled<Types>(own.air_hwhm, 1 / plan_.cell), scaled<Types>(own.air_exponent, 1),
                                   scaled<Types>(own.shift, 1 / plan_.cell)});
        }
        first_word += static_cast<tf_index>(page_columns) * state.count;
        const bool suits_bins = state.layers == 1 &&
                                state.count < most_binned_lines * shape_.classes * (state.last_cell - state.first_cell);
        (suits_bins && plan_.may_bin && device_.info().has_group_cache ? binned : gathered).push_back(state);
    }
    watch.upload();
    partner_scales_.upload(partner_scales);
    if (!gathered.empty()) add_pages(gathered, false, first_word, words, watch);
    if (!binned.empty()) add_pages(binned, true, first_word, words, watch);
}

template <class Types>
void Lattice<Types>::add_pages(std::span<typename Types::page_state> pages, bool in_bins, tf_index partner_stride,
                               const DeviceWords &words, Stopwatch &watch)
{
    tf_index first_cell = shape_.cells, last_cell = 0;
    for (auto &page : pages) page.cells_to = last_cell = std::max(last_cell, page.last_cell);
    for (auto page = pages.rbegin(); page != pages.rend(); ++page)
        page->cells_from = first_cell = std::min(first_cell, page->first_cell);
    if (in_bins) first_cell -= first_cell % Types::STAGE_BINS;
    const tf_index end_cell = std::min(last_cell + 1, shape_.cells);
    const DeviceInfo &info = device_.info();
    const tf_index group_cells =
        in_bins ? binned_group_cells(end_cell - first_cell, info)
        : info.group_threads == 1
            ? std::clamp<tf_index>((end_cell - first_cell) / (16L * info.compute_units), 4, Types::GATHER_SLOTS)
            : int{Types::GATHER_SLOTS} / Types::CELL_STRANDS;
    const typename Types::gather_rule rule = {first_cell,
                                              end_cell,
                                              partner_stride,
                                              layout_.planes,
                                              static_cast<int>(group_cells),
                                              static_cast<int>(pages.size()),
                                              static_cast<Real>(1 / plan_.cell),
                                              static_cast<Real>(plan_.shift / plan_.cell),
                                              static_cast<Real>(plan_.shift),
                                              static_cast<Real>(plan_.faint_price),
                                              static_cast<Real>(plan_.weak_price),
                                              static_cast<Real>(plan_.middle_price)};
    watch.upload();
    pages_.upload(pages);
    watch.stage("gather");
    device_.template launch<Real>(
        in_bins ? Kernel::lattice_bin_pages : Kernel::lattice_gather,
        {divide_up(end_cell - first_cell, group_cells), divide_up(shape_.classes, in_bins ? Types::BINNED_CLASSES : 1)},
        Types::GATHER_SLOTS, words.lines, words.widths, words.partners, partner_scales_, gas_.table, gas_.states,
        pages_, shape_, in_bins ? widths_.memory() : classes_.memory(), rule, planes_);
}

template <class Types> void Lattice<Types>::finish(Stopwatch &watch)
{
    watch.stage("tree merge");
    device_.template launch<Real>(
        Kernel::lattice_leaves, {divide_up(layout_.lines, Types::NODES_PER_GROUP), layout_.planes},
        Types::NODES_PER_GROUP, planes_, shape_, classes_, static_cast<Real>(plan_.leaf_radius()),
        static_cast<Real>(plan_.leaf_spread()), layout_.leaves, nodes_);
    merge_tree<Types>(this->device_, this->layout_, this->nodes_, watch);
}

template class Lattice<Float32>;
template class Lattice<Float64>;

} // namespace trifid
