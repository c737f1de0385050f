// The fixed-width records of HITRAN, HITEMP and CDSD-HITEMP.
#include "lines/records.hpp"

#include "io/numbers.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr RecordFormat hitran = {"HITRAN", 160, false}, cdsd_hitemp = {"CDSD-HITEMP", 127, true};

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

bool is_digit(char letter)
{
    return letter >= '0' && letter <= '9';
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

} // namespace

const RecordFormat &recognise_record(std::string_view record)
{
    const std::size_t length = record.find_last_not_of(" \t") + 1;
    const bool is_cdsd = record.size() >= self_exponent.last &&
                         self_exponent.in(record).find('.') != std::string_view::npos &&
                         is_number(self_exponent.in(record));
    if (is_cdsd && length < hitran.length) return cdsd_hitemp;
    if ((record.size() >= wavenumber.last && record[8] == '.' && is_number(wavenumber.in(record))) ||
        length == hitran.length)
        return hitran;
    throw RecordFault{"this is not a HITRAN or HITEMP record (160 characters) or a CDSD-HITEMP one (127)"};
}

Line parse_record(std::string_view record, const RecordFormat &format)
{
    if (record.size() < format.length)
        throw RecordFault{text("the record is cut short, with ", record.size(), " of the ", format.length,
                               " characters of a ", format.name, " record")};
    check_rest(record, format);
    Line line{};
    line.molecule = molecule_in(record);
    line.isotopologue = isotopologue_in(record);
    line.wavenumber = number_in(record, wavenumber);
    line.intensity = number_in(record, intensity);
    line.air_hwhm = number_in(record, air_hwhm);
    line.self_hwhm = number_in(record, self_hwhm);
    line.lower_state_energy = number_in(record, energy);
    line.air_exponent = number_in(record, air_exponent);
    line.air_shift = number_in(record, air_shift);
    line.self_exponent = format.has_self_exponent ? number_in(record, self_exponent) : line.air_exponent;
    return line;
}

} // namespace trifid
