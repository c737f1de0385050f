// The source for lines that have Hartmann-Tran profiles, that mix, or whose own parameters a fit varies.
#pragma once

#include "spectrum/profiles.hpp"
#include "spectrum/sources/loose_lines.hpp"

namespace trifid {

/// A split's other lines, with the values that a fit has given them.
struct VariedLines {
    std::shared_ptr<const ProfileSplit> split;
    std::vector<double> values = {}; ///< for each variable, or none
};

/// Their strengths and Doppler widths are those of loose lines.
template <class Types> class ProfileState {
public:
    using Real = typename Types::real;

    ProfileState(Device &device, const DeviceLines &lines, const VariedLines &varied);

    /// False, having added nothing, if this precision cannot keep the tolerance.
    bool add(Workspace &workspace, const SumRequest &request);
    double narrowest_hwhm(Workspace &workspace, const SumRequest &request, double low, double high);

private:
    void upload_terms(double kelvin);
    void evaluate(Workspace &workspace, const SumRequest &request);
    [[nodiscard]] bool suits_floats(const Gas &gas) const;

    Device &device_;
    const VariedLines &varied_;
    LineState<Types> voigt_;
    DeviceArray<Real> terms_, parts_;
    DeviceArray<Float64::term_slope> slopes_;
    DeviceArray<typename Types::block_summary> summaries_;
    DeviceArray<typename Types::tree_node> nodes_;
    std::optional<std::pair<std::size_t, std::vector<double>>> uploaded_; ///< the range of temperatures, and the values
    std::vector<bool> is_mild_; ///< for each gas, whether its terms suit floats
    bool is_in_place_ = true;   ///< whether no line has moved too far for floats
    BlockBounds bounds_;
};

class ProfileLines {
public:
    ProfileLines(Workspace &workspace, std::shared_ptr<const ProfileSplit> split)
        : workspace_(workspace), varied_{std::move(split)}
    {
    }

    /// One for each of the split's variables, as its column has it, or none for the list's own.
    void set_values(std::span<const double> values) { varied_.values.assign(values.begin(), values.end()); }
    void add(const SumRequest &request);
    /// As for loose lines.
    double narrowest_hwhm(const SumRequest &request);

private:
    template <class Types> ProfileState<Types> &state(Stopwatch &watch);

    Workspace &workspace_;
    VariedLines varied_;
    std::shared_ptr<const DeviceLines> lines_;
    PerPrecision<ProfileState> states_;
};

} // namespace trifid
