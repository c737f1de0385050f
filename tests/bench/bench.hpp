// What the benchmark programs share: KEY=VALUE settings, a clock, ceilings, and the stages as JSON.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstring>
#include <fstream>
#include <functional>
#include <iostream>
#include <map>
#include <span>
#include <trifid/trifid.hpp>

namespace bench {

using Settings = std::map<std::string, std::string>;

/// Runs `work` with the defaults that the arguments leave, and returns the exit status.
inline int run(int argc, char **argv, const char *usage, Settings settings, int (*work)(const Settings &))
{
    try {
        for (const std::string word : std::span(argv + 1, argv + argc)) {
            const std::size_t equals = word.find('=');
            if (equals == std::string::npos || !settings.contains(word.substr(0, equals)))
                throw std::runtime_error(usage);
            settings[word.substr(0, equals)] = word.substr(equals + 1);
        }
        return work(settings);
    } catch (const std::exception &error) {
        std::cerr << error.what() << '\n';
        return 1;
    }
}

inline double seconds_since(std::chrono::steady_clock::time_point start)
{
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

inline double time_of(const std::function<void()> &work)
{
    const auto start = std::chrono::steady_clock::now();
    work();
    return seconds_since(start);
}

inline double median(std::vector<double> values)
{
    std::ranges::sort(values);
    return values[values.size() / 2];
}

inline double peak_megabytes()
{
    std::ifstream status("/proc/self/status");
    for (std::string line; std::getline(status, line);)
        if (line.starts_with("VmHWM:")) return std::stod(line.substr(6)) * 1024e-6;
    return 0;
}

/// The host's memory at its best, in two plain loops that every thread runs: reading, and copying.
class Bandwidth {
public:
    Bandwidth() : from_(TRIFID_TYPE_UINT8, {bytes}), to_(TRIFID_TYPE_UINT8, {bytes}) {}

    void measure()
    {
        const auto *from = static_cast<const char *>(from_.view().data);
        auto *to = static_cast<char *>(to_.view().data);
        const double reading = time_of([&] {
#pragma omp parallel for
            for (std::int64_t at = 0; at < bytes; at += part)
                if (std::memchr(from + at, 1, part) != nullptr) to[at] = 1;
        });
        const double copying = time_of([&] {
#pragma omp parallel for
            for (std::int64_t at = 0; at < bytes; at += part) std::memcpy(to + at, from + at, part);
        });
        reading_ = std::max(reading_, bytes / reading);
        best_ = std::max({best_, reading_, 2 * bytes / copying});
    }

    [[nodiscard]] double reading() const
    {
        return reading_;
    }
    [[nodiscard]] double best() const
    {
        return best_;
    }

private:
    static constexpr std::int64_t bytes = 512 << 20, part = bytes / 8;
    trifid::Array from_, to_;
    double reading_ = 0, best_ = 0;
};

/// The last member of a JSON object, and the object's end.
inline void print_stages(const trifid_report &report)
{
    std::cout << R"(, "stages": {)";
    const char *separator = "";
    for (const trifid_stage &stage : trifid::collect(trifid_report_stage, &report)) {
        std::cout << separator << '"' << stage.name << "\": " << stage.seconds;
        separator = ", ";
    }
    std::cout << "}}\n";
}

} // namespace bench
