// Convolves a frame that is on a device, box by box: extend, sum, reweigh.
#pragma once

#include "convolve/planner.hpp"
#include "runtime/timing.hpp"

namespace trifid {

/// One axis of a frame.
struct FrameAxis {
    std::int64_t channels, length;
    /// For each position that windows reach before a channel and then after it: the index, from the channel's start,
    /// of the source pixel that stands there, or -1.
    std::vector<std::int64_t> beyond;
    std::int64_t stored; ///< the source's length, which is more than channels * length if it ends with a margin
};

/// The whole of the problem's axis.
FrameAxis whole_axis(const ConvolveProblem &problem, std::size_t axis);

struct Frame {
    std::array<FrameAxis, 3> axes;
    const Memory &source;
    const Memory *mask; ///< bytes, laid out like the source; or null
    Memory &out;        ///< dense, and apart from the source
};

/// The caller holds the device's lock throughout its life's calls, and keeps the problem alive.
class Engine : public Resource {
public:
    [[nodiscard]] virtual const Strategy &strategy() const = 0;
    virtual void run(const Frame &frame, const Progress &progress, Stopwatch &watch) = 0;
};

std::unique_ptr<Engine> make_engine(Device &device, const ConvolveProblem &problem);

} // namespace trifid
