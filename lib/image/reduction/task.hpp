// What one reduction makes of its images, and where the planes that it makes go.
#pragma once

#include "image/preview.hpp"
#include "image/reduction/input_image.hpp"
#include "io/table.hpp"

namespace trifid::reduction {

enum class Plane { image, error, flags, count, coverage, sky, noise, significance };
inline constexpr std::array plane_names = {"image",    "error", "flags", "count",
                                           "coverage", "sky",   "noise", "significance"};

/// One row a source.
struct Catalog {
    struct Column {
        std::string name, unit, label;
        std::vector<double> values = {};
    };
    std::vector<Column> columns;
};

class Outputs;

struct Task {
    /// Its result is like the first image, and has that image's errors and flags if it can.
    Task(std::vector<InputImage> images, const char *its_name, bool keeps_errors, bool keeps_flags);

    [[nodiscard]] trifid_type type_of(Plane plane) const;
    void offer(Plane plane, bool is_usual = true);
    /// Makes the header say that any beam now only gives the unit's area.
    void outdate_beam();

    const char *name;      ///< such as "warp"
    std::string extension; ///< the image's EXTNAME, if it is not of the input's kind
    std::vector<InputImage> inputs;
    Shape shape;
    FitsHeader header;
    trifid_type type, flags_type = TRIFID_TYPE_AUTO;
    bool makes_labels = false, keeps_grid = true;
    std::vector<Plane> offered, planes; ///< beside the image; the second are those to make
    std::vector<std::string> history;
    double cpu_seconds = 0; ///< an estimate, for choosing a device
    std::function<void(const Task &, const Workspace &, Outputs &, const Progress &)> run;
};

/// The planes are kept whole on the device, or else go to `write`.
class Outputs {
public:
    using Write = std::function<void(Plane, std::int64_t first, std::int64_t count, const std::byte *, trifid_type)>;

    /// `write` may be empty, and `preview` null.
    Outputs(const Task &task, const Workspace &work, Write write, Preview *preview);

    [[nodiscard]] bool wants(Plane plane) const;
    /// Where a kernel can put a region of a plane. Every wanted plane's has one layout.
    [[nodiscard]] Array room(Plane plane, const Region &region);
    /// From its room, or from any array that nothing will write again. It ignores a plane that is not wanted.
    void put(Plane plane, const Region &region, const Array &pixels);
    /// Passes on the errors and flags of a patch's region unchanged.
    void put_companions(const Region &region, const Patch &patch, const Region &in_patch);
    /// A plane that has been kept, in the task's shape and type.
    [[nodiscard]] Array kept(Plane plane) const;

    Catalog catalog;

private:
    [[nodiscard]] trifid_type working_type(Plane plane) const;
    const Array &whole_plane(Plane plane);

    const Task &task_;
    const Workspace &work_;
    Size3 size_;
    Write write_;
    Preview *preview_;
    std::map<Plane, Array> kept_;
};

/// Throws unless at most one of the image's axes after the second is longer than 1, as work across planes needs.
void check_is_cube(const InputImage &image);

} // namespace trifid::reduction
