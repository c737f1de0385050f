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
    std::atomic<double> shown = 0; ///< the share of all the parts that it has done of its present ones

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
    Job(const std::vector<jobs::Part> &parts, std::size_t member_count)
        : members(member_count), schedule_(parts), parts_(static_cast<double>(parts.size())), working_(member_count)
    {
    }

    void serve(std::size_t member, Device &device, const Team::Work &work)
    {
        const StandardArithmetic arithmetic;
        Stretch taken{};
        std::function<int(double)> hear = [&](double fraction) {
            members[member].shown = fraction * static_cast<double>(taken.count) / parts_;
            return stops_ ? 1 : 0;
        };
        const Progress stoppable(
            [](void *own, const char *, double fraction) { return (*static_cast<decltype(hear) *>(own))(fraction); },
            &hear, "sharing work");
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
            fail(member, device);
        }
    }

    /// On the caller's thread, which alone may report progress.
    void await(const Progress &progress)
    {
        double fraction = 0;
        std::unique_lock lock(mutex_);
        while (!changed_.wait_for(lock, std::chrono::milliseconds(50),
                                  [&] { return stops_ || schedule_.parts_left() == 0; })) {
            double sum = schedule_.fraction_done();
            for (const Member &member : members) sum += member.shown;
            fraction = std::max(fraction, sum);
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

    /// Time stands still for the schedule: a part is never overdue, since two devices may not write one result.
    Stretch take(std::size_t member)
    {
        std::unique_lock lock(mutex_);
        std::optional<std::int64_t> part;
        changed_.wait(lock, [&] {
            return stops_ || schedule_.parts_left() == 0 || (part = schedule_.assign({0, member}, {}));
        });
        return part ? Stretch{*part, 1 + schedule_.extend({0, member}, *part)} : Stretch{};
    }

    void finish(std::size_t member, const Stretch &taken, double seconds)
    {
        const std::lock_guard lock(mutex_);
        for (std::int64_t part = taken.first; part < taken.first + taken.count; part++) {
            schedule_.time({0, member}, part, std::max(seconds, 1e-9) / static_cast<double>(taken.count));
            schedule_.finish(part);
        }
        members[member].shown = 0;
        changed_.notify_all();
    }

    void fail(std::size_t member, const Device &device) noexcept
    {
        const std::lock_guard lock(mutex_);
        std::exception_ptr failure = std::current_exception();

        try {
            if (const std::string fault = device_fault(failure); !fault.empty() && --working_ > 0) {
                schedule_.retire({0, member});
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
    jobs::Schedule schedule_;
    double parts_;
    std::size_t working_;
    std::atomic<bool> stops_ = false;
    std::exception_ptr failure_;
};

} // namespace

Team::Team(const std::shared_ptr<Device> &lead) : members_{lead}, originals_(1 + lead->partners().size())
{
    members_.insert(members_.end(), lead->partners().begin(), lead->partners().end());
}

Team::Team(const std::shared_ptr<Device> &lead, const std::function<std::size_t(const Device &)> &times) : Team(lead)
{
    for (std::size_t member = 0; member < originals_; member++)
        for (std::size_t left = times(*members_[member]); left > 1; left--)
            members_.push_back(std::make_shared<Device>(members_[member]->entry()));
}

std::string Team::ids() const
{
    std::vector<std::string> each(originals_);
    std::ranges::transform(std::span(members_).first(originals_), each.begin(), &Device::id);
    return joined(each, "+");
}

Report Team::run(std::int64_t units, const Work &work, const Progress &progress, Warnings &warnings) const
{
    std::vector<jobs::Part> parts(units);
    for (std::int64_t unit = 0; unit < units; unit++) parts[unit] = {unit, 0, 1};
    return run(parts, work, progress, warnings);
}

Report Team::run(const std::vector<jobs::Part> &parts, const Work &work, const Progress &progress,
                 Warnings &warnings) const
{
    const Clock::time_point start = Clock::now();
    Job job(parts, members_.size());
    {
        std::vector<std::jthread> threads;
        try {
            for (std::size_t member = 0; member < members_.size(); member++)
                threads.emplace_back([&, member, host_threads = omp_get_max_threads()] {
                    const auto sharers = std::ranges::count(members_, members_[member]->id(), &Device::id);
                    omp_set_num_threads(std::max(host_threads / static_cast<int>(sharers), 1));
                    job.serve(member, *members_[member], work);
                });
            job.await(progress);
        } catch (...) {
            job.stop();
            throw;
        }
    }
    Report whole;
    for (std::size_t k = 0; k < members_.size(); k++) {
        const Member &member = job.members[k];
        for (const std::string &message : member.warnings.messages()) warnings.add(message);
        if (!member.report.device.empty()) (k < originals_ ? add_report : add_run)(whole, member.report);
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
