// The little of MPI that a job needs. No call waits for another rank, but for starting and finishing.
#include "bin/farm/link.hpp"

#define OMPI_SKIP_MPICXX
#define MPICH_SKIP_MPICXX
#include <mpi.h>
#include <sched.h>

#include <algorithm>
#include <cstring>
#include <list>
#include <stdexcept>

namespace cli {
namespace {

/// Results have their own, so that they can be left with their senders while other messages pass. Warnings go
/// with them, or the last result could end the job before its own warnings had come.
enum Tag : std::uint8_t { notes, results };

/// It follows a message's bytes. The ranks of a job have one byte order.
struct Envelope {
    std::int64_t kind, worker, part;
    double seconds;
};

struct Transfer {
    int rank;
    Tag tag;
    std::string bytes;
    MPI_Request request = MPI_REQUEST_NULL;

    /// One that has failed is over too, and has no bytes.
    bool is_over()
    {
        int is_done = 0;
        if (MPI_Test(&request, &is_done, MPI_STATUS_IGNORE) == MPI_SUCCESS) return is_done != 0;
        bytes.clear();
        return true;
    }
};

void check(int code, const char *call)
{
    if (code == MPI_SUCCESS) return;
    char reason[MPI_MAX_ERROR_STRING] = "";
    int length = 0;
    MPI_Error_string(code, reason, &length);
    throw std::runtime_error(std::string(call) + " failed: " + reason +
                             "; use the launcher of the MPI that trifid was built with");
}

int first_core()
{
    cpu_set_t cores;
    if (sched_getaffinity(0, sizeof cores, &cores) != 0) return 0;
    int core = 0;
    while (core < CPU_SETSIZE && CPU_ISSET(core, &cores) == 0) core++;
    return core;
}

std::size_t bytes_in(const std::list<Transfer> &transfers)
{
    std::size_t bytes = 0;
    for (const Transfer &transfer : transfers) bytes += transfer.bytes.size();
    return bytes;
}

Message opened(Transfer &transfer)
{
    Envelope envelope{};
    const std::size_t length = transfer.bytes.size() - sizeof envelope;
    std::memcpy(&envelope, transfer.bytes.data() + length, sizeof envelope);
    transfer.bytes.resize(length);
    return {static_cast<Message::Kind>(envelope.kind),
            transfer.rank,
            envelope.worker,
            envelope.part,
            envelope.seconds,
            std::move(transfer.bytes)};
}

class MpiLink : public Link {
public:
    MpiLink();
    [[nodiscard]] Place place() const override { return place_; }
    void start_sending(Message message) override;
    std::vector<Message> exchange(std::size_t room) override;
    [[nodiscard]] std::size_t unsent_bytes() const override { return bytes_in(out_); }
    [[nodiscard]] bool is_busy() const override { return !out_.empty() || !in_.empty(); }
    void forget(int rank) override;
    /// The job's outcome is settled, whatever these two return.
    void finish() override { MPI_Finalize(); }
    void abort(int status) override { MPI_Abort(MPI_COMM_WORLD, status); }

private:
    void start_receiving(Tag tag, std::size_t room)
    {
        while (bytes_in(in_) < room) {
            int is_there = 0, length = 0;
            MPI_Status status;
            if (MPI_Iprobe(MPI_ANY_SOURCE, tag, MPI_COMM_WORLD, &is_there, &status) != MPI_SUCCESS || is_there == 0 ||
                MPI_Get_count(&status, MPI_BYTE, &length) != MPI_SUCCESS)
                return;
            in_.push_back({status.MPI_SOURCE, tag, std::string(static_cast<std::size_t>(length), '\0')});
            Transfer &coming = in_.back();
            if (MPI_Irecv(coming.bytes.data(), length, MPI_BYTE, coming.rank, tag, MPI_COMM_WORLD, &coming.request) !=
                MPI_SUCCESS)
                return in_.pop_back();
        }
    }

    Place place_;
    std::list<Transfer> out_, in_;
    std::list<Transfer> forgotten_; ///< MPI may still use their bytes
};

MpiLink::MpiLink()
{
    int level = 0, core = first_core();
    check(MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &level), "MPI_Init_thread");
    check(MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_RETURN), "MPI_Comm_set_errhandler");
    check(MPI_Comm_rank(MPI_COMM_WORLD, &place_.rank), "MPI_Comm_rank");
    check(MPI_Comm_size(MPI_COMM_WORLD, &place_.ranks), "MPI_Comm_size");
    MPI_Comm node = MPI_COMM_NULL;
    check(MPI_Comm_split_type(MPI_COMM_WORLD, MPI_COMM_TYPE_SHARED, 0, MPI_INFO_NULL, &node), "MPI_Comm_split_type");
    check(MPI_Comm_rank(node, &place_.local_rank), "MPI_Comm_rank");
    check(MPI_Comm_size(node, &place_.local_ranks), "MPI_Comm_size");
    std::vector<int> cores(static_cast<std::size_t>(place_.local_ranks));
    check(MPI_Allgather(&core, 1, MPI_INT, cores.data(), 1, MPI_INT, node), "MPI_Allgather");
    check(MPI_Comm_free(&node), "MPI_Comm_free");
    place_.core_sharers = static_cast<int>(std::ranges::count(cores, core));
    place_.is_launched = true;
}

void MpiLink::start_sending(Message message)
{
    const Envelope envelope = {static_cast<std::int64_t>(message.kind), message.worker, message.part, message.seconds};
    message.bytes.append(reinterpret_cast<const char *>(&envelope), sizeof envelope);
    const bool is_of_part = message.kind == Message::Kind::result || message.kind == Message::Kind::warning;
    out_.push_back({message.rank, is_of_part ? results : notes, std::move(message.bytes)});
    Transfer &going = out_.back();
    if (MPI_Isend(going.bytes.data(), static_cast<int>(going.bytes.size()), MPI_BYTE, going.rank, going.tag,
                  MPI_COMM_WORLD, &going.request) != MPI_SUCCESS)
        out_.pop_back();
}

std::vector<Message> MpiLink::exchange(std::size_t room)
{
    out_.remove_if([](Transfer &going) { return going.is_over(); });
    start_receiving(notes, SIZE_MAX);
    start_receiving(results, room);
    std::vector<Message> arrived;
    std::vector<std::pair<int, Tag>> held_up; // a rank's messages of one tag are delivered in order
    for (auto coming = in_.begin(); coming != in_.end();) {
        const std::pair stream(coming->rank, coming->tag);
        if (std::ranges::count(held_up, stream) > 0 || !coming->is_over()) {
            held_up.push_back(stream);
            ++coming;
            continue;
        }
        if (coming->bytes.size() >= sizeof(Envelope)) arrived.push_back(opened(*coming));
        coming = in_.erase(coming);
    }
    return arrived;
}

void MpiLink::forget(int rank)
{
    for (std::list<Transfer> *list : {&out_, &in_})
        for (auto next = list->begin(); next != list->end();)
            if (const auto each = next++; each->rank == rank) forgotten_.splice(forgotten_.end(), *list, each);
}

} // namespace

std::unique_ptr<Link> join_by_mpi()
{
    return std::make_unique<MpiLink>();
}

} // namespace cli
