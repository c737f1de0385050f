// One list's lines on a device. It chooses the source that serves each request: loose lines, crowded columns, packed
// pages or a prepared list.
#pragma once

#include "spectrum/sources/crowded_columns.hpp"
#include "spectrum/sources/preparations.hpp"

namespace trifid {

class LineSources {
public:
    /// The options' range is in cm-1.
    LineSources(Workspace &workspace, Absorber absorber, const SpectrumOptions &options);

    void add(const SumRequest &request);
    /// As for loose lines.
    double narrowest_hwhm(const SumRequest &request);
    [[nodiscard]] Preparations &preparations() { return preparations_; }

private:
    /// All at once if they fit the device, and else a slice at a time.
    void each_loose(const SumRequest &request, const UseLines &use);

    Workspace &workspace_;
    Absorber absorber_;
    Streamer streamer_;
    std::optional<LooseLines> whole_;
    std::optional<CrowdedColumns> crowded_; ///< of the same lines
    Preparations preparations_;
};

} // namespace trifid
