// The source for lines that have Hartmann-Tran profiles, that mix, or whose own parameters a fit varies.
#include "spectrum/sources/profile_lines.hpp"

namespace trifid {
namespace {

// Over a line's width, what floats can bear: narrowing cancels against it, and a shift is rounded beside it.
constexpr double most_narrowing = 10, most_speed_shift = 3, most_plain_shift = 30;
constexpr double most_move = 1e-5;    // over the wavenumber: thirty Doppler widths of a cold, heavy molecule
constexpr double notable_share = 0.2; // of the pressure, from which a gas's own terms decide
constexpr double profile_cost = 4;    // in Voigt profiles

} // namespace

template <class Types>
ProfileState<Types>::ProfileState(Device &device, const DeviceLines &lines, const VariedLines &varied)
    : device_(device), varied_(varied), voigt_(device, lines), terms_(device), parts_(device), slopes_(device),
      summaries_(device), nodes_(device)
{
    bounds_.cut(lines.list->positions(), static_cast<int>(voigt_.layout().block_bits));
    bounds_.blocks.resize(static_cast<std::size_t>(voigt_.layout().lines >> voigt_.layout().block_bits));
    summaries_.reserve(std::ssize(bounds_.blocks));
}

template <class Types> void ProfileState<Types>::upload_terms(double kelvin)
{
    const ProfileSplit &split = *varied_.split;
    if (uploaded_ && uploaded_->first == split.range_at(kelvin) && uploaded_->second == varied_.values) return;
    uploaded_.reset();
    const auto stride = static_cast<std::size_t>(voigt_.layout().stride);
    std::vector<Real> table(split.columns * stride);
    for (std::size_t line = 0; line < stride; line++) {
        const std::span<const double> terms = split.terms_of(std::min(line, split.others->size() - 1), kelvin);
        for (std::size_t column = 0; column < terms.size(); column++)
            table[column * stride + line] = static_cast<Real>(terms[column]);
    }
    for (std::size_t k = 0; k < varied_.values.size(); k++)
        if (const std::optional<std::size_t> line = split.line_of[k])
            for (const int column : split.columns_of(k, kelvin))
                table[column * stride + *line] = static_cast<Real>(varied_.values[k]);
    is_mild_.assign((split.columns - Types::FIRST_GAS_COLUMN) / collision_terms, true);
    is_in_place_ = true;
    for (std::size_t line = 0; line < split.others->size(); line++) {
        is_in_place_ = is_in_place_ && std::abs(table[line]) <= most_move * bounds_.positions[line];
        for (std::size_t gas = 0; gas < is_mild_.size(); gas++) {
            const auto size = [&](int term) {
                return std::abs(table[(Types::FIRST_GAS_COLUMN + gas * collision_terms + term) * stride + line]);
            };
            if (size(Types::NARROWING_TERM) / most_narrowing + size(Types::SPEED_SHIFT_TERM) / most_speed_shift +
                    size(Types::SHIFT_TERM) / most_plain_shift >
                size(Types::WIDTH_TERM))
                is_mild_[gas] = false;
        }
    }
    terms_.upload(table);
    uploaded_ = {split.range_at(kelvin), varied_.values};
}

template <class Types> bool ProfileState<Types>::suits_floats(const Gas &gas) const
{
    std::vector<double> pressures = {gas.air_pressure, gas.self_pressure};
    for (const Dual &partner : gas.partner_pressures) pressures.push_back(partner.value);
    const double notable = notable_share * std::ranges::max(pressures);
    for (std::size_t k = 0; k < pressures.size(); k++)
        if (pressures[k] > notable && !is_mild_[k]) return false;
    return is_in_place_;
}

template <class Types> void ProfileState<Types>::evaluate(Workspace &workspace, const SumRequest &request)
{
    const ProfileSplit &split = *varied_.split;
    voigt_.evaluate(request.gases, workspace.run, request.watch);
    const auto &layout = voigt_.layout();
    request.watch.upload();
    upload_terms(request.gas().temperature);
    std::vector<Float64::term_slope> slopes(request.gases.size(), {-1, -1, 0});
    for (std::size_t plane = 1; plane < slopes.size(); plane++)
        if (const int k = request.gases[plane].line_variable; k >= 0) {
            const std::vector<int> columns = split.columns_of(k, request.gas().temperature);
            slopes[plane] = {static_cast<tf_index>(split.line_of[k].value_or(0)), columns[0], 0};
            for (const int column : columns)
                slopes[plane].followers |= tf_index{1} << (column - columns[0]) / Float64::COLLISION_TERMS;
        }
    slopes_.upload(slopes);
    parts_.reserve(layout.stride * Types::PROFILE_PARTS * layout.planes);
    nodes_.reserve(2 * layout.leaves * layout.planes);
    const Budget budget = request.task(precision_of<Real>).budget;
    const typename Types::profile_rule rule = {static_cast<Real>(budget.opening), static_cast<Real>(budget.tolerance),
                                               static_cast<Real>(split.choice.mixes ? 1 : 0)};
    request.watch.stage("profile state");
    device_.launch<Real>(Kernel::profile_state,
                         {divide_up(std::ssize(bounds_.blocks), Types::PROFILE_BLOCKS), layout.planes},
                         Types::PROFILE_BLOCKS, voigt_.position(), voigt_.state(), terms_, voigt_.gas().table,
                         voigt_.gas().states, slopes_, layout, rule, parts_, summaries_, nodes_);
}

template <class Types>
double ProfileState<Types>::narrowest_hwhm(Workspace &workspace, const SumRequest &request, double low, double high)
{
    evaluate(workspace, request);
    request.watch.download();
    std::vector<typename Types::block_summary> blocks(bounds_.blocks.size());
    summaries_.download(blocks);
    request.watch.stage("plan");
    std::ranges::transform(blocks, bounds_.blocks.begin(), [](const auto &block) {
        return BlockSummary{block.strength, 0, block.lorentz_min, 0, 0, 0};
    });
    bounds_.whole = merged(bounds_.blocks);
    return bounds_.narrowest_hwhm(low, high, request.options.resolves_faint_lines);
}

template <class Types> bool ProfileState<Types>::add(Workspace &workspace, const SumRequest &request)
{
    if (request.options.warns_of_step)
        request.sum.narrowest_hwhm = std::min(
            request.sum.narrowest_hwhm, narrowest_hwhm(workspace, request, request.grid.start, request.grid.last()));
    else
        evaluate(workspace, request);
    if (precision_of<Real> == Precision::float32 && !(voigt_.can_represent(request) && suits_floats(request.gas())))
        return false;
    const auto &layout = voigt_.layout();
    device_.launch<Real>(Kernel::profile_leaves,
                         {divide_up(std::ssize(bounds_.blocks), Types::PROFILE_BLOCKS), layout.planes},
                         Types::PROFILE_BLOCKS, voigt_.position(), parts_, layout, nodes_);
    merge_tree<Types>(device_, layout, nodes_, request.watch);
    const Task task = request.task(precision_of<Real>);
    // A node's first moment gives its pedestal only if its lines do not mix.
    const bool is_direct =
        request.options.method == TRIFID_METHOD_DIRECT || (task.has_pedestal && varied_.split->choice.mixes);
    const auto rule = sum_rule_for<Types>(task, is_direct ? HUGE_VAL : task.budget.opening);
    const double near =
        profile_cost * static_cast<double>(layout.lines) * (is_direct ? 1 : voigt_.near_share(task.grid.step));
    request.watch.note_method(is_direct ? "direct" : "tree");
    workspace.sum<Types>().add(layout.planes, voigt_.log_scale(), near, request, [&](const auto &batch) {
        request.watch.stage("profile sum");
        device_.launch<Real>(Kernel::profile_sum, batch.groups, batch.items, voigt_.position(), parts_, nodes_, layout,
                             batch.grid.high, batch.grid.low, batch.spans, rule, batch.layout.stride, batch.values);
    });
    return true;
}

/// The first run uploads the lines, so that its report counts the transfer.
template <class Types> ProfileState<Types> &ProfileLines::state(Stopwatch &watch)
{
    Device &device = workspace_.device;
    const std::shared_ptr<const LineList> &list = varied_.split->others;
    watch.upload();
    if (!lines_)
        lines_ = device.resident<DeviceLines>(list.get(), [&] { return std::make_shared<DeviceLines>(device, list); });
    return states_.get<Types>(device, *lines_, varied_);
}

void ProfileLines::add(const SumRequest &request)
{
    in_some_precision(workspace_.device, request,
                      [&]<class Types>(Types) { return state<Types>(request.watch).add(workspace_, request); });
}

double ProfileLines::narrowest_hwhm(const SumRequest &request)
{
    const double low = request.options.low, high = request.options.high;
    return request.allows_float32() || !workspace_.device.info().has_float64
               ? state<Float32>(request.watch).narrowest_hwhm(workspace_, request, low, high)
               : state<Float64>(request.watch).narrowest_hwhm(workspace_, request, low, high);
}

} // namespace trifid
