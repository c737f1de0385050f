// Shares work among a device and its partners, by their measured speed.
#include "runtime/team.hpp"

#include <omp.h>

#include <atomic>
#include <condition_variable>
#include <thread>

#include "runtime/process.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

using Clock = std::chrono::steady_clock;

struct Member {
    double rate = 0; ///< units a second in its last share; zero before its first, and once it has failed
    Report report;
    Warnings warnings;
};

/// What is wrong, if it is the device's fault and another might succeed.
std::string device_fault(const std::exception_ptr &failure)
{
    try {
        std::rethrow_exception(failure);
    } catch (const BackendError &error) {
        return error.what();
    } catch (const Error &error) {
        return error.code() == TRIFID_ERROR_DEVICE || error.code() == TRIFID_ERROR_MEMORY ? error.what() : "";
    } catch (...) {
        return "";
    }
}

class Job {
public:
    Job(std::int64_t units, std::size_t member_count)
        : members(member_count), left_{{0, units}}, units_(units), working_(member_count)
    {
    }

    void serve(std::size_t member, Device &device, const Team::Work &work)
    {
        const StandardArithmetic arithmetic;
        const Progress stoppable(
            [](void *job, const char *, double) { return static_cast<Job *>(job)->stops_ ? 1 : 0; }, this,
            "sharing work");
        Stretch taken{};
        try {
            const auto lock = device.lock();
            Stopwatch watch(device);
            while ((taken = take(member)).count > 0) {
                const Clock::time_point start = Clock::now();
                work({member, taken.first, taken.count, watch, stoppable, members[member].warnings});
                members[member].report = watch.finish();
                finish(member, taken, std::chrono::duration<double>(Clock::now() - start).count());
                watch.stage("wait");
            }
        } catch (...) {
            fail(member, device, taken);
        }
    }

    /// On the caller's thread, which alone may report progress.
    void await(const Progress &progress)
    {
        std::unique_lock lock(mutex_);
        while (!changed_.wait_for(lock, std::chrono::milliseconds(50), [&] { return stops_ || done_ == units_; })) {
            const double fraction = static_cast<double>(done_) / static_cast<double>(units_);
            lock.unlock();
            progress.report(fraction);
            lock.lock();
        }
        if (failure_) std::rethrow_exception(failure_);
    }

    void stop()
    {
        const std::lock_guard lock(mutex_);
        stops_ = true;
        changed_.notify_all();
    }

    std::vector<Member> members;

private:
    struct Stretch {
        std::int64_t first, count;
    };

    /// One unit to be timed by, and then half of its fair part of what is left. None if the others would finish sooner.
    [[nodiscard]] std::int64_t due_to(std::size_t member) const
    {
        const double own = members[member].rate;
        if (left_.empty() || own == 0) return left_.empty() ? 0 : 1;
        double others = -own, fastest = 0, left = 0;
        for (const Member &each : members) others += each.rate, fastest = std::max(fastest, each.rate);
        for (const Stretch &stretch : left_) left += static_cast<double>(stretch.count);
        if (own < fastest && (left + 1) / others < 1 / own) return 0;
        return std::clamp(static_cast<std::int64_t>(left * own / (own + others) / 2), std::int64_t{1},
                          left_.back().count);
    }

    Stretch take(std::size_t member)
    {
        std::unique_lock lock(mutex_);
        changed_.wait(lock, [&] { return stops_ || done_ == units_ || due_to(member) > 0; });
        if (stops_ || done_ == units_) return {};
        const Stretch taken = {left_.back().first, due_to(member)};
        left_.back() = {taken.first + taken.count, left_.back().count - taken.count};
        if (left_.back().count == 0) left_.pop_back();
        return taken;
    }

    void finish(std::size_t member, const Stretch &taken, double seconds)
    {
        const std::lock_guard lock(mutex_);
        members[member].rate = static_cast<double>(taken.count) / std::max(seconds, 1e-9);
        done_ += taken.count;
        changed_.notify_all();
    }

    void fail(std::size_t member, const Device &device, const Stretch &taken) noexcept
    {
        const std::lock_guard lock(mutex_);
        std::exception_ptr failure = std::current_exception();
        members[member].rate = 0;
        try {
            if (const std::string fault = device_fault(failure); !fault.empty() && --working_ > 0) {
                if (taken.count > 0) left_.push_back(taken);
                members[member].warnings.add(text(device.id(), " failed, and the other devices did its work: ", fault));
                failure = nullptr;
            }
        } catch (...) {
            failure = std::current_exception();
        }
        if (failure && !stops_) failure_ = failure, stops_ = true;
        changed_.notify_all();
    }

    std::mutex mutex_;
    std::condition_variable changed_;
    std::vector<Stretch> left_;
    std::int64_t units_, done_ = 0;
    std::size_t working_;
    std::atomic<bool> stops_ = false;
    std::exception_ptr failure_;
};

} // namespace

Team::Team(const std::shared_ptr<Device> &lead) : members_{lead}
{
    members_.insert(members_.end(), lead->partners().begin(), lead->partners().end());
}

std::string Team::ids() const
{
    std::vector<std::string> each(members_.size());
    std::ranges::transform(members_, each.begin(), &Device::id);
    return joined(each, "+");
}

Report Team::run(std::int64_t units, const Work &work, const Progress &progress, Warnings &warnings) const
{
    const Clock::time_point start = Clock::now();
    Job job(units, members_.size());
    {
        std::vector<std::jthread> threads;
        try {
            for (std::size_t member = 0; member < members_.size(); member++)
                threads.emplace_back([&, member, host_threads = omp_get_max_threads()] {
                    omp_set_num_threads(host_threads);
                    job.serve(member, *members_[member], work);
                });
            job.await(progress);
        } catch (...) {
            job.stop();
            throw;
        }
    }
    Report whole;
    for (const Member &member : job.members) {
        for (const std::string &message : member.warnings.messages()) warnings.add(message);
        if (!member.report.device.empty()) add_report(whole, member.report);
    }
    whole.seconds = std::chrono::duration<double>(Clock::now() - start).count();
    progress.report(1);
    return whole;
}

void warn_of_partners(const Device &device, const char *work, Warnings &warnings)
{
    if (!device.partners().empty())
        warnings.add(text(work, " is not shared among devices, so ", device.id(), " does it alone"));
}

} // namespace trifid
