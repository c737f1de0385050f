// What a user has asked for, by name, as words or numbers. Each setting is taken once, so that none is ignored.
#include "request/settings.hpp"

#include <filesystem>

#include "io/numbers.hpp"
#include "io/unicode.hpp"
#include "lines/physics.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_in_series = 1'000'000;

struct SettingName {
    std::string_view name;
    std::string_view option = {}, keyword = {}; ///< where they are not the name's own
};

// clang-format off
constexpr SettingName setting_names[] = {
    {"lines", "LINES"}, {"molecule"}, {"isotopologues"}, {"line-range"}, {"broadener"}, {"fallback"}, {"partners"},
    {"levels"}, {"memory-limit"}, {"partition", {}, "partitions"}, {"extra-columns"}, {"quanta"}, {"output", "-o"},
    {"quantity"}, {"axis"}, {"range"}, {"step"}, {"resolving-power"}, {"points"}, {"sampling"}, {"slit"},
    {"background"}, {"wing-cut"}, {"tolerance"}, {"method"}, {"profile"}, {"mixing"},
    {"temperature", "-T"}, {"pressure", "-p"}, {"mole-fraction", "-x"}, {"path-length"}, {"tvib"}, {"trot"},
    {"tvib1"}, {"tvib2"}, {"tvib3"}, {"distribution"},
    {"populations"}, {"layers"}, {"gradient"}, {"continuum"}, {"names", "NAMES"}, {"list"}, {"remove"},
    {"atmosphere"}, {"altitude"}, {"airmass"}, {"zenith-angle"}, {"pwv"}, {"scale-column"}, {"window"}, {"exclude"},
    {"planet-radius"}, {"gravity"}, {"star-radius"}, {"cloud-top"}, {"helium"}, {"top-pressure"}, {"level-count"},
    {"data"}, {"columns"}, {"block"}, {"free"}, {"bounds"}, {"baseline"}, {"iterations"}, {"scans"}, {"shared"},
    {"etalon"},
    {"bins"}, {"gauss-points"}, {"resume"}, {"no-prepare"},
    {"image", "IMAGE"}, {"hdu"}, {"kernel"}, {"khdu", {}, "kernel_hdu"}, {"kernel-axes"}, {"mask"}, {"mask-hdu"},
    {"like"}, {"boundary"}, {"blanks"}, {"fill-value"}, {"infinity"}, {"conv-on-blank"}, {"keep-blanks"},
    {"noedgecorrection"}, {"nokernelflip"}, {"nokernelnorm"}, {"numchannels", {}, "channels"}, {"workoverch"},
    {"domain"}, {"type", {}, "dtype"}, {"plot"}, {"history"}, {"makekernel"}, {"minsharpspec", {}, "least_amplitude"},
    {"beam"}, {"bad-bits"}, {"kernel-scale"}, {"radius"}, {"source", "SOURCE"}, {"source-hdu"}, {"source-plane"},
    {"source-scale"}, {"target", "TARGET"}, {"target-hdu"}, {"target-plane"}, {"target-scale"},
    {"to"}, {"to-hdu"}, {"to-header"}, {"expand"}, {"rotate"}, {"scale"}, {"conserve"}, {"coveredfrac"}, {"errors"},
    {"weights"}, {"scales"}, {"offsets"}, {"sigma"}, {"rounds"}, {"ignore"}, {"planes"}, {"box"}, {"mesh-filter"},
    {"subtract"}, {"fill-blanks"}, {"threshold"}, {"sky"}, {"noise"}, {"erode"}, {"dilate"}, {"connectivity"},
    {"min-area"}, {"catalog"},
    {"kernel-header"}, {"source-header"}, {"target-header"}};
// clang-format on

const char *examples_of(Dimension dimension)
{
    switch (dimension) {
    case Dimension::temperature:
        return "K or C";
    case Dimension::pressure:
        return "atm, bar, hPa or Torr";
    case Dimension::length:
        return "cm, m or km";
    case Dimension::wavenumber:
        return "cm-1 or GHz";
    case Dimension::angle:
        return "deg or rad";
    default:
        return "% or ppm";
    }
}

} // namespace

Unit as_wavenumber(const Unit &unit)
{
    if (unit.dimension == Dimension::frequency) return {Dimension::wavenumber, unit.scale / physics::light};
    if (unit.dimension == Dimension::energy)
        return {Dimension::wavenumber, unit.scale / (physics::planck * physics::light)};
    return unit;
}

std::pair<std::string, std::string> keyed_file(const std::string &words)
{
    const std::size_t equals = words.find('=');
    std::error_code ignored;
    if (equals == std::string::npos || std::filesystem::exists(words, ignored)) return {"", words};
    return {words.substr(0, equals), words.substr(equals + 1)};
}

std::string Settings::folded(std::string_view name)
{
    std::string plain = lower_case(trimmed(name));
    std::ranges::replace(plain, '_', '-');
    return plain;
}

void Settings::add(std::string_view name, Value value)
{
    const std::string plain = folded(name.substr(name.starts_with("--") ? 2 : 0));
    const auto *known = std::ranges::find_if(setting_names, [&](const SettingName &one) {
        return one.name == plain || (!name.empty() && (one.option == name || one.keyword == name));
    });
    if (known == std::end(setting_names))
        refuse_argument(text("there is no setting '", printable(name),
                             name == "device" ? "'; give the device to the call that does the work"
                                              : "'; use the name of one of the program's options"));
    entries_.push_back({known->name, std::move(value)});
}

std::string Settings::spelled(std::string_view name) const
{
    const SettingName &known = *std::ranges::find(setting_names, name, &SettingName::name);
    if (spelling_ == TRIFID_SPELLING_OPTIONS) return known.option.empty() ? text("--", name) : text(known.option);
    if (spelling_ == TRIFID_SPELLING_NAMES) return text("\"", name, "\"");
    std::string keyword(known.keyword.empty() ? name : known.keyword);
    std::ranges::replace(keyword, '-', '_');
    return keyword;
}

void Settings::refuse(std::string_view name, const std::string &problem) const
{
    refuse_argument(text(spelled(name), " ", problem));
}

bool Settings::has(std::string_view name) const
{
    return std::ranges::find(entries_, name, &Entry::name) != entries_.end();
}

std::vector<Settings::Value> Settings::peek(std::string_view name) const
{
    std::vector<Value> values;
    for (const Entry &entry : entries_)
        if (entry.name == name) values.push_back(entry.value);
    return values;
}

std::vector<Settings::Value> Settings::take(std::string_view name)
{
    for (Entry &entry : entries_) entry.is_taken = entry.is_taken || entry.name == name;
    return peek(name);
}

void Settings::finish() const
{
    for (const Entry &entry : entries_)
        if (!entry.is_taken) refuse(entry.name, "would change nothing here; leave it out");
}

std::optional<std::string> Settings::word(std::string_view name)
{
    const std::vector<std::string> all = [&] {
        std::vector<std::string> found;
        for (const Value &value : take(name)) {
            if (!value.numbers) found.push_back(value.words);
            for (std::size_t at = 0; value.numbers && at < std::min<std::size_t>(value.numbers->size(), 2); at++)
                found.push_back(text(number_text((*value.numbers)[at]), value.words.empty() ? "" : " ", value.words));
        }
        return found;
    }();
    if (all.size() > 1 || (all.empty() && has(name))) refuse(name, "takes one value; give just that");
    return all.empty() ? std::nullopt : std::optional(all[0]);
}

std::vector<std::string> Settings::words(std::string_view name)
{
    std::vector<std::string> found;
    for (const Value &value : take(name)) {
        if (value.numbers)
            for (const double number : *value.numbers) found.push_back(number_text(number));
        else
            for (const std::string &part : split_at(value.words, ',')) found.emplace_back(trimmed(part));
    }
    return found;
}

Measures Settings::measure_in(std::string_view name, std::string_view words) const
{
    const std::optional<Measure> measure = parse_measure(words);
    const std::optional<Unit> unit =
        measure && !is_among(measure->unit, " - 1 ") ? parse_unit(measure->unit) : std::nullopt;
    if (!measure || (!measure->unit.empty() && !unit))
        refuse(name, text("cannot be '", shown(words), "'; write a number",
                          measure && !is_digit(measure->unit[0]) && measure->unit[0] != ','
                              ? ", alone or with a unit that is known"
                              : ""));
    return {{measure->number}, unit, shown(words)};
}

Measures Settings::series_in(std::string_view name, const std::string &words) const
{
    const std::vector<std::string> fields = split_at(words, ':');
    const std::string has = text("has '", shown(words), "'");
    if (fields.size() < 3 || fields.size() > 4)
        refuse(name, has + "; write a series as FIRST:LAST:COUNT or FIRST:LAST:COUNT:log");
    const bool is_log = fields.size() == 4 && choice_in<bool>(name, fields[3], {{"lin", false}, {"log", true}});
    Measures series = measure_in(name, fields[0]);
    const Measures end = measure_in(name, fields[1]);
    const std::optional<Unit> &given = series.unit ? series.unit : end.unit;
    const auto is_usual = [&](const Unit &usual) {
        return given->dimension == usual.dimension && given->scale == usual.scale && given->offset == 0;
    };
    if (series.unit.has_value() != end.unit.has_value() && !is_usual(units::kelvin) && !is_usual(units::atmosphere) &&
        !is_usual(units::per_centimetre))
        refuse(name, has + ", with a unit at one end; give it at both");
    const Unit unit = {given.value_or(units::one).dimension, given.value_or(units::one).scale};
    const double first = converted(name, series, unit)[0], last = converted(name, end, unit)[0];
    const int count = whole_in(name, fields[2]);
    if (count < (first == last ? 1 : 2))
        refuse(name, text("has a count of ", count, "; give 2 to ", most_in_series, " values, with both ends"));
    if (is_log && (first <= 0 || last <= 0)) refuse(name, has + "; a log series needs positive ends");
    if (is_log && !std::isnormal(last / first))
        refuse(name, has + "; keep a log series' ends within a factor of 1e300");
    series = {{first}, given ? std::optional(unit) : std::nullopt, shown(words)};
    for (int k = 1; k < count; k++) {
        const double place = static_cast<double>(k) / (count - 1);
        series.numbers.push_back(k == count - 1 ? last
                                 : is_log       ? first * std::pow(last / first, place)
                                                : std::lerp(first, last, place));
    }
    return series;
}

std::vector<Measures> Settings::measures_in(std::string_view name, const Value &value) const
{
    if (value.numbers) {
        const std::optional<Unit> unit = value.words.empty() ? std::nullopt : parse_unit(value.words);
        if (!value.words.empty() && !unit)
            refuse(name, text("is in ", shown(value.words), ", which is not understood; give another unit"));
        return {{*value.numbers, unit, "in " + shown(value.words)}};
    }
    std::vector<Measures> found;
    std::size_t count = 0;
    for (const std::string &part : split_at(value.words, ',')) {
        if (!found.empty() && part.size() > 1 && part[0] == '0' && is_digit(part[1]))
            refuse(name, "seems to have a decimal comma, and commas separate its values; write a full stop");
        found.push_back(part.find(':') == std::string::npos ? measure_in(name, part) : series_in(name, part));
        count += found.back().numbers.size();
        if (count > most_in_series) refuse(name, text("has more than ", most_in_series, " values; give fewer"));
    }
    return found;
}

std::vector<Measures> Settings::measures(std::string_view name)
{
    std::vector<Measures> found;
    for (const Value &value : take(name)) std::ranges::move(measures_in(name, value), std::back_inserter(found));
    return found;
}

std::vector<double> Settings::converted(std::string_view name, Measures measures, const Unit &unit) const
{
    if (!measures.unit) return std::move(measures.numbers);
    const Unit given = unit.dimension == Dimension::wavenumber ? as_wavenumber(*measures.unit) : *measures.unit;
    if (given.dimension != unit.dimension)
        refuse(name, text("is ", measures.words, "; give it bare, or in a unit such as ", examples_of(unit.dimension)));
    for (double &number : measures.numbers) number = given.convert(number, unit);
    return std::move(measures.numbers);
}

std::vector<double> Settings::numbers(std::string_view name, const Unit &unit)
{
    std::vector<double> all;
    std::vector<Measures> parts = measures(name);
    if (parts.size() > 1 &&
        std::ranges::none_of(parts.begin(), parts.end() - 1,
                             [](const Measures &part) { return part.unit.has_value(); }) &&
        converted(name, parts.back(), unit) != parts.back().numbers)
        refuse(name, "has a unit on its last value alone; write the unit on each");
    for (Measures &part : parts) std::ranges::copy(converted(name, std::move(part), unit), std::back_inserter(all));
    if (all.empty() && has(name)) refuse(name, "is empty; give at least one value");
    return all;
}

double Settings::number_in(std::string_view name, std::string_view words, const Unit &unit) const
{
    return converted(name, measure_in(name, words), unit)[0];
}

std::optional<double> Settings::number(std::string_view name, const Unit &unit)
{
    const std::optional<std::string> given = word(name);
    return given ? std::optional(number_in(name, *given, unit)) : std::nullopt;
}

std::optional<double> Settings::positive(std::string_view name, const Unit &unit)
{
    const std::optional<double> value = number(name, unit);
    if (value && *value <= 0) refuse(name, text("is ", *value, "; give a positive one"));
    return value;
}

int Settings::whole_in(std::string_view name, std::string_view words) const
{
    const double value = parse_number(trimmed(words));
    if (value != std::round(value) || std::abs(value) > most_in_series)
        refuse(name, text("cannot be '", shown(words), "'; write a small whole number"));
    return static_cast<int>(value);
}

int Settings::counting_in(std::string_view name, std::string_view words) const
{
    const int number = whole_in(name, words);
    if (number < 1) refuse(name, text("cannot be ", number, "; give a number from 1 up"));
    return number;
}

std::optional<int> Settings::whole(std::string_view name)
{
    const std::optional<std::string> given = word(name);
    return given ? std::optional(whole_in(name, *given)) : std::nullopt;
}

double Settings::bytes(std::string_view name)
{
    const std::optional<std::string> given = word(name);
    if (!given) return 0;
    const std::optional<Measure> size = parse_measure(*given);
    if (!size) refuse(name, text("cannot be '", shown(*given), "'; give a size such as 200MB"));
    const double count = size->number * choice_in<double>(name, size->unit.empty() ? "B" : size->unit,
                                                          {{"B", 1},
                                                           {"kB", 1e3},
                                                           {"MB", 1e6},
                                                           {"GB", 1e9},
                                                           {"TB", 1e12},
                                                           {"KiB", 0x1p10},
                                                           {"MiB", 0x1p20},
                                                           {"GiB", 0x1p30},
                                                           {"TiB", 0x1p40}});
    if (count < 1e3) refuse(name, text("is ", shown(*given), ", which is under 1000 bytes; give a size such as 200MB"));
    return std::floor(std::min(count, 1e18));
}

} // namespace trifid
