// The fixed-width records of HITRAN, HITEMP, HAPI, CDSD and GEISA.
#include "lines/records.hpp"

#include "io/numbers.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

struct RecordFormat {
    const char *name;
    std::size_t length;
    bool has_self_exponent;
    std::size_t before_quanta, last_of_quanta; ///< columns

    [[nodiscard]] std::string quanta(std::string_view record) const
    {
        return std::string(record.substr(before_quanta, last_of_quanta - before_quanta));
    }
};

constexpr RecordFormat hitran = {"HITRAN", 160, false, 67, 127}, cdsd_hitemp = {"CDSD-HITEMP", 127, true, 72, 122},
                       cdsd_4000 = {"CDSD-4000", 122, true, 72, 122}, geisa = {"GEISA", 252, true, 39, 119};

/// Columns count from 1, with both ends included, as in the databases' own descriptions.
struct Field {
    const char *name;
    std::size_t first, last;
    bool may_be_blank; ///< and is then zero, as in Fortran

    [[nodiscard]] std::string_view in(std::string_view record) const
    {
        return record.substr(first - 1, last - first + 1);
    }
};

constexpr Field molecule = {"the molecule", 1, 2, false}, isotopologue = {"the isotopologue", 3, 3, false},
                wavenumber = {"the wavenumber", 4, 15, false}, intensity = {"the intensity", 16, 25, false},
                air_hwhm = {"the air width", 36, 40, true}, self_hwhm = {"the self width", 41, 45, true},
                energy = {"the lower-state energy", 46, 55, true}, air_exponent = {"the air exponent", 56, 59, true},
                air_shift = {"the air shift", 60, 67, true}, self_exponent = {"the self exponent", 68, 72, false};

[[noreturn]] void refuse(std::string_view record, const Field &field)
{
    throw RecordFault{text(field.name, " in columns ", field.first, "-", field.last, " is '",
                           printable(field.in(record)), "', which is not a number")};
}

[[gnu::flatten]] double number_in(std::string_view record, const Field &field)
{
    if (const double value = parse_number(field.in(record)); !std::isnan(value)) return value;
    if (!field.may_be_blank || !trimmed(field.in(record)).empty()) refuse(record, field);
    return 0;
}

/// For a field that mostly has this many decimals.
[[gnu::always_inline]] inline double fixed_in(std::string_view record, const Field &field, std::size_t decimals)
{
    const double value = parse_fixed(field.in(record), decimals);
    return std::isnan(value) ? number_in(record, field) : value;
}

int molecule_in(std::string_view record)
{
    if (!is_digit(record[1]) || !(is_digit(record[0]) || record[0] == ' ')) refuse(record, molecule);
    return (record[0] == ' ' ? 0 : 10 * (record[0] - '0')) + (record[1] - '0');
}

/// 1 to 9, then 0 for 10, and letters from 11 on.
int isotopologue_in(std::string_view record)
{
    const char code = record[2];
    if (is_digit(code)) return code == '0' ? 10 : code - '0';
    if (code < 'A' || code > 'Z') refuse(record, isotopologue);
    return code - 'A' + 11;
}

/// Whether a position and an intensity stand where both formats have them.
bool begins_record(std::string_view record)
{
    return record.size() >= intensity.last && is_digit(record[1]) && record[8] == '.' &&
           (record[17] == '.' || record[16] == '.') && is_number(wavenumber.in(record)) &&
           is_number(intensity.in(record));
}

/// Text may follow a record, but another record there would be lost without a word.
void check_rest(std::string_view line, const RecordFormat &format)
{
    for (std::size_t at = 1; at + format.length <= line.size(); at++)
        if (begins_record(line.substr(at)))
            throw RecordFault{"two records share this line, and the first may be cut short"};
}

void check_length(std::string_view record, const RecordFormat &format)
{
    if (record.size() < format.length)
        throw RecordFault{text("the record is cut short, with ", record.size(), " of the ", format.length,
                               " characters of a ", format.name, " record")};
}

const RecordFormat &layout_of(std::string_view record)
{
    const std::size_t length = record.find_last_not_of(" \t") + 1;
    const bool is_cdsd = record.size() >= self_exponent.last &&
                         self_exponent.in(record).find('.') != std::string_view::npos &&
                         is_number(self_exponent.in(record));
    if (record.size() > 23 && record[5] == '.' && is_number(record.substr(0, 12)) && is_number(record.substr(12, 11)))
        return geisa;
    if (is_cdsd && length < hitran.length)
        return record.size() < cdsd_hitemp.length && length <= cdsd_4000.length ? cdsd_4000 : cdsd_hitemp;
    if ((record.size() >= wavenumber.last && record[8] == '.' && is_number(wavenumber.in(record))) ||
        length == hitran.length)
        return hitran;
    throw RecordFault{
        "this is not a HITRAN or HITEMP record (160 characters), a CDSD one (122 or 127) or a GEISA one (252)",
        "check that it is the right file, begin title lines with #, or end an ExoMol file's name in .trans"};
}

/// HITRAN's first 67 columns, which CDSD shares.
Line parse_record(std::string_view record, const RecordFormat &format)
{
    check_length(record, format);
    check_rest(record, format);
    Line line{};
    line.molecule = molecule_in(record);
    line.isotopologue = isotopologue_in(record);
    line.wavenumber = fixed_in(record, wavenumber, 6);
    line.intensity = number_in(record, intensity);
    line.air_hwhm = fixed_in(record, air_hwhm, 4);
    line.self_hwhm =
        record[self_hwhm.first - 1] == '.' ? fixed_in(record, self_hwhm, 4) : fixed_in(record, self_hwhm, 3);
    line.lower_state_energy = fixed_in(record, energy, 4);
    line.air_exponent = fixed_in(record, air_exponent, 2);
    line.air_shift = fixed_in(record, air_shift, 6);
    line.self_exponent = format.has_self_exponent ? fixed_in(record, self_exponent, 2) : line.air_exponent;
    return line;
}

/// HITRAN's replies may begin with one.
bool is_row_of_names(std::string_view record)
{
    return (record[0] == 'p' || record[0] == 'P') && lower_case(record.substr(0, 9)) == "par_line,";
}

class Plain final : public Format {
public:
    Plain(const RecordFormat &format, std::size_t unnamed) : format_(format), unnamed_(unnamed) {}

    bool parse(std::string_view record, Line &line) const override
    {
        line = parse_record(record, format_);
        return true;
    }

    [[nodiscard]] std::string quanta(std::string_view record) const override { return format_.quanta(record); }

    void warn(const std::string &file, Warnings &warnings) const override
    {
        if (unnamed_ > 0)
            warnings.add(text(file, " has ", unnamed_,
                              " more columns after each record, which have no names and are not read; name them "
                              "as its extra columns, or in a first row that begins with par_line"));
        if (&format_ == &cdsd_4000)
            warnings.add(
                text(file, " is read as CDSD-4000, of which no real record has been tested; check a few of its lines"));
    }

private:
    const RecordFormat &format_;
    std::size_t unnamed_;
};

/// A HITRAN record, and then a value or a # after each comma.
class Hapi final : public Format {
public:
    Hapi(const std::vector<std::string> &extras, const std::string &gas)
        : names_(extras), targets_(extras.size()), collisions_(extras, false), for_air_(gas.empty()),
          unbroadened_(text("lack a width or exponent for ", printable(gas), ", and have air's"))
    {
        const std::pair<std::string, double Line::*> uses[] = {{"n_self", &Line::self_exponent},
                                                               {"gamma_" + gas, &Line::air_hwhm},
                                                               {"n_" + gas, &Line::air_exponent},
                                                               {"delta_" + gas, &Line::air_shift}};
        for (std::size_t at = 0; at < extras.size(); at++)
            for (const auto &[name, member] : uses)
                if (extras[at] == name) targets_[at] = member;
    }

    bool parse(std::string_view record, Line &line) const override
    {
        if (is_row_of_names(record)) return false;
        line = parse_record(record, hitran);
        if (!for_air_) line.air_shift = 0;
        int found = 0;
        std::string_view rest = trimmed(record.substr(hitran.length));
        if (!rest.starts_with(',') || static_cast<std::size_t>(std::ranges::count(rest, ',')) != names_.size())
            throw RecordFault{
                text("the record does not have the ", names_.size(), " extra columns that its header names")};
        for (std::size_t at = 0; at < names_.size(); at++) {
            const std::string_view word = rest.substr(1, rest.find(',', 1) - 1);
            rest.remove_prefix(word.size() + 1);
            const double value = targets_[at] != nullptr ? value_in(word, at) : NAN;
            if (std::isnan(value)) continue;
            line.*targets_[at] = value;
            found += targets_[at] == &Line::air_hwhm || targets_[at] == &Line::air_exponent ? 1 : 0;
        }
        if (!for_air_ && found < 2) unbroadened_.count();
        return true;
    }

    void add_collisions(std::string_view record, const Line &, std::vector<Collisions> &to) const override
    {
        if (collisions_.is_empty()) return;
        std::vector<std::string_view> words;
        words.reserve(names_.size());
        for (std::string_view rest = trimmed(record.substr(hitran.length)); !rest.empty();)
            rest.remove_prefix(words.emplace_back(rest.substr(1, rest.find(',', 1) - 1)).size() + 1);
        if (collisions_.read(
                parse_record(record, hitran), [&](std::size_t at) { return value_in(words[at], at); }, to))
            steep_.count();
    }

    [[nodiscard]] std::string quanta(std::string_view record) const override { return hitran.quanta(record); }

    void warn(const std::string &file, Warnings &warnings) const override
    {
        unbroadened_.report(file, warnings);
        steep_.report(file, warnings);
    }

private:
    /// NaN for a gap.
    [[nodiscard]] double value_in(std::string_view word, std::size_t at) const
    {
        const double value = parse_number(word);
        if (std::isnan(value) && trimmed(word) != "#" && !trimmed(word).empty() && lower_case(trimmed(word)) != "nan")
            throw RecordFault{text(printable(names_[at]), " is '", printable(word), "', which is not a number or #")};
        return value;
    }

    std::vector<std::string> names_;
    std::vector<double Line::*> targets_;
    CollisionColumns collisions_;
    bool for_air_;
    Oddity unbroadened_, steep_{steep_slope_warning};
};

/// The editions of 2011 to 2020. A missing value is a row of nines with a minus sign.
class Geisa final : public Format {
public:
    bool parse(std::string_view record, Line &line) const override
    {
        check_length(record, geisa);
        if (!trimmed(record.substr(geisa.length)).empty())
            throw RecordFault{"text follows the 252 characters of a GEISA record"};
        const auto value = [&](const char *name, std::size_t first, std::size_t last) {
            return number_in(record, {name, first, last, false});
        };
        const auto exponent = [&](const char *name, std::size_t first, double otherwise) {
            const double given = value(name, first, first + 3);
            return given == -0.99 ? otherwise : given;
        };
        line.wavenumber = value("the wavenumber", 1, 12);
        line.intensity = value("the intensity", 13, 23);
        line.air_hwhm = value("the air width", 24, 29);
        line.lower_state_energy = value("the lower-state energy", 30, 39);
        line.air_exponent = exponent("the air exponent", 120, NAN);
        line.molecule = static_cast<int>(std::clamp(value("HITRAN's molecule", 133, 134), -1.0, 99.0));
        line.isotopologue = record[134] == '0' ? 0 : isotopologue_in(record.substr(132));
        line.self_hwhm = value("the self width", 146, 152);
        line.air_shift = value("the air shift", 153, 161);
        if (line.intensity < -0.9) {
            without_intensity_.count();
            return false;
        }
        if (std::isnan(line.air_exponent) || line.air_hwhm < -0.9) without_width_.count();
        if (std::isnan(line.air_exponent)) line.air_exponent = 0.5;
        if (line.air_hwhm < -0.9) line.air_hwhm = std::max(line.self_hwhm, 0.0);
        if (line.self_hwhm < -0.9) line.self_hwhm = line.air_hwhm;
        if (line.lower_state_energy == -0.9999) line.lower_state_energy = -1;
        line.self_exponent = exponent("the self exponent", 221, line.air_exponent);
        return true;
    }

    [[nodiscard]] std::string quanta(std::string_view record) const override { return geisa.quanta(record); }

    void warn(const std::string &file, Warnings &warnings) const override
    {
        without_intensity_.report(file, warnings);
        without_width_.report(file, warnings);
    }

private:
    Oddity without_intensity_{"have no intensity, and are left out"};
    Oddity without_width_{"lack an air width or exponent, and have their self width or 0.5"};
};

} // namespace

std::unique_ptr<Format> recognise_record(std::string_view record, std::vector<std::string> extras,
                                         const std::string &broadener)
{
    const bool has_names = is_row_of_names(record);
    if (has_names) extras = split_words(lower_case(record.substr(record.find(','))), ", ");
    const RecordFormat &layout = has_names ? hitran : layout_of(record);
    if (!broadener.empty() && (&layout != &hitran || std::ranges::count(extras, "gamma_" + broadener) == 0))
        throw MissingWidths{
            text("the file has no widths for ", printable(broadener)),
            "use air, an ExoMol set, or a HAPI table with those columns and its .header, or name a fallback"};
    if (&layout == &geisa) return std::make_unique<Geisa>();
    if (&layout == &hitran && !extras.empty()) return std::make_unique<Hapi>(extras, broadener);
    const std::string_view rest = record.substr(std::min(layout.length, record.size()));
    return std::make_unique<Plain>(layout, rest.starts_with(',') ? std::ranges::count(rest, ',') : 0);
}

} // namespace trifid
