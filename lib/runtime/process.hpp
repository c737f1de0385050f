// Living in another program's process: its floating-point mode, and its forks.
#pragma once

#include <cfenv>

namespace trifid {

/// Rounds to nearest and traps nothing for a scope, and then restores the thread's mode and flags.
class StandardArithmetic {
public:
    StandardArithmetic()
    {
        std::fegetenv(&saved_);
        std::fesetenv(FE_DFL_ENV);
    }
    StandardArithmetic(const StandardArithmetic &) = delete;
    StandardArithmetic &operator=(const StandardArithmetic &) = delete;
    ~StandardArithmetic() { std::fesetenv(&saved_); }

private:
    std::fenv_t saved_{};
};

/// Marks a thread as inside the library, where it may hold locks that a forked child would find taken for ever.
class Visit {
public:
    Visit();
    Visit(const Visit &) = delete;
    Visit &operator=(const Visit &) = delete;
    ~Visit();

    /// Whether this process was forked during another thread's visit, and so can do nothing.
    static bool was_cut_short();

private:
    StandardArithmetic arithmetic_;
};

/// Notes that a GPU driver is about to be used. False in a child of a process that used one: it would hang there.
bool may_use_drivers();

constexpr const char *fork_remedy = "start the process afresh, as Python's \"spawn\" and \"forkserver\" methods do";

} // namespace trifid
