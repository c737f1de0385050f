// The lines on a device, and their strengths, widths and tree at one temperature and pressure.
#include "spectrum/line_state.hpp"

#include <bit>
#include <cmath>

namespace trifid {
namespace {

constexpr std::size_t smallest_block = 16;   // one vector
constexpr std::size_t blocks_wanted = 16384; // small blocks speed up the tree's walk, and many slow down the planner
constexpr double log_strength_range = 25;    // how far the strongest line may be from log_strength_wanted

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
    : Tree(device), lines_(lines), species_scale_(device), species_doppler_(device), summaries_(device)
{
    layout_ = lay_out<Types>(list().size());
    outline_.positions = list().positions();
    outline_.block_bits = static_cast<int>(layout_.block_bits);
    outline_.blocks.resize(static_cast<std::size_t>(layout_.lines >> layout_.block_bits));
    state_.reserve(layout_.stride * Types::STATE_PLANES);
    summaries_.reserve(std::ssize(outline_.blocks));
    nodes_.reserve(2 * layout_.leaves);
}

template <class Types> void LineState<Types>::run_kernel(const Gas &gas, Stopwatch &watch)
{
    const auto real = [](double value) { return static_cast<Real>(value); };
    watch.upload();
    std::vector<Real> table(most_species);
    std::ranges::transform(gas.log_population, table.begin(), [&](double value) { return real(log_scale_ + value); });
    species_scale_.upload(table);
    std::ranges::transform(gas.doppler, table.begin(), real);
    species_doppler_.upload(table);
    outline_.doppler_min = gas.doppler_min;
    outline_.doppler_max = gas.doppler_max;

    watch.stage("line state");
    const typename Types::gas_state state = {real(gas.boltzmann), real(gas.log_temperature), real(gas.pressure),
                                             real(gas.air_pressure), real(gas.self_pressure)};
    const std::vector<DeviceArray<float>> &column = lines_.columns;
    device_.template launch<Real>(Kernel::line_state, {divide_up(layout_.lines, Types::LINES_PER_GROUP)}, Types::LINES_PER_GROUP,
                         column[position_field], column[position_low_field], column[log_intensity_field],
                         column[log_intensity_low_field], column[energy_field], column[energy_low_field],
                         column[shift_field], column[shift_low_field], column[air_hwhm_field], column[self_hwhm_field],
                         column[air_exponent_field], column[self_exponent_field], lines_.species, species_scale_,
                         species_doppler_, state, layout_, state_, summaries_, nodes_);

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

template <class Types> const LineOutline &LineState<Types>::evaluate(const Gas &gas, Stopwatch &watch)
{
    // The first guess depends on the list alone, so that a result never depends on the runs before it.
    const double greatest = list().greatest_log_intensity();
    const bool has_intensity = greatest > no_intensity / 2;
    log_scale_ = has_intensity ? std::round(log_strength_wanted - greatest) : 0;
    run_kernel(gas, watch);
    const double excess = outline_.whole.log_strength - log_strength_wanted;
    if (has_intensity && std::abs(excess) > log_strength_range) {
        log_scale_ -= std::round(excess);
        run_kernel(gas, watch);
    }
    return outline_;
}

/// About as many as lie within a patch and a few of the widest line's widths.
template <class Types> double LineState<Types>::near_share(double step) const
{
    const double near = 8 * outline_.whole.lorentz_max + 32 * step;
    return near / (near + outline_.positions.back() - outline_.positions.front());
}

template <class Types>
void LineState<Types>::spread(const DeviceArray<typename Types::matrix_tile> &tiles,
                              const DeviceArray<typename Types::width_class> &classes, tf_index count,
                              DeviceArray<Real> &planes) const
{
    device_.template launch<Real>(Kernel::matrix_spread, {Types::TILE_CELLS / Types::CELLS_PER_GROUP, count},
                         Types::CELLS_PER_GROUP, position(), state_, layout_, tiles, classes, planes);
}

template class LineState<Float32>;
template class LineState<Float64>;

} // namespace trifid
