// What the benchmark programs share: KEY=VALUE settings, a clock, and the stages as JSON.
#pragma once

#include <chrono>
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
