// Resamples images onto another grid, by the exact overlap of their pixels.
#pragma once

#include "image/reduction/placement.hpp"
#include "image/reduction/task.hpp"

namespace trifid::reduction {

struct Grid {
    Cards cards;
    std::int64_t width, height;
    std::string label;
};

struct WarpOptions {
    std::optional<Grid> to;
    bool expands = false; ///< the grid, to hold all of each image
    double degrees = 0;   ///< anticlockwise; this and the scale are for when there is no grid
    std::array<double, 2> scale = {1, 1};
    std::optional<bool> keeps_flux; ///< or else surface brightness; by default the unit decides
    double least_coverage = 0;
    bool sums_errors = false; ///< so that they are right for an aperture, and not for a pixel
};

/// The images of a task, each on one grid.
class Warping {
public:
    /// Gives the task its shape, header and history. With `fills`, a pixel that is partly covered is scaled up.
    Warping(Task &task, const WarpOptions &options, bool fills, Warnings &warnings);

    [[nodiscard]] const Placement &placement(std::size_t image) const { return placements_[image]; }
    /// For each of the grid's pixels, the most that an image's patch takes.
    [[nodiscard]] double input_reals() const { return input_reals_; }

    /// All have one layout, and those that are not wanted are the workspace's spare.
    struct Rooms {
        Array values, errors, flags, coverage;
    };
    void run(const Workspace &work, std::size_t number, const InputImage &image, const BlockCorners &corners,
             const Rooms &rooms) const;

private:
    Grid place_on(const Task &task, Grid grid, Warnings &warnings);
    Grid turn(const InputImage &image, Warnings &warnings);

    WarpOptions options_;
    std::vector<Placement> placements_;
    int quantity_ = Constants::WARP_FLUX;
    double input_reals_ = 0;
};

Task warp_task(InputImage image, const WarpOptions &options, Warnings &warnings);

} // namespace trifid::reduction
