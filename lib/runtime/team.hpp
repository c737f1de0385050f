// Shares work among a device and its partners, by their measured speed.
#pragma once

#include "jobs/schedule.hpp"
#include "runtime/timing.hpp"

namespace trifid {

class Team {
public:
    /// Consecutive parts of the work, for one member. Its thread holds that device's lock.
    struct Share {
        std::size_t member;
        std::int64_t first, count;
        Stopwatch &watch;
        Progress progress; ///< of this share
        Warnings &warnings;
    };
    using Work = std::function<void(const Share &)>;

    explicit Team(const std::shared_ptr<Device> &lead);
    /// With each device opened this many times in all. Its copies come last, share its threads, and go by its name.
    Team(const std::shared_ptr<Device> &lead, const std::function<std::size_t(const Device &)> &times);

    [[nodiscard]] const std::vector<std::shared_ptr<Device>> &members() const { return members_; }
    /// Joined by "+".
    [[nodiscard]] std::string ids() const;

    /// When a device fails, the others do its share again, and it is a warning. The caller holds no device's lock.
    Report run(const std::vector<jobs::Part> &parts, const Work &work, const Progress &progress,
               Warnings &warnings) const;
    /// For parts that are alike, and numbered from zero.
    Report run(std::int64_t units, const Work &work, const Progress &progress, Warnings &warnings) const;

private:
    std::vector<std::shared_ptr<Device>> members_;
    std::size_t originals_;
};

/// For work that cannot be shared.
void warn_of_partners(const Device &device, const char *work, Warnings &warnings);

} // namespace trifid
