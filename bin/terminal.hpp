// What commands show: warnings, a progress bar, aligned tables and timings.
#pragma once

#include <trifid/trifid.h>

#include <chrono>
#include <iosfwd>
#include <string>
#include <vector>

namespace cli {

/// Returns the exit status that it calls for.
int print_failure(const std::exception &error);
void print_warnings(const std::vector<std::string> &warnings);
void print_table(std::ostream &to, const std::vector<std::vector<std::string>> &rows);
void print_timing(const trifid_report &report);

std::string significant(double value, int digits);
/// The shortest text that reads back as this number.
std::string exactly(double value);
std::string milliseconds(double seconds);

/// A trifid_write_fn.
int write_to_stdout(void *unused, const void *bytes, size_t count);

/// Draws on stderr, if that is a terminal and the work takes long enough to notice. Erases itself at the end.
class ProgressBar {
public:
    ProgressBar() = default;
    ProgressBar(const ProgressBar &) = delete;
    ProgressBar &operator=(const ProgressBar &) = delete;
    ~ProgressBar();

    /// Its user pointer is the bar. Off a terminal, it only announces the tasks that state a size.
    static trifid_progress_fn callback();
    /// The same, and it cancels the work once a signal is being held back.
    static trifid_progress_fn cancelling_callback();

    void draw(const char *task, double fraction);

private:
    std::chrono::steady_clock::time_point next_ = std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    std::string sized_task_;
    bool drawn_ = false;
};

/// Runs `work` with a progress bar as the callback in `options`.
template <class Options, class Work> auto with_progress(Options &options, Work work)
{
    ProgressBar bar;
    options.progress = ProgressBar::callback();
    options.progress_user = &bar;
    return work();
}

/// Silences stderr for a scope, on a rank that would only repeat the first one's words.
class Muffled {
public:
    Muffled();
    Muffled(const Muffled &) = delete;
    Muffled &operator=(const Muffled &) = delete;
    ~Muffled();
};

/// Holds back Ctrl-C and SIGTERM for a scope, so that they leave no temporary file behind.
class DeferredSignals {
public:
    DeferredSignals();
    DeferredSignals(const DeferredSignals &) = delete;
    DeferredSignals &operator=(const DeferredSignals &) = delete;
    ~DeferredSignals();

private:
    void (*interrupt_)(int), (*terminate_)(int);
};

} // namespace cli
