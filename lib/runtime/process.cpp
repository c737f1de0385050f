// Living in another program's process: its floating-point mode, and its forks.
#include "runtime/process.hpp"

#include <omp.h>
#include <pthread.h>

#include <atomic>

namespace trifid {
namespace {

std::atomic<int> visits = 0;
thread_local int own_visits = 0;
thread_local bool has_visited = false;
std::atomic<bool> has_used_drivers = false;
bool is_cut_short = false, has_lost_drivers = false;

void enter_child()
{
    is_cut_short = is_cut_short || visits != own_visits;
    has_lost_drivers = has_used_drivers;
    if (has_visited) omp_set_num_threads(1); // this thread's team is gone, and OpenMP would wait for it
}

[[maybe_unused]] const int registration = pthread_atfork(nullptr, nullptr, enter_child);

} // namespace

Visit::Visit()
{
    has_visited = true;
    own_visits++;
    visits++;
}

Visit::~Visit()
{
    visits--;
    own_visits--;
}

bool Visit::was_cut_short()
{
    return is_cut_short;
}

bool may_use_drivers()
{
    has_used_drivers = true;
    return !has_lost_drivers;
}

} // namespace trifid
