// Sorts the lines of a stretch into groups that are alike enough to share one class throughout a box.
#pragma once

#include "spectrum/sources/condition_box.hpp"
#include "spectrum/sources/shapes.hpp"

namespace trifid {

/// What tells lines apart: the Lorentz width per atmosphere at the box's first four corners, sigma / nu at its cold
/// end, and the shift per atmosphere.
enum Trait : std::size_t { first_lorentz_trait, doppler_trait = 4, shift_trait, traits };

struct GroupBounds {
    /// These are smooth in the conditions.
    [[nodiscard]] Shapes shapes_at(const ConditionBox &box, const Conditions &gas) const;

    double low, high;
    std::array<Interval, traits> of;
};

/// Its lines keep their codes, so nothing more is rounded.
struct LineGroup {
    [[nodiscard]] std::size_t size() const { return lists[0].store->starts.back() + lists[1].store->starts.back(); }

    std::array<PackedList, 2> lists; ///< the brighter lines, and any that hold very little of the strength
    GroupBounds bounds = {HUGE_VAL, 0, {}};
};

class LineSorter {
public:
    /// `corners` are the gases at the box's first four.
    explicit LineSorter(std::vector<Gas> corners) : corners_(std::move(corners)) {}

    /// Leaves out, in `exact`, lines with no width and the strongest in each `spacing` cm-1 at each end of the
    /// temperatures.
    [[nodiscard]] LineGroup weak_lines(const PackedList &list, PageRange pages, double spacing, LineBatch &exact) const;
    /// Into the lines below the middle of a trait's range, and the others.
    [[nodiscard]] std::array<LineGroup, 2> split(const LineGroup &group, Trait trait) const;

private:
    struct PageCodes;
    using Traits = std::array<float, traits>;
    enum Fate : std::uint8_t { first_group, second_group, kept_exact, no_strength };

    template <class Judge>
    std::array<PackedList, 2> sort_lines(const PackedList &list, PageRange pages,
                                         std::array<GroupBounds *, 2> all_bounds, LineBatch &exact, Judge judge) const;
    [[nodiscard]] std::vector<Traits> traits_of(const PageCodes &codes) const;

    std::vector<Gas> corners_;
};

} // namespace trifid
