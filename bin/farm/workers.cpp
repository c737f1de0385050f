// One rank's workers: a thread for each of its devices.
#include "bin/farm/workers.hpp"

#include <omp.h>
#include <unistd.h>

#include <algorithm>
#include <climits>
#include <cstdlib>
#include <utility>

namespace cli {
namespace {

using Kind = Message::Kind;

/// Under a launcher, a name that leaves the card open stands for all of that sort. Listing them starts none.
std::vector<std::string> cards_like(const std::string &name)
{
    const bool is_backend = name == "cuda" || name == "opencl";
    if (!is_backend && name != "auto" && name != "gpu") return {};
    const trifid::DeviceList list;
    std::vector<std::string> ids;
    std::string backend = is_backend ? name : "";
    for (const trifid_device_info &device : list.devices()) {
        if (device.kind != TRIFID_DEVICE_GPU) continue;
        if (backend.empty()) backend = device.backend;
        if (backend == device.backend) ids.emplace_back(device.id);
    }
    return ids;
}

bool is_of_the_device(trifid_status code)
{
    return code >= TRIFID_ERROR_NO_DEVICE;
}

std::string host_name()
{
    char name[256] = "";
    gethostname(name, sizeof name - 1);
    return name;
}

} // namespace

std::vector<std::string> devices_for(const std::string &name, const Place &place)
{
    const char *variable = std::getenv("TRIFID_DEVICE");
    const std::string wanted = !name.empty() ? name : variable != nullptr && *variable != 0 ? variable : "auto";
    std::vector<std::string> all, own;
    if (place.is_launched) all = cards_like(lower_case(wanted));
    if (all.empty()) {
        const trifid::Device device(wanted);
        for (const trifid_device_info &member : device.members()) all.emplace_back(member.id);
    }
    for (std::size_t at = place.local_rank % all.size(); at < all.size(); at += place.local_ranks)
        own.push_back(all[at]);
    return own;
}

void Workers::start(const std::vector<std::string> &devices, const std::string &brief)
{
    const int sharers = std::getenv("OMP_NUM_THREADS") != nullptr ? 1 : messenger_.place().core_sharers;
    const int threads =
        std::min(omp_get_max_threads(), sharers > 1 ? std::max(omp_get_num_procs() / sharers, 1) : INT_MAX);
    std::string names = messenger_.place().is_launched ? host_name() : "";
    for (const std::string &device : devices) names += "\n" + device;
    messenger_.send({Kind::joined, 0, 0, std::ssize(devices), 0, names});
    omp_pause_resource_all(omp_pause_soft); // with more threads than cores, the workers' would sleep between kernels
    for (const std::string &device : devices) {
        const int own = std::max(threads / static_cast<int>(std::ranges::count(devices, device)), 1);
        const auto index = std::ssize(workers_);
        Worker &worker = workers_.emplace_back();
        worker.thread = std::async(std::launch::async, [this, index, &worker, device, brief, own] {
            omp_set_num_threads(own);
            serve(index, worker, device, brief);
        });
    }
}

void Workers::assign(const Message &order)
{
    const std::lock_guard lock(mutex_);
    workers_.at(order.worker).part = order.part;
    changed_.notify_all();
}

bool Workers::dismiss()
{
    messenger_.discard_results();
    {
        const std::lock_guard lock(mutex_);
        stops_ = true;
        changed_.notify_all();
    }
    const auto deadline = Clock::now() + patience_;
    return std::ranges::all_of(workers_, [&](const Worker &worker) {
        return !worker.thread.valid() || worker.thread.wait_until(deadline) == std::future_status::ready;
    });
}

void Workers::serve(std::int64_t index, Worker &worker, const std::string &device, const std::string &brief)
{
    try {
        work(index, worker, device, brief);
    } catch (const trifid::Error &error) {
        std::string message = error.what();
        for (const std::string &cause : error.causes()) message += ", because " + cause;
        messenger_.send(
            {is_of_the_device(error.code()) ? Kind::retired : Kind::fatal, 0, index, error.code(), 0, message});
    } catch (const std::exception &error) {
        messenger_.send({Kind::retired, 0, index, -1, 0, error.what()});
    }
}

void Workers::work(std::int64_t index, Worker &worker, const std::string &id, const std::string &brief)
{
    const trifid::Device device(id);
    const WorkerContext context = {
        device, [](void *workers, const char *, double) { return static_cast<Workers *>(workers)->stops_ ? 1 : 0; },
        this,
        [&](const std::vector<std::string> &warnings) {
            for (const std::string &warning : warnings) messenger_.send({Kind::warning, 0, index, -1, 0, warning});
        }};
    context.warn(device.warnings());
    const Task::Worker compute = task_.worker(brief, context);
    messenger_.send({Kind::wants, 0, index});
    while (true) {
        std::int64_t part = 0;
        {
            std::unique_lock lock(mutex_);
            changed_.wait(lock, [&] { return stops_ || worker.part; });
            if (stops_) return;
            part = std::exchange(worker.part, {}).value_or(0);
        }
        const Clock::time_point start = Clock::now();
        std::string result = compute(part);
        const double seconds = Seconds(Clock::now() - start).count();
        messenger_.send({Kind::wants, 0, index, part, seconds});
        messenger_.send({Kind::result, 0, index, part, seconds, std::move(result)});
    }
}

} // namespace cli
