// Runs a job of independent parts on a machine's devices, or on those of many ranks. The first rank keeps the results.
#include "bin/farm/farm.hpp"

#include <algorithm>
#include <cmath>
#include <iostream>
#include <set>

#include "bin/farm/workers.hpp"
#include "bin/terminal.hpp"
#include "jobs/warning_summary.hpp"

namespace cli {
namespace {

using namespace std::chrono_literals;
using Kind = Message::Kind;
using trifid::jobs::Schedule, trifid::jobs::WorkerId;

std::string duration(double seconds)
{
    if (seconds < 100) return significant(seconds, 2) + " s";
    return seconds < 6000 ? significant(seconds / 60, 2) + " min" : significant(seconds / 3600, 3) + " h";
}

/// The first rank's work, once the output is open.
class Coordinator {
public:
    Coordinator(const FarmArguments &arguments, Messenger &messenger, Task &task, Workers &workers,
                const Task::Opening &opening)
        : arguments_(arguments), messenger_(messenger), task_(task), workers_(workers), schedule_(opening.parts),
          part_count_(opening.part_count)
    {
        for (int rank = 0; rank < messenger.place().ranks; rank++) awaited_.insert(rank);
    }

    void run()
    {
        for (ProgressBar bar; schedule_.parts_left() > 0;) {
            if (const std::optional<Message> message = messenger_.receive(100ms)) hear(*message);
            std::erase_if(idle_, [&](const WorkerId &worker) {
                const std::optional<std::int64_t> part = schedule_.assign(worker, Clock::now());
                if (part) messenger_.send({Kind::assign, worker.first, worker.second, *part});
                return part.has_value();
            });
            if (!arguments_.quiet) show_progress(bar);
        }
        print_warnings(summary_.repeats());
    }

    void print_shares() const
    {
        std::vector<std::vector<std::string>> rows;
        rows.reserve(shares_.size() + 1);
        for (const auto &[worker, share] : shares_)
            rows.push_back({"", share.name, std::to_string(share.parts) + " parts", milliseconds(share.seconds)});
        rows.push_back({"", "total", "", milliseconds(Seconds(Clock::now() - start_).count())});
        print_table(std::cerr, rows);
    }

private:
    struct Share {
        std::string name;
        std::int64_t parts = 0;
        double seconds = 0;
    };

    void keep(const Message &result)
    {
        if (!schedule_.finish(result.part)) return;
        task_.keep(result.part, result.bytes);
        Share &share = shares_[{result.rank, result.worker}];
        share.parts++;
        share.seconds += result.seconds;
    }

    void hear(const Message &message)
    {
        const WorkerId worker = {message.rank, message.worker};
        switch (message.kind) {
        case Kind::assign:
            return workers_.assign(message);
        case Kind::joined:
            return welcome(message);
        case Kind::wants:
            if (message.part >= 0) schedule_.time(worker, message.part, message.seconds);
            return idle_.push_back(worker);
        case Kind::result:
            return keep(message);
        case Kind::warning:
            if (!arguments_.quiet && warned_.insert(message.bytes).second && summary_.add(message.bytes))
                print_warnings({message.bytes});
            return;
        case Kind::retired:
            return retire(message.rank, message.worker, message.bytes);
        case Kind::lost:
            return retire(message.rank, -1, "it has not been heard for " + arguments_.patience + " s");
        case Kind::fatal:
            if (message.part == TRIFID_ERROR_ARGUMENT) throw Misuse(message.bytes);
            if (message.rank == 0) throw std::runtime_error(message.bytes);
            return retire(message.rank, message.worker, message.bytes); // its node may lack a file
        default:
            return;
        }
    }

    void welcome(const Message &message)
    {
        const std::vector<std::string> words = split(message.bytes, '\n');
        const std::string where =
            words[0].empty() ? "" : " of rank " + std::to_string(message.rank) + " on " + words[0];
        for (std::int64_t worker = 0; worker < message.part; worker++) {
            shares_[{message.rank, worker}].name = words.at(worker + 1) + where;
            working_.insert({message.rank, worker});
        }
        awaited_.erase(message.rank);
    }

    void retire(int rank, std::int64_t worker, const std::string &reason)
    {
        const std::string name = worker < 0 ? "rank " + std::to_string(rank) : shares_.at({rank, worker}).name;
        const auto is_meant = [&](const WorkerId &id) {
            return id.first == rank && (worker < 0 || id.second == worker);
        };
        for (const auto &[id, unused] : shares_)
            if (is_meant(id)) schedule_.retire(id);
        std::erase_if(working_, is_meant);
        std::erase_if(idle_, is_meant);
        awaited_.erase(rank);
        if (!working_.empty() || !awaited_.empty())
            return print_warnings({name + " failed, and the others will do its work: " + reason});
        while (const std::optional<Message> message = messenger_.receive(0s))
            if (message->kind == Kind::result) keep(*message);
        throw std::runtime_error(name + " failed, and no other device is left: " + reason);
    }

    void show_progress(ProgressBar &bar)
    {
        const double elapsed = Seconds(Clock::now() - start_).count(), fraction = schedule_.fraction_done();
        if (elapsed < next_line_ && !is_terminal_) return;
        std::string text =
            std::to_string(part_count_ - schedule_.parts_left()) + " of " + std::to_string(part_count_) + " parts";
        if (fraction > 0) text += ", about " + duration(elapsed * std::max(1 - fraction, 0.0) / fraction) + " left";
        if (is_terminal_) return bar.draw(text.c_str(), std::clamp(fraction, 0.0, 1.0));
        std::cerr << "trifid: " + text + '\n';
        next_line_ = elapsed + std::min(elapsed, 300.0);
    }

    const FarmArguments &arguments_;
    Messenger &messenger_;
    Task &task_;
    Workers &workers_;
    Schedule schedule_;
    std::size_t part_count_;
    std::set<int> awaited_; ///< ranks that have yet to bring their workers
    std::set<WorkerId> working_;
    std::vector<WorkerId> idle_;
    std::map<WorkerId, Share> shares_;
    std::set<std::string> warned_;
    trifid::jobs::WarningSummary summary_;
    Clock::time_point start_ = Clock::now();
    bool is_terminal_ = ProgressBar::callback() != nullptr;
    double next_line_ = 2;
};

int lead(const FarmArguments &arguments, Messenger &messenger, Task &task, Workers &workers)
{
    std::vector<std::string> devices = devices_for(arguments.device, messenger.place());
    task.load(true);
    const Task::Opening opening = task.open(trifid::Device(devices[0]));
    if (opening.parts.size() < opening.part_count && !arguments.quiet)
        std::cerr << "trifid: " << opening.part_count - opening.parts.size() << " of " << opening.part_count
                  << " parts were done already\n";
    if (opening.parts.empty()) return task.finish();
    for (int rank = 1; rank < messenger.place().ranks; rank++)
        messenger.send({Kind::brief, rank, 0, -1, 0, opening.brief});
    if (messenger.place().ranks == 1 && devices == std::vector<std::string>{"cpu"})
        devices.resize(opening.host_workers, "cpu");
    Coordinator coordinator(arguments, messenger, task, workers, opening);
    workers.start(devices, opening.brief);
    try {
        coordinator.run();
        if (arguments.timing) coordinator.print_shares();
        return task.finish();
    } catch (const std::exception &error) {
        const int status = print_failure(error);
        std::cerr << "trifid: the finished parts are saved; run the same command with --resume to go on\n";
        return status;
    }
}

/// The first rank reports every failure, and its status is the job's.
int follow(const FarmArguments &arguments, Messenger &messenger, Task &task, Workers &workers)
{
    std::vector<std::string> devices;
    try {
        devices = devices_for(arguments.device, messenger.place());
        const Muffled muffled;
        task.load(false);
    } catch (const std::exception &error) {
        devices.clear();
        messenger.send({Kind::retired, 0, -1, -1, 0, error.what()});
    }
    while (true) {
        const std::optional<Message> message = messenger.receive(1h);
        if (!message) continue;
        if (message->kind == Kind::stop) return static_cast<int>(message->part);
        if (message->kind == Kind::lost)
            throw std::runtime_error("the first rank has not been heard for " + arguments.patience +
                                     " s; run the same command with --resume to go on");
        if (message->kind == Kind::brief && !devices.empty()) workers.start(devices, message->bytes);
        if (message->kind == Kind::assign) workers.assign(*message);
    }
}

} // namespace

void FarmArguments::declare(Command &command)
{
    command.option(device_option, device);
    command.flag("--resume", resume, "Go on with an unfinished run of the same inputs, if there is one");
    command.option({"--patience", "SECONDS", "How long a rank may be silent before others take its work [60]"},
                   patience);
    command.flag("-q,--quiet", quiet, "Show no progress, and no warnings about the parts");
    command.flag("--timing", timing, "Show each device's share of the work");
}

int run_farm(const FarmArguments &arguments, Task &task)
{
    char *end = nullptr;
    const Seconds patience(std::strtod(arguments.patience.c_str(), &end));
    if (*end != '\0' || !(patience >= 1s && patience <= 24h) || std::isnan(patience.count()))
        throw Misuse("--patience is " + arguments.patience + "; give 1 to 86400 seconds");
    Messenger messenger(patience);
    Workers workers(messenger, task, patience);
    const bool is_first = messenger.place().rank == 0;
    int status = 0;
    try {
        status = (is_first ? lead : follow)(arguments, messenger, task, workers);
    } catch (const std::exception &error) {
        status = print_failure(error);
    }
    for (int rank = 1; is_first && rank < messenger.place().ranks; rank++)
        messenger.send({Kind::stop, rank, 0, status});
    if (!workers.dismiss()) messenger.abandon(status);
    messenger.leave(status);
    return status;
}

} // namespace cli
