// The Earth's atmosphere that a request describes, and where it is seen from.
#include "request/atmosphere_settings.hpp"

#include <filesystem>

#include "request/profile_file.hpp"

namespace trifid {
namespace {

constexpr double grazing_airmass = 5;                    // from which a fit may need angles near the horizon
constexpr double highest_left_out = 1e-3, wettest = 200; // a share of the air, and millimetres
constexpr Unit millimetre = {Dimension::length, 1e-3}, kilometre = {Dimension::length, 1e3};

AtmosphericProfile profile_named(Settings &settings)
{
    const std::string word = settings.word("atmosphere").value_or("");
    std::error_code ignored;
    if (word == "-" || std::filesystem::exists(word, ignored)) return read_profile(word);
    std::optional<AtmosphericProfile> known = built_in_profile(word);
    if (!known)
        settings.refuse("atmosphere", text("cannot be '", printable(word), "'; name a file of levels, or one of ",
                                           built_in_profile_names()));
    return std::move(*known);
}

} // namespace

AtmosphereSettings::AtmosphereSettings(Settings &settings)
    : profile_(profile_named(settings)), altitude_(profile_.heights.front()),
      airmasses_(settings.numbers("airmass", units::one)), angles_(settings.numbers("zenith-angle", units::degree)),
      waters_(settings.numbers("pwv", millimetre))
{
    for (const char *name : {"temperature", "pressure", "mole-fraction", "path-length", "layers"})
        if (settings.has(name))
            settings.refuse(name, text("comes from the atmosphere; leave it out, and change a gas with ",
                                       settings.spelled("scale-column")));
    factors_ = read_fractions(settings, "scale-column");
    if (const std::optional<double> given = settings.number("altitude", kilometre)) altitude_ = 1e5 * *given;
    if (!(altitude_ >= profile_.heights.front() && altitude_ < profile_.heights.back()))
        settings.refuse("altitude", text("is ", altitude_ / 1e5, " km, and the levels are from ",
                                         profile_.heights.front() / 1e5, " to ", profile_.heights.back() / 1e5,
                                         "; give one of those, or write its unit, as 2635m"));
    if (!airmasses_.empty() && !angles_.empty())
        settings.refuse("airmass", text("takes the place of ", settings.spelled("zenith-angle"), "; give one of them"));
    for (double &angle : angles_) {
        if (!(angle >= 0 && angle <= 90))
            settings.refuse("zenith-angle", text("is ", angle, " degrees; give from 0 to 90"));
        angle *= std::numbers::pi / 180;
    }
    for (const double water : waters_)
        if (!(water >= 0 && water <= wettest))
            settings.refuse("pwv", text("is ", water, " mm; give from 0 to ", wettest, ", or write its unit"));
    for (const auto &[gas, list] : factors_) {
        if (gas.empty() || !(std::ranges::min(list) >= 0))
            settings.refuse("scale-column", "takes a gas and a factor; write it as CO2=1.05");
        if (lower_case(gas) == "h2o" && !waters_.empty())
            settings.refuse("pwv",
                            text("sets the water, as ", settings.spelled("scale-column"), " does; give one of them"));
    }
}

/// The parameters are each gas's factor, and then the airmass.
Scene AtmosphereSettings::scene(const Settings &settings, std::vector<std::string> gases, const ModelOptions &options,
                                Warnings &warnings) const
{
    const auto place_of = [&](const std::string &gas) {
        return static_cast<std::size_t>(std::ranges::find(gases, lower_case(gas), lower_case) - gases.begin());
    };
    std::erase_if(gases, [&](const std::string &gas) { return lower_case(gas) == "air"; });
    AtmosphericProfile profile = profile_;
    for (const std::string &gas : gases) {
        if (!profile.fractions.contains(lower_case(gas)) && add_standard_gas(profile, lower_case(gas)))
            warnings.add(text(profile.name, " has no ", gas, ", so that of us-standard is used"));
        if (profile.fractions[lower_case(gas)].empty())
            settings.refuse("atmosphere", text("has no mole fraction of ", printable(gas),
                                               "; give a file with that column, in ppmv or the like, and not by mass"));
    }
    if (profile.pressures.back() > highest_left_out * profile.pressures.front())
        warnings.add(
            text(profile.name, " ends at ", profile.heights.back() / 1e5, " km, and the air above is left out"));
    std::size_t count = std::max<std::size_t>({airmasses_.size(), angles_.size(), waters_.size(), 1});
    for (const auto &[gas, list] : factors_) {
        if (place_of(gas) == gases.size())
            settings.refuse("scale-column",
                            text("names ", printable(gas), ", which has no lines or continuum here; leave it out"));
        count = std::max(count, list.size());
    }
    const double steepest = !angles_.empty() ? std::ranges::max(angles_)
                            : !airmasses_.empty() && std::ranges::max(airmasses_) > grazing_airmass
                                ? std::numbers::pi / 2
                                : 0;
    const auto path =
        std::make_shared<const SlantPath>(std::move(profile), gases, altitude_, steepest, options.engine.tolerance,
                                          options.quantity == TRIFID_QUANTITY_RADIANCE);
    const std::size_t water = place_of("H2O");
    const double own_water = water < gases.size() ? precipitable_water(path->column(water)) : 0,
                 greatest = path->airmass(path->greatest_angle());
    if (!waters_.empty() && own_water == 0)
        settings.refuse("pwv", "would change nothing, since water has no lines or continuum here; leave it out");
    Scene made = {gases, {}};
    made.parameters.sight_at = [path](std::span<const double> values) {
        return path->sight(path->angle_of(values.back()), values.first(values.size() - 1));
    };
    for (std::size_t k = 0; k < count; k++) {
        const auto element = [&](const std::vector<double> &list) {
            require(list.size() == 1 || list.size() == count,
                    "the atmosphere's lists have different lengths; give one value, or one for each");
            return list[k % list.size()];
        };
        std::vector<double> factors(gases.size(), 1);
        for (const auto &[gas, list] : factors_) factors[place_of(gas)] = element(list);
        if (!waters_.empty()) factors[water] = element(waters_) / own_water;
        const double airmass = !angles_.empty()     ? path->airmass(element(angles_))
                               : airmasses_.empty() ? 1
                                                    : element(airmasses_);
        if (!(airmass >= 1 && airmass <= greatest))
            settings.refuse("airmass",
                            text("is ", airmass, "; give from 1, at the zenith, to about 35, at the horizon"));
        const double angle = angles_.empty() ? path->angle_of(airmass) : element(angles_);
        made.sights.push_back(path->sight(angle, factors));
        std::string label = text("airmass ", number_text(airmass, 6), ", zenith angle ",
                                 number_text(angle * 180 / std::numbers::pi, 5));
        if (own_water > 0) label += text(", PWV ", number_text(own_water * factors[water], 4), " mm");
        for (const auto &[gas, list] : factors_) label += text(", ", printable(gas), " times ", element(list));
        made.labels.push_back(label);
        for (std::size_t gas = 0; k == 0 && gas < gases.size(); gas++)
            made.parameters.all.push_back({gases[gas], factors[gas], 0, HUGE_VAL});
        if (k == 0) made.parameters.all.push_back({"airmass", airmass, 1, greatest});
        made.parameter_values.emplace_back(factors).push_back(airmass);
    }
    made.water = own_water;
    made.notes = {{"atmosphere", text(profile_.name, ", seen from ", altitude_ / 1e5, " km")}};
    return made;
}

} // namespace trifid
