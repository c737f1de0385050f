// Holds measured values to the quantity and unit that their column's name gives.
#include "bin/data_units.hpp"

#include <algorithm>
#include <cmath>

#include "bin/command.hpp"

namespace cli {
namespace {

/// That of the first word which is in the table, whatever its power: cm2, cm-2 and cm^-2 are alike.
template <class Value>
std::optional<Value> find(const Curve &data, std::initializer_list<std::pair<const char *, Value>> table)
{
    for (std::string word : data.value_words) {
        std::erase_if(word, [](char letter) { return letter == '-' || letter == '^'; });
        if (word.ends_with('1')) word.pop_back();
        for (const auto &[name, value] : table)
            if (word == name || lower_case(word) == name) return value;
    }
    return std::nullopt;
}

void check_quantity(const Curve &data, trifid_quantity quantity, const std::string &path)
{
    constexpr int absorbance = -1;
    const std::optional<int> named = find<int>(data, {{"absorbance", absorbance},
                                                      {"transmittance", TRIFID_QUANTITY_TRANSMITTANCE},
                                                      {"transmission", TRIFID_QUANTITY_TRANSMITTANCE},
                                                      {"emissivity", TRIFID_QUANTITY_EMISSIVITY},
                                                      {"radiance", TRIFID_QUANTITY_RADIANCE}});
    if (named == absorbance)
        throw std::runtime_error(path + ": an absorbance may be -log10 or -ln of the transmittance; turn it into a "
                                        "transmittance or an optical depth, and name the column so");
    if (named && named != quantity)
        throw std::runtime_error(path + ": its values' name is that of another quantity; correct it, or --quantity");
}

} // namespace

void convert_values(Curve &data, trifid_quantity quantity, trifid_axis axis, const std::string &path)
{
    check_quantity(data, quantity, path);
    const auto watts =
        find<double>(data, {{"W", 1}, {"kW", 1e3}, {"mW", 1e-3}, {"uW", 1e-6}, {"nW", 1e-9}, {"erg", 1e-7}});
    if (quantity != TRIFID_QUANTITY_RADIANCE || !watts) return;
    const bool in_air = axis == TRIFID_AXIS_NM_AIR || axis == TRIFID_AXIS_UM_AIR;
    const trifid_axis microns = in_air ? TRIFID_AXIS_UM_AIR : TRIFID_AXIS_UM;
    const auto area = find<double>(data, {{"cm2", 1}, {"m2", 1e4}});
    const auto per = find<trifid_axis>(data, {{"cm", TRIFID_AXIS_CM1},
                                              {"nm", in_air ? TRIFID_AXIS_NM_AIR : TRIFID_AXIS_NM},
                                              {"um", microns},
                                              {"micron", microns}});
    if (!area || !per)
        throw std::runtime_error(path + ": its radiance's unit is not understood; write one such as W/cm2/sr/cm-1 or "
                                        "mW/m2/sr/nm");
    for (std::size_t row = 0; row < data.values.size(); row++) {
        const double place = data.places[row], nudge = 1e-6 * place;
        const double slope =
            *per == axis
                ? 1
                : (trifid::convert_axis(place + nudge, axis, *per) - trifid::convert_axis(place - nudge, axis, *per)) /
                      (2 * nudge);
        const double scale = *watts / *area * std::abs(slope);
        data.values[row] *= scale;
        if (!data.errors.empty()) data.errors[row] *= scale;
    }
}

} // namespace cli
