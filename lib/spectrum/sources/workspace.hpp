// What an engine keeps on its device for all its sources of lines.
#pragma once

#include "spectrum/methods/line_sum.hpp"
#include "spectrum/sources/lattice.hpp"

namespace trifid {

/// Whether the task's precision can place the lattice's lines.
/// `cells` is how far from a line the place that it is measured from may be.
inline bool can_place(const LatticePlan &plan, const Task &task, double cells = 0)
{
    return task.budget.precision == Precision::float64 ||
           floats_can_place(task, plan.shapes.drift_from(0) + cells * plan.cell,
                            plan.shapes.lorentz_min + plan.shapes.gauss_min());
}

class Workspace {
public:
    explicit Workspace(Device &on) : device(on) {}

    template <class Types> LineSum<Types> &sum() { return sums_.get<Types>(device); }
    template <class Types> Lattice<Types> &lattice() { return lattices_.get<Types>(device); }

    /// Adds the lattice, once its planes are full.
    template <class Types> void add_lattice(const LatticePlan &plan, const SumRequest &request)
    {
        lattice<Types>().finish(request.watch);
        request.sum.narrowest_hwhm =
            std::min(request.sum.narrowest_hwhm, plan.narrowest_hwhm(request.grid.start, request.grid.last()));
        sum<Types>().add(lattice<Types>(),
                         tile_spans(request.task(precision_of<typename Types::real>), request.sum.spans(),
                                    [&](const Task &part) { return plan.tiling(part); }),
                         request);
    }

    Device &device;
    std::size_t run = 0; ///< within one, lines keep their state for as long as the gas is the same

private:
    PerPrecision<LineSum> sums_;
    PerPrecision<Lattice> lattices_;
};

} // namespace trifid
