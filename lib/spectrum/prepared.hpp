// A packed list made ready for a box of conditions: its crowded weak lines merged into bases, and the rest left exact.
#pragma once

#include "spectrum/sheaf.hpp"
#include "spectrum/workspace.hpp"

namespace trifid {

/// With fewer, summing a basis would take longer than gathering the lines.
constexpr double fewest_merged_per_cell = 48;

class Prepared {
public:
    struct Job {
        const PackedList &list;
        const Partitions &partitions;
        std::vector<bool> wanted; ///< the pages that the range reads
        Request request;          ///< in any gas
        double room_bytes;
    };

    Prepared(Workspace &workspace, const ConditionBox &box, const Job &job);
    Prepared(const Prepared &) = delete;
    Prepared &operator=(const Prepared &) = delete;
    ~Prepared();

    [[nodiscard]] const ConditionBox &box() const { return box_; }
    [[nodiscard]] std::size_t merged_lines() const { return merged_lines_; }
    [[nodiscard]] double bytes() const { return bytes_; }

    /// Starts a sum with its pages, and marks them. It leaves both as they were if it cannot keep the tolerance.
    void add(const Request &request, PartialSum &total, std::vector<bool> &taken);

    class Merged;

private:
    class Builder;

    Workspace &workspace_;
    ConditionBox box_;
    std::vector<PageRange> pages_;
    std::vector<std::unique_ptr<Merged>> merged_;
    std::optional<ExactLines> exact_;
    std::size_t merged_lines_ = 0;
    double bytes_ = 0;
};

} // namespace trifid
