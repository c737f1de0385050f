// A lattice on a device: the moments of its cells, gathered from pages, and the tree over them.
#include "spectrum/lattice.hpp"

#include <bit>
#include <cmath>

namespace trifid {
namespace {

DeviceArray<std::int32_t> mirrored(Device &device, const ByteView &view)
{
    return DeviceArray<std::int32_t>::mirror(
        device, {reinterpret_cast<const std::int32_t *>(view.bytes.data()), view.bytes.size() / sizeof(std::int32_t)});
}

} // namespace

DeviceWords::DeviceWords(Device &device, PageWords from)
    : host(std::move(from)), lines(mirrored(device, host.lines)), widths(mirrored(device, host.widths))
{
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
    : Tree(device), position_(device), planes_(device), slot_scale_(device), slot_doppler_(device), classes_(device),
      pages_(device)
{
}

template <class Types> void Lattice<Types>::lay_out(const LatticePlan &plan, double log_scale, Stopwatch &watch)
{
    const auto real = [](double value) { return static_cast<Real>(value); };
    plan_ = plan;
    log_scale_ = log_scale;
    shape_ = {plan.cells, std::ssize(plan.classes), real(plan.origin), real(plan.cell)};
    const tf_index leaves = plan.cells / Types::LEAF_CELLS;
    layout_ = {leaves, static_cast<tf_index>(std::bit_ceil(static_cast<std::uint64_t>(leaves))), 0, 0, 0};
    std::vector<typename Types::cell_class> classes;
    classes.reserve(plan.classes.size());
    for (const Float64::cell_class &widths : plan.classes)
        classes.push_back({real(widths.lorentz_from), real(widths.lorentz_to), real(widths.doppler_from),
                           real(widths.doppler_to), real(widths.lorentz), real(widths.doppler)});
    watch.upload();
    classes_.upload(classes);
    if (leaves > guarded_leaves_) { // the plan keeps the tree from opening a leaf; if it did, the result would be NaN
        state_.upload(std::vector<Real>(static_cast<std::size_t>(leaves), NAN));
        position_.reserve(leaves);
        guarded_leaves_ = leaves;
    }
    watch.stage("allocate");
    planes_.reserve(plane_reals());
    nodes_.reserve(2 * layout_.leaves);
}

template <class Types> void Lattice<Types>::clear(const Gas &gas, std::span<const Species> slots, Stopwatch &watch)
{
    std::vector<Real> scale(most_species), doppler(most_species);
    for (std::size_t slot = 0; slot < most_species; slot++) {
        const Species species = slots[slot < slots.size() ? slot : 0];
        scale[slot] = static_cast<Real>(gas.log_population[species]);
        doppler[slot] = static_cast<Real>(gas.doppler[species] * gas.doppler[species]);
    }
    slots_ = static_cast<int>(slots.size());
    watch.upload();
    slot_scale_.upload(scale);
    slot_doppler_.upload(doppler);
    watch.stage("gather");
    device_.queue().fill_zero(planes_.memory(), 0, static_cast<std::size_t>(plane_reals()) * sizeof(Real));
}

template <class Types>
typename Types::page_state Lattice<Types>::state_of(const Page &page, const PageWidths &widths, const Gas &gas) const
{
    const auto scaled = [](Scale scale, double factor, double offset = 0) {
        return typename Types::code_scale{static_cast<Real>(scale.base * factor + offset),
                                          static_cast<Real>(scale.step * factor)};
    };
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
    state.species = slots_;
    state.cells_per_code = static_cast<Real>(1 / codes_per_cell);
    state.per_energy = static_cast<Real>(gas.energy_slope() * page.energy.step);
    state.log_strength = scaled(page.log_intensity, 1, log_scale_ + gas.energy_slope() * page.energy.base);
    state.air_hwhm = scaled(widths.air_hwhm, gas.air_pressure / cell);
    state.self_hwhm = scaled(widths.self_hwhm, gas.self_pressure / cell);
    state.air_exponent = scaled(widths.air_exponent, gas.log_temperature);
    state.self_exponent = scaled(widths.self_exponent, gas.log_temperature);
    state.shift = scaled(widths.shift, gas.pressure / cell, -plan_.shift / cell);
    return state;
}

template <class Types>
void Lattice<Types>::gather(std::span<const Page> pages, std::span<const PageWidths> widths, const DeviceWords &words,
                            const Gas &gas, Stopwatch &watch)
{
    watch.stage("plan");
    std::vector<typename Types::page_state> states;
    states.reserve(pages.size());
    tf_index first_word = 0, first_cell = shape_.cells, last_cell = 0;
    for (std::size_t k = 0; k < pages.size(); k++) {
        auto &state = states.emplace_back(state_of(pages[k], widths[k], gas));
        state.first_word = first_word;
        first_word += static_cast<tf_index>(page_columns) * state.count;
        state.cells_to = last_cell = std::max(last_cell, state.last_cell);
    }
    for (auto state = states.rbegin(); state != states.rend(); ++state)
        state->cells_from = first_cell = std::min(first_cell, state->first_cell);
    const tf_index end_cell = std::min(last_cell + 1, shape_.cells);
    const DeviceInfo &info = device_.info();
    const tf_index group_cells =
        info.is_host
            ? std::clamp<tf_index>((end_cell - first_cell) / (16L * info.compute_units), 4, Types::GATHER_SLOTS)
            : int{Types::GATHER_SLOTS} / Types::CELL_STRANDS;
    const typename Types::gather_rule rule = {first_cell,
                                              end_cell,
                                              static_cast<int>(group_cells),
                                              static_cast<int>(pages.size()),
                                              static_cast<Real>(gas.boltzmann),
                                              static_cast<Real>(plan_.shift),
                                              static_cast<Real>(plan_.faint_price),
                                              static_cast<Real>(plan_.weak_price),
                                              static_cast<Real>(plan_.middle_price),
                                              0};
    watch.upload();
    pages_.upload(states);
    watch.stage("gather");
    device_.template launch<Real>(
        Kernel::lattice_gather, {divide_up(end_cell - first_cell, group_cells), shape_.classes}, Types::GATHER_SLOTS,
        words.lines, words.widths, pages_, slot_scale_, slot_doppler_, shape_, classes_, rule, planes_);
}

template <class Types> void Lattice<Types>::finish(Stopwatch &watch)
{
    watch.stage("tree merge");
    device_.template launch<Real>(Kernel::lattice_leaves, {divide_up(layout_.lines, Types::NODES_PER_GROUP)},
                                  Types::NODES_PER_GROUP, planes_, shape_, classes_,
                                  static_cast<Real>(plan_.leaf_radius()), layout_.leaves, nodes_);
    this->merge_tree(watch);
}

template <class Types>
void Lattice<Types>::spread(const DeviceArray<typename Types::matrix_tile> &tiles,
                            const DeviceArray<typename Types::width_class> &classes, tf_index count,
                            DeviceArray<Real> &planes) const
{
    device_.template launch<Real>(Kernel::lattice_spread, {Types::TILE_CELLS / Types::CELLS_PER_GROUP, count},
                                  Types::CELLS_PER_GROUP, planes_, shape_, classes_, tiles, classes, planes);
}

template class Lattice<Float32>;
template class Lattice<Float64>;

} // namespace trifid
