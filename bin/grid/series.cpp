// Reads the values along a grid's axis: numbers, and series written as FIRST:LAST:COUNT[:log].
#include "bin/grid/series.hpp"

#include <algorithm>
#include <cmath>

#include "bin/command.hpp"
#include "bin/terminal.hpp"
#include "bin/units.hpp"

namespace cli {
namespace {

void add_series(const std::string &word, const char *option, Read read, std::vector<double> &values)
{
    const std::vector<std::string> fields = split(word, ':');
    if (fields.size() < 3 || fields.size() > 4)
        throw Misuse(std::string(option) + " has '" + word +
                     "'; write a series as FIRST:LAST:COUNT or FIRST:LAST:COUNT:log");
    const bool is_log = fields.size() == 4 && choose<bool>(fields[3], option, {{"lin", false}, {"log", true}});
    const double first = read(fields[0], option), last = read(fields[1], option);
    const auto is_converted = [](const std::string &end, double value) {
        return std::strtod(end.c_str(), nullptr) != value;
    };
    const auto is_bare = [](const std::string &end) {
        return std::isalpha(static_cast<unsigned char>(end.back())) == 0;
    };
    if ((is_bare(fields[0]) && is_converted(fields[1], last)) || (is_bare(fields[1]) && is_converted(fields[0], first)))
        throw Misuse(std::string(option) + " has '" + word + "', with a unit at one end; give it at both");
    const int count = whole_number(fields[2], option);
    if (count < (first == last ? 1 : 2) || count > most_values - std::ssize(values))
        throw Misuse(std::string(option) + " has a count of " + fields[2] +
                     "; give 2 to 1000000 values, with both ends");
    if (is_log && (first <= 0 || last <= 0))
        throw Misuse(std::string(option) + " has '" + word + "'; a log series needs positive ends");
    if (is_log && !std::isnormal(last / first))
        throw Misuse(std::string(option) + " has '" + word + "'; keep a log series' ends within a factor of 1e300");
    values.push_back(first);
    for (int k = 1; k < count; k++) {
        const double place = static_cast<double>(k) / (count - 1);
        values.push_back(k == count - 1 ? last
                         : is_log       ? first * std::pow(last / first, place)
                                        : std::lerp(first, last, place));
    }
}

} // namespace

std::vector<double> ascending(std::vector<double> values, const char *option)
{
    std::ranges::sort(values);
    const auto twin =
        std::ranges::adjacent_find(values, [](double a, double b) { return b - a <= 1e-12 * std::abs(b); });
    if (twin != values.end())
        throw Misuse(std::string(option) + " has " + significant(*twin, 10) + " twice; give each value once");
    return values;
}

std::vector<double> values_of(const std::vector<std::string> &words, const char *option, Read read)
{
    std::vector<double> values;
    for (const std::string &word : words) {
        if (word.size() > 1 && word[0] == '0' && std::isdigit(static_cast<unsigned char>(word[1])) != 0)
            throw Misuse(std::string(option) +
                         " seems to have a decimal comma, and commas separate its values; write a full stop");
        if (word.find(':') == std::string::npos)
            values.push_back(read(word, option));
        else
            add_series(word, option, read, values);
    }
    return ascending(std::move(values), option);
}

} // namespace cli
