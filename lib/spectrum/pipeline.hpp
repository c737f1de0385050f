// Computes one spectrum at one precision: evaluates the lines, runs the planned methods, and checks the result.
#pragma once

#include <functional>

#include "spectrum/line_state.hpp"
#include "spectrum/matrix_method.hpp"
#include "spectrum/partial_sum.hpp"

namespace trifid {

struct Request {
    [[nodiscard]] Task task(Precision precision) const;
    [[nodiscard]] Request with(const Progress &part) const
    {
        return {options, gas, grid, watch, part, warnings, sloped};
    }
    /// Of a step that is too coarse for lines of this half-width.
    void warn_of_step(double hwhm) const;

    SpectrumOptions options;
    const Gas &gas;
    Grid grid;
    Stopwatch &watch;
    Progress progress;
    Warnings &warnings;
    std::span<const Gas> sloped = {}; ///< the gas again for each derivative that is wanted, with its slopes
};

/// A spectrum, or one of its derivatives, where it was computed. Each value is to be multiplied by 2^log_factor.
struct DeviceValues {
    const Memory &memory;
    Precision precision;
    double log_factor;
};

/// Plane 0 is the spectrum, and its derivatives follow. None comes if the spectrum is zero.
using Deliver = std::function<void(std::size_t plane, const DeviceValues &)>;

/// Whether floats can place a profile of this width, at this offset from a position that they hold.
bool floats_can_place(const Task &task, double offset, double width);

/// Each call returns false, having changed nothing, if this precision cannot keep the tolerance.
template <class Types> class Pipeline {
public:
    using Real = typename Types::real;

    explicit Pipeline(Device &device) : device_(device), spans_(device), extents_(device) {}

    /// Writes the absorption coefficient of a whole list to `out`.
    bool run(LineState<Types> &lines, const Request &request, std::span<double> out);
    /// The same, with any derivatives, but they stay on the device.
    bool run(LineState<Types> &lines, const Request &request, const Deliver &deliver);
    /// These add that of a part of one. The second is for lines whose tree is built and whose tiles are planned.
    bool add(LineState<Types> &lines, const Request &request, PartialSum &total);
    bool add(const LineTree<Types> &lines, const Schedule &schedule, const Request &request, PartialSum &total);

private:
    using DeviceSpan = typename Types::index_span;

    struct Measured {
        [[nodiscard]] bool is_sound() const;

        std::vector<double> errors; ///< of each tile
        std::vector<Span> doubtful; ///< tiles whose error may be past the tolerance
        double peak = 0;
        bool is_finite = true;
    };

    struct Route {
        Schedule schedule;
        Kernel kernel = Kernel::tree_sum; ///< for the points outside its tiles
    };

    [[nodiscard]] static bool can_represent(const LineState<Types> &lines, const Request &request);
    Route choose_route(LineState<Types> &lines, const Request &request);
    void sum(const LineTree<Types> &lines, Kernel kernel, std::span<const Span> points, const Request &request,
             DeviceArray<Real> &out);
    std::vector<double> fill(const LineTree<Types> &lines, const Route &route, const Request &request,
                             DeviceArray<Real> &out);
    Measured measure(const LineTree<Types> &lines, const Schedule &schedule, std::vector<double> errors,
                     const Request &request);
    Measured compute(const LineTree<Types> &lines, const Route &route, const Request &request);
    bool compute_slopes(LineState<Types> &lines, const Route &route, const Request &request);
    void add_planes(const LineTree<Types> &lines, const Route &route, const Measured &measured, const Request &request,
                    PartialSum &total);
    void fetch(const LineTree<Types> &lines, const Request &request, std::span<double> out);

    Device &device_;
    std::unique_ptr<DeviceGrid<Types>> grid_;
    std::vector<DeviceArray<Real>> planes_; ///< the values on it, and then each derivative's
    std::optional<MatrixMethod<Types>> matrix_;
    DeviceArray<DeviceSpan> spans_;
    ExtentFinder<Types> extents_;
    std::vector<Real> part_;
};

/// Throws unless the device has it.
void require_float64(const Device &device, const Request &request);
[[noreturn]] void refuse_infinite(const Device &device, const Request &request);

/// Calls attempt(Float32{}) if the tolerance allows it, and attempt(Float64{}) unless that returned true.
template <class Attempt> void in_some_precision(const Device &device, const Request &request, Attempt attempt)
{
    if (request.options.tolerance >= tightest_float_tolerance && attempt(Float32{})) return;
    require_float64(device, request);
    if (!attempt(Float64{})) refuse_infinite(device, request);
}

} // namespace trifid
