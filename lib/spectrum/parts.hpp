// Computes the spectrum of a list that is packed, or too long for the device, as a sum of parts.
#pragma once

#include "lines/loader.hpp"
#include "spectrum/workspace.hpp"

namespace trifid {

class Prepared;

class Parts {
public:
    Parts(Workspace &workspace, LoadedLines lines) : workspace_(workspace), lines_(std::move(lines)) {}

    /// `prepared`, unless it is null, is of this list and holds the gas. Returns which pages were not left to digests.
    std::vector<bool> compute(const Request &request, Prepared *prepared, const Planes &out);
    /// The same pages, with no spectrum unless one is needed to tell.
    std::vector<bool> pages_read(const Request &request);
    /// The least half-width that counts in the range; infinite if none does.
    double narrowest_hwhm(const Gas &gas, const SpectrumOptions &options, Stopwatch &watch);

private:
    using UseLines = std::function<void(ExactLines &, const Progress &)>;

    [[nodiscard]] const PackedList &packed() const { return *lines_.packed; }
    [[nodiscard]] std::vector<PageLattice> lattices_for(std::span<const Shapes> shapes,
                                                        std::span<const PageRange> pages, const Gas &gas,
                                                        const SpectrumOptions &options, const Task &task) const;
    void each_slice(Stopwatch &watch, const Progress &progress, const UseLines &use);
    void each_unpacked(std::span<const PageRange> pages, Stopwatch &watch, const Progress &progress,
                       const UseLines &use);
    template <class Types>
    std::vector<PageRange> add_lattices(std::span<const PageLattice> lattices, const Request &request,
                                        PartialSum &total);
    void add_pages(std::span<const Shapes> shapes, std::vector<PageRange> pages, const Request &request,
                   double weak_error, PartialSum &total);
    std::vector<bool> add_packed(const Request &request, double tolerance, Prepared *prepared, PartialSum &total);

    Workspace &workspace_;
    LoadedLines lines_;
};

/// What the methods may use of the tolerance. Throws if packing has rounded the lines too much for it.
double inner_tolerance(double tolerance, const Catalogue &catalogue, const Gas &gas);

} // namespace trifid
