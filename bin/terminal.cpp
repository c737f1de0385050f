// What commands show: warnings, a progress bar, aligned tables and timings.
#include "bin/terminal.hpp"

#include <unistd.h>

#include <algorithm>
#include <charconv>
#include <csignal>
#include <iomanip>
#include <iostream>
#include <sstream>
#include <trifid/trifid.hpp>
#include <utility>

#include "bin/command.hpp"

namespace cli {
namespace {

volatile std::sig_atomic_t pending_signal = 0;

void hold_signal(int number)
{
    pending_signal = number;
    std::signal(number, SIG_DFL); // a second one is not held back
}

} // namespace

int print_failure(const std::exception &error)
{
    constexpr int failure = 1, misuse = 2;
    std::cerr << "trifid: " << error.what() << '\n';
    const auto *detailed = dynamic_cast<const trifid::Error *>(&error);
    if (detailed == nullptr) return dynamic_cast<const Misuse *>(&error) != nullptr ? misuse : failure;
    for (const std::string &cause : detailed->causes()) std::cerr << "  because " << cause << '\n';
    return detailed->code() == TRIFID_ERROR_ARGUMENT ? misuse : failure;
}

void print_warnings(const std::vector<std::string> &warnings)
{
    for (const std::string &warning : warnings) std::cerr << "trifid: warning: " + warning + '\n';
}

void print_table(std::ostream &to, const std::vector<std::vector<std::string>> &rows)
{
    std::vector<std::size_t> widths;
    for (const auto &row : rows) {
        widths.resize(std::max(widths.size(), row.size()));
        for (std::size_t k = 0; k + 1 < row.size(); k++) widths[k] = std::max(widths[k], row[k].size() + 2);
    }
    for (const auto &row : rows) {
        for (std::size_t k = 0; k < row.size(); k++)
            to << row[k] << std::string(k + 1 < row.size() ? widths[k] - row[k].size() : 0, ' ');
        to << '\n';
    }
}

void print_timing(const trifid_report &report)
{
    std::cerr << report.device << " (" << report.device_name << "), " << report.method << ", " << report.precision
              << (report.fft == std::string("none") ? "" : std::string(", FFTs by ") + report.fft) << '\n';
    std::vector<std::vector<std::string>> rows;
    for (const trifid_stage &stage : trifid::collect(trifid_report_stage, &report))
        rows.push_back({"", stage.name, milliseconds(stage.seconds)});
    rows.push_back(
        {"", "total", milliseconds(report.seconds) + ", of which transfers " + milliseconds(report.transfer_seconds)});
    print_table(std::cerr, rows);
}

std::string significant(double value, int digits)
{
    std::ostringstream text;
    text << std::setprecision(digits) << value;
    return text.str();
}

std::string exactly(double value)
{
    char digits[32];
    return {digits, std::to_chars(digits, digits + sizeof digits, value).ptr};
}

std::string milliseconds(double seconds)
{
    std::ostringstream text;
    text << std::fixed << std::setprecision(2) << 1e3 * seconds << " ms";
    return text.str();
}

int write_to_stdout(void *, const void *bytes, size_t count)
{
    return std::cout.write(static_cast<const char *>(bytes), static_cast<std::streamsize>(count)) ? 0 : 1;
}

ProgressBar::~ProgressBar()
{
    if (drawn_) std::cerr << "\r\033[K";
}

trifid_progress_fn ProgressBar::callback()
{
    return [](void *bar, const char *task, double fraction) {
        static_cast<ProgressBar *>(bar)->draw(task, fraction);
        return 0;
    };
}

trifid_progress_fn ProgressBar::cancelling_callback()
{
    return [](void *bar, const char *task, double fraction) {
        static_cast<ProgressBar *>(bar)->draw(task, fraction);
        return pending_signal != 0 ? 1 : 0;
    };
}

void ProgressBar::draw(const char *task, double fraction)
{
    constexpr std::size_t width = 40;
    static const bool is_on_terminal = isatty(STDERR_FILENO) != 0;
    if (std::string_view(task).ends_with(" GB") && std::exchange(sized_task_, task) != task) // it ends with a size
        std::cerr << (drawn_ ? "\r\033[K" : "") << "trifid: " << task << '\n';
    if (!is_on_terminal) return;
    const auto now = std::chrono::steady_clock::now();
    if (now < next_) return;
    next_ = now + std::chrono::milliseconds(100);
    drawn_ = true;
    const auto done = static_cast<std::size_t>(fraction * width);
    std::cerr << '\r' << task << " [" << std::string(done, '#') << std::string(width - done, ' ') << "] "
              << static_cast<int>(100 * fraction) << "%\033[K";
}

Muffled::Muffled()
{
    std::cerr.setstate(std::ios::failbit);
}

Muffled::~Muffled()
{
    std::cerr.clear();
}

DeferredSignals::DeferredSignals()
    : interrupt_(std::signal(SIGINT, hold_signal)), terminate_(std::signal(SIGTERM, hold_signal))
{
}

DeferredSignals::~DeferredSignals()
{
    std::signal(SIGINT, interrupt_);
    std::signal(SIGTERM, terminate_);
    if (pending_signal != 0) std::raise(pending_signal);
}

} // namespace cli
