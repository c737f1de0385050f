// Puts the faults that an Inspector finds into words.
#include <algorithm>
#include <utility>

#include "backends/check/inspector.hpp"

namespace trifid::check {

std::string Inspector::heading(tf_place place) const
{
    const std::string_view file = place.file, folder = "kernels-common/";
    const std::size_t built_in = launch_.program == nullptr ? file.rfind(folder) : std::string_view::npos;
    return std::string(built_in != std::string_view::npos ? file.substr(built_in + folder.size()) : file) + ":" +
           std::to_string(place.line) + ": kernel " + signature_.name + ": ";
}

std::string Inspector::actor(std::uint32_t number, unsigned loop_count, std::size_t group) const
{
    const auto [width, height, depth] = launch_.groups;
    const auto at = static_cast<std::int64_t>(group);
    std::string position = std::to_string(at % width);
    if (height > 1 || depth > 1) position += "," + std::to_string(at / width % height);
    if (depth > 1) position += "," + std::to_string(at / width / height);
    return (loop_count % 2 == 1 ? "item " : "thread ") + std::to_string(number) + " of group " + position;
}

std::string Inspector::describe(const tf_access &access, const char *verb) const
{
    const Region &region = regions_[access.region];
    return actor(item, loops, group_epochs_.size() - 1) + " " + verb + " " + region.name + "[" +
           std::to_string(access.index) + "] (extent " + std::to_string(region.memory->size() / access.bytes) + ")";
}

/// Only a race can explain an earlier read of what nothing wrote. Anything else may follow from that, and gives way to
/// it.
bool Inspector::fail(const std::string &message, bool is_race)
{
    fault_ = std::make_exception_ptr(
        BackendError(BackendError::Kind::fault, is_race || suspicion_.empty() ? message : suspicion_));
    return false;
}

bool Inspector::fail_bounds(const tf_access &access, const char *verb)
{
    // A stray index may itself be an element that this statement has just read.
    for (const Loan &loan : std::exchange(loans_[thread], {}))
        if (loan.access->contents == TF_HOLDS_LONG && loan.access != &access && !conclude(loan)) return false;
    return fail(heading(access.place) + "out of bounds: " + describe(access, verb) +
                "; test the index first, or give the kernel a longer array");
}

bool Inspector::suspect_unwritten(const tf_access &access)
{
    const Region &region = regions_[access.region];
    if (suspicion_.empty()) {
        suspicion_ = heading(access.place) + "unwritten memory: " + describe(access, "reads") +
                     ", which nothing has written; write it first";
        suspects_shared_ = region.line != 0;
    }
    return !region.may_change && fail(suspicion_);
}

bool Inspector::fail_race(const tf_access &access, const char *verb, const Touch &earlier, const char *earlier_verb)
{
    const auto group =
        static_cast<std::size_t>(std::ranges::upper_bound(group_epochs_, earlier.epoch) - group_epochs_.begin() - 1);
    const char *kind = "missing barrier", *remedy = "put TF_BARRIER between the two";
    if (group + 1 < group_epochs_.size()) {
        kind = "race between groups";
        remedy = "groups run in any order, so give each its own elements, or use two launches";
    } else if (earlier.loops == static_cast<unsigned>(loops & 63)) {
        kind = loops % 2 == 1 ? "race between items" : "race between threads";
        remedy = loops % 2 == 1 ? "give each item its own element, or split the loop with TF_BARRIER"
                                : "every thread runs what is outside TF_ITEMS, so put it inside TF_ITEMS(item, 1)";
    }
    const char *file = files_[earlier.file];
    const std::string where = std::string_view(file) == access.place.file ? "line " : std::string(file) + ":";
    return fail(heading(access.place) + kind + ": " + describe(access, verb) + ", which " +
                    actor(earlier.item, earlier.loops, group) + " " + earlier_verb + " at " + where +
                    std::to_string(earlier.line) + "; " + remedy,
                true);
}

} // namespace trifid::check
