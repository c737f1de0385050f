// What a plan keeps on its device for every part of every spectrum.
#pragma once

#include "spectrum/lattice.hpp"
#include "spectrum/pipeline.hpp"
#include "spectrum/streamer.hpp"

namespace trifid {

/// Shares of the tolerance that a list in parts gives up, before the methods share the rest. The weak lines'
/// is spent on fewer moments or on merging, but never on both for one line.
constexpr double digest_share = 0.05, weak_share = 0.25, most_rounding_share = 0.3;

class Workspace {
public:
    Workspace(Device &on, double limit_bytes) : device(on), streamer(on, limit_bytes) {}

    template <class Types> Pipeline<Types> &pipeline() { return pipelines_.get<Types>(device); }
    template <class Types> Lattice<Types> &lattice() { return lattices_.get<Types>(device); }

    void add(ExactLines &lines, const Request &request, PartialSum &total)
    {
        in_some_precision(device, request, [&]<class Types>(Types) {
            return pipeline<Types>().add(lines.states.get<Types>(device, *lines.lines), request, total);
        });
    }

    /// For a lattice whose planes are full. False if this precision cannot keep the tolerance.
    template <class Types> bool add(const LatticePlan &plan, const Request &request, PartialSum &total)
    {
        const Shapes &shapes = plan.shapes;
        const Task task = request.task(precision_of<typename Types::real>);
        if (task.budget.precision == Precision::float32 &&
            !floats_can_place(task, shapes.drift_from(0), shapes.lorentz_min + shapes.gauss_min()))
            return false;
        lattice<Types>().finish(request.watch);
        total.note_hwhm(plan.narrowest_hwhm(request.grid.start, request.grid.last()));
        return pipeline<Types>().add(lattice<Types>(), plan.schedule(task), request, total);
    }

    /// The least half-width that counts in a range; infinite if none does.
    double narrowest_hwhm(ExactLines &lines, const Gas &gas, const SpectrumOptions &options, Stopwatch &watch)
    {
        const LineOutline &outline = options.tolerance < tightest_float_tolerance && device.info().has_float64
                                         ? lines.states.get<Float64>(device, *lines.lines).evaluate(gas, watch)
                                         : lines.states.get<Float32>(device, *lines.lines).evaluate(gas, watch);
        return outline.narrowest_hwhm(options.low, options.high, options.resolves_faint_lines);
    }

    Device &device;
    Streamer streamer;

private:
    PerPrecision<Pipeline> pipelines_;
    PerPrecision<Lattice> lattices_;
};

} // namespace trifid
