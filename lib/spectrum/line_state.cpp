// The lines on a device, and their strengths, widths and tree at one temperature and pressure.
#include "spectrum/line_state.hpp"

#include <bit>
#include <cmath>

#include "lines/physics.hpp"

namespace trifid {
namespace {

constexpr std::size_t smallest_block = 16;   // one vector
constexpr std::size_t blocks_wanted = 16384; // small blocks speed up the tree's walk, and many slow down the planner

// The strongest line is scaled to within `log_strength_range` of this power of two. A float can then hold a peak
// 1e10 times higher, and lines 1e40 times weaker.
constexpr double log_strength_wanted = 40, log_strength_range = 25;

template <class Types> typename Types::line_layout lay_out(std::size_t lines)
{
    const std::size_t block = std::clamp(std::bit_ceil(lines / blocks_wanted), smallest_block, LineList::largest_block);
    const std::size_t blocks = (lines + block - 1) / block;
    const auto padded = static_cast<tf_index>(blocks) * static_cast<tf_index>(block);
    return {padded, static_cast<tf_index>(std::bit_ceil(blocks)), padded + TF_PADDING, std::countr_zero(block)};
}

} // namespace

DeviceLines::DeviceLines(Device &device, std::shared_ptr<const LineList> from)
    : list(std::move(from)), species(DeviceArray<Species>::mirror(device, list->species()))
{
    for (int field = 0; field < line_fields; field++)
        columns.push_back(DeviceArray<float>::mirror(device, list->column(static_cast<LineField>(field))));
}

template <class Types>
LineState<Types>::LineState(Device &device, const DeviceLines &lines)
    : device_(device), lines_(lines), layout_(lay_out<Types>(lines.list->size())), state_(device),
      species_scale_(device), species_doppler_(device), summaries_(device), nodes_(device)
{
    outline_.positions = list().positions();
    outline_.block_bits = static_cast<int>(layout_.block_bits);
    outline_.blocks.resize(static_cast<std::size_t>(layout_.lines >> layout_.block_bits));
    state_.reserve(layout_.stride * Types::STATE_PLANES);
    summaries_.reserve(std::ssize(outline_.blocks));
    nodes_.reserve(2 * layout_.leaves);
}

template <class Types> void LineState<Types>::upload_species(const Conditions &conditions, const Partitions &partitions)
{
    std::vector<Real> scale(most_species), doppler(most_species);
    outline_.doppler_min = HUGE_VAL;
    outline_.doppler_max = 0;
    for (const auto &[species, table] : partitions) {
        const std::string name = species_name(list().facts_of(species));
        scale[species] = static_cast<Real>(log_scale_ + std::log2(table->at(physics::reference_temperature, name) /
                                                                  table->at(conditions.temperature, name)));
        const double mass = list().facts_of(species).molar_mass_g * 1e-3 / physics::avogadro;
        const double speed = std::sqrt(physics::boltzmann * conditions.temperature / mass) / physics::light;
        doppler[species] = static_cast<Real>(speed);
        outline_.doppler_min = std::min(outline_.doppler_min, speed);
        outline_.doppler_max = std::max(outline_.doppler_max, speed);
    }
    species_scale_.upload(scale);
    species_doppler_.upload(doppler);
}

template <class Types>
void LineState<Types>::run_kernel(const Conditions &conditions, const Partitions &partitions, Stopwatch &watch)
{
    watch.upload();
    upload_species(conditions, partitions);

    watch.stage("line state");
    const auto real = [](double value) { return static_cast<Real>(value); };
    const typename Types::gas_state gas = {real(physics::c2 / conditions.temperature),
                                           real(std::log2(physics::reference_temperature / conditions.temperature)),
                                           real(conditions.pressure),
                                           real(conditions.pressure * (1 - conditions.mole_fraction)),
                                           real(conditions.pressure * conditions.mole_fraction)};
    const std::vector<DeviceArray<float>> &column = lines_.columns;
    device_.launch<Real>(Kernel::line_state, {divide_up(layout_.lines, Types::LINES_PER_GROUP)}, Types::LINES_PER_GROUP,
                         column[position_field], column[position_low_field], column[log_intensity_field],
                         column[log_intensity_low_field], column[energy_field], column[energy_low_field],
                         column[shift_field], column[shift_low_field], column[air_hwhm_field], column[self_hwhm_field],
                         column[air_exponent_field], column[self_exponent_field], lines_.species, species_scale_,
                         species_doppler_, gas, layout_, state_, summaries_, nodes_);

    watch.download();
    std::vector<typename Types::block_summary> blocks(outline_.blocks.size());
    summaries_.download(blocks);
    watch.stage("plan");
    std::ranges::transform(blocks, outline_.blocks.begin(), [](const auto &block) {
        return BlockSummary{block.strength,    block.log_strength, block.lorentz_min,
                            block.lorentz_max, block.offset_min,   block.offset_max};
    });
    outline_.whole = merged(outline_.blocks);
}

template <class Types>
const LineOutline &LineState<Types>::evaluate(const Conditions &conditions, const Partitions &partitions,
                                              Stopwatch &watch)
{
    // The first guess depends on the list alone, so that a result never depends on the runs before it.
    const double greatest = list().tally().greatest_log_intensity;
    const bool has_intensity = greatest > LineList::no_intensity / 2;
    log_scale_ = has_intensity ? std::round(log_strength_wanted - greatest) : 0;
    run_kernel(conditions, partitions, watch);
    const double excess = outline_.whole.log_strength - log_strength_wanted;
    if (has_intensity && std::abs(excess) > log_strength_range) {
        log_scale_ -= std::round(excess);
        run_kernel(conditions, partitions, watch);
    }
    return outline_;
}

template <class Types> void LineState<Types>::merge_tree(Stopwatch &watch)
{
    watch.stage("tree merge");
    tf_index children = std::ssize(outline_.blocks);
    for (tf_index first = layout_.leaves / 2; first > 0; first /= 2) {
        const tf_index parents = divide_up(children, 2);
        device_.launch<Real>(Kernel::tree_merge, {divide_up(parents, Types::NODES_PER_GROUP)}, Types::NODES_PER_GROUP,
                             nodes_, first, children);
        children = parents;
    }
}

template class LineState<Float32>;
template class LineState<Float64>;

} // namespace trifid
