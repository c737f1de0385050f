// The gas that a request describes: its conditions, its mixture, its layers, and the variables that it names.
#include "request/gas_settings.hpp"

#include "io/unicode.hpp"
#include "request/gas_tables.hpp"
#include "request/line_source.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_layers_requested = 10'000'000;

/// What is said of one layer, or of all that do not say it themselves. A list has one value, or one for each sight.
struct GivenLayer {
    std::map<std::string_view, std::vector<double>> lists = {}; ///< by setting
    std::vector<std::pair<std::string, std::vector<double>>> fractions = {};
    std::vector<trifid_population> populations = {};
    std::optional<bool> is_treanor = std::nullopt;
};

/// [GAS=]FILE, or one row of such a file as numbers.
std::vector<trifid_population> read_populations(Settings &settings)
{
    std::vector<trifid_population> populations;
    for (const Settings::Value &value : settings.take("populations")) {
        const auto [gas, path] = value.numbers ? std::pair(value.key, "") : keyed_file(value.words);
        if (!gas.empty() && gas != "0" && molecule_number(gas) == 0)
            settings.refuse("populations",
                            text("names an unknown molecule, '", printable(gas), "'; use HITRAN's formula, or none"));
        NumberTable table =
            value.numbers ? NumberTable{settings.spelled("populations"), {}, {}} : read_number_table(path);
        for (std::size_t k = 0; value.numbers && k < value.numbers->size(); k++)
            table.columns.push_back({"", {(*value.numbers)[k]}});
        std::ranges::copy(populations_in(table, molecule_number(gas)), std::back_inserter(populations));
    }
    return populations;
}

GivenLayer read_layer(Settings &settings)
{
    GivenLayer layer = {{},
                        read_fractions(settings),
                        read_populations(settings),
                        settings.choice<bool>("distribution", {{"boltzmann", false}, {"treanor", true}})};
    for (const auto &[name, unit] : {std::pair("temperature", units::kelvin),
                                     {"tvib", units::kelvin},
                                     {"trot", units::kelvin},
                                     {"tvib1", units::kelvin},
                                     {"tvib2", units::kelvin},
                                     {"tvib3", units::kelvin},
                                     {"pressure", units::atmosphere},
                                     {"path-length", units::centimetre}}) {
        if (!settings.has(name)) continue;
        for (const double value : layer.lists[name] = settings.numbers(name, unit))
            if (unit.dimension == Dimension::temperature && value <= 0)
                settings.refuse(name, text("is ", value, " K; give a positive temperature"));
    }
    return layer;
}

std::vector<GivenLayer> read_layers(Settings &settings)
{
    std::vector<GivenLayer> layers;
    for (const Settings::Value &value : settings.take("layers")) {
        if (value.layer) {
            Settings own = *value.layer;
            layers.push_back(read_layer(own));
            own.finish();
            continue;
        }
        const NumberTable table = read_number_table(value.words);
        const std::size_t first = layers.size();
        layers.resize(first + table.rows());
        for (const LayerColumn &column : layer_columns(table, settings.has("path-length") || settings.has("gravity")))
            for (std::size_t row = 0; row < table.rows(); row++) {
                GivenLayer &layer = layers[first + row];
                (column.setting == "mole-fraction" ? layer.fractions.emplace_back(column.gas, 0).second
                                                   : layer.lists[column.setting]) = {column.values[row]};
            }
    }
    return layers;
}

class SceneBuilder {
public:
    SceneBuilder(Settings &settings, trifid_quantity quantity)
        : settings_(settings), usual_(read_layer(settings)), layers_(read_layers(settings)),
          // A cross-section is that of a molecule in air, as HITRAN's and a grid's are.
          usual_fraction_(quantity == TRIFID_QUANTITY_CROSS_SECTION ? 0 : 1)
    {
        if (layers_.empty()) layers_.emplace_back();
        survey(usual_, quantity);
        for (const GivenLayer &layer : layers_) survey(layer, quantity);
        if (has_bare_fraction_ && !scene_.gases.empty())
            settings.refuse("mole-fraction",
                            "is of no one gas in some places, and of named gases in others; name each by its formula");
        require(count_ * layers_.size() <= most_layers_requested,
                text("there are more than ", most_layers_requested, " layers in all; give fewer"));
        check_overridden();
    }

    Scene build()
    {
        for (std::size_t k = 0; k < count_; k++) {
            Sight &sight = scene_.sights.emplace_back();
            for (const GivenLayer &layer : layers_) sight.push_back(layer_at(layer, k));
        }
        return std::move(scene_);
    }

private:
    void count(std::string_view name, const std::vector<double> &list)
    {
        if (list.size() != 1 && count_ != 1 && list.size() != count_)
            settings_.refuse(name, text("has ", list.size(), " values, and another list has ", count_,
                                        "; give one value, or one for each condition"));
        count_ = std::max(count_, list.size());
    }

    void survey(const GivenLayer &layer, trifid_quantity quantity)
    {
        for (const auto &[name, list] : layer.lists) count(name, list);
        for (const auto &[gas, list] : layer.fractions) {
            count("mole-fraction", list);
            has_bare_fraction_ = has_bare_fraction_ || gas.empty();
            if (!gas.empty() && std::ranges::count(scene_.gases, lower_case(gas), lower_case) == 0)
                scene_.gases.push_back(gas);
        }
        if (layer.lists.contains("path-length") && quantity < TRIFID_QUANTITY_OPTICAL_DEPTH && layers_.size() == 1)
            settings_.refuse("path-length", text("does not change this quantity; give ", settings_.spelled("quantity"),
                                                 " as transmittance or another, or leave it out"));
    }

    static const std::vector<double> *fraction_in(const GivenLayer &layer, const std::string &gas)
    {
        for (const auto &[name, list] : layer.fractions)
            if (lower_case(name) == lower_case(gas)) return &list;
        return nullptr;
    }

    void check_overridden() const
    {
        const auto check = [&](std::string_view name, const std::string &of, const auto &has_own) {
            if (std::ranges::all_of(layers_, has_own))
                settings_.refuse(
                    name, text("would change nothing", of, ", since each of the layers has its own; leave it out"));
        };
        for (const auto &given : usual_.lists)
            check(given.first, "", [&](const GivenLayer &layer) { return layer.lists.contains(given.first); });
        for (const auto &given : usual_.fractions)
            check("mole-fraction", given.first.empty() ? "" : " for " + printable(given.first),
                  [&](const GivenLayer &layer) { return fraction_in(layer, given.first) != nullptr; });
        if (!usual_.populations.empty())
            check("populations", "", [](const GivenLayer &layer) { return !layer.populations.empty(); });
    }

    [[nodiscard]] Layer layer_at(const GivenLayer &own, std::size_t k) const
    {
        const auto element = [&](const std::vector<double> &list) { return list[k % list.size()]; };
        const auto value = [&](std::string_view name, double otherwise) {
            for (const GivenLayer *layer : {&own, &usual_})
                if (const auto found = layer->lists.find(name); found != layer->lists.end())
                    return element(found->second);
            return otherwise;
        };
        const auto fraction = [&](const std::string &gas, double otherwise) {
            for (const GivenLayer *layer : {&own, &usual_})
                if (const std::vector<double> *list = fraction_in(*layer, gas)) return element(*list);
            return otherwise;
        };
        const double rotational = value("trot", 0);
        Layer layer = {value("temperature", rotational != 0 ? 0 : 296),
                       value("pressure", 1),
                       value("path-length", 1),
                       {},
                       value("tvib", 0),
                       rotational,
                       (own.populations.empty() ? usual_ : own).populations,
                       {},
                       value("tvib1", 0),
                       value("tvib2", 0),
                       value("tvib3", 0),
                       own.is_treanor.value_or(usual_.is_treanor.value_or(false))};
        for (const std::string &gas : scene_.gases) layer.fractions.push_back(fraction(gas, 0));
        if (scene_.gases.empty()) layer.fractions = {fraction("", usual_fraction_)};
        return layer;
    }

    Settings &settings_;
    GivenLayer usual_;
    std::vector<GivenLayer> layers_;
    double usual_fraction_;
    std::size_t count_ = 1;
    bool has_bare_fraction_ = false;
    Scene scene_;
};

bool has_lines(const std::string &gas, std::span<const Absorber> lists)
{
    for (const Absorber &list : lists)
        for (const auto &[species, count] : list.lines.catalogue().tally.species)
            if (lower_case(count.isotopologue->formula) == gas || lower_case(count.isotopologue->name) == gas)
                return true;
    return false;
}

std::vector<Variable> in_all_layers(const Settings &settings, std::string_view setting, const std::string &name,
                                    const Scene &scene, std::span<const Absorber> lists)
{
    std::string lower = lower_case(name);
    if (is_among(lower, " mole_fraction mole-fraction ")) lower = "x";
    if (is_among(lower, " planet_radius planet-radius ")) lower = "radius";
    if (is_among(lower, " cloud_top cloud-top ")) lower = "cloud";
    if (lower == "temperature") lower = "t";
    if (lower == "pressure") lower = "p";
    std::vector<Variable> found;
    for (std::size_t k = 0; k < scene.parameters.all.size(); k++) {
        const std::string own = scene.parameters.all[k].name;
        if (lower == lower_case(own)) return {{Variable::every, -1, k, printable(name)}};
        if (lower == "pwv" && lower_case(own) == "h2o" && scene.water > 0)
            return {{Variable::every, -1, k, printable(name), nullptr, "mm", scene.water}};
        if (lower == "columns" && own != "airmass" && has_lines(lower_case(own), lists))
            found.push_back({Variable::every, -1, k, printable(own)});
    }
    if (!found.empty()) return found;
    if (!scene.parameters.all.empty() && (setting != "gradient" || !is_among(lower.substr(0, 2), " t p x x_ ")))
        settings.refuse(setting, text("names ", printable(name),
                                      "; with an atmosphere, use airmass, pwv, columns, or a gas that absorbs here"));
    for (const auto &[word, kind] :
         {std::pair("radius", Variable::radius), {"gravity", Variable::gravity}, {"cloud", Variable::cloud}})
        if (scene.planet && lower == word) return {{kind, -1, 0, printable(name)}};
    for (std::size_t k = 0; k < scene.gases.size(); k++)
        if (const std::string gas = lower_case(scene.gases[k]);
            lower == gas || lower == "x_" + gas || (lower == "x" && has_lines(gas, lists)))
            found.push_back({Variable::fraction, -1, k, "x_" + printable(scene.gases[k])});
    if (found.size() == 1) found[0].name = printable(name);
    if (!found.empty()) return found;
    if (lower.starts_with("x_") && (!scene.gases.empty() || !has_lines(lower.substr(2), lists)))
        settings.refuse(setting, text("names ", printable(name), ", and there is no such gas; name it in ",
                                      settings.spelled("mole-fraction"), " too"));
    const std::string symbol = lower.starts_with("x_") || lower == "x"               ? "x"
                               : is_among(lower, " length path-length path_length ") ? "L"
                               : is_among(lower, " t p ")                            ? lower
                                                                                     : name;
    return {{settings.choice_in<Variable::Kind>(setting, symbol,
                                                {{"T", Variable::temperature},
                                                 {"p", Variable::pressure},
                                                 {"x", Variable::fraction},
                                                 {"L", Variable::length},
                                                 {"Tvib", Variable::vibrational},
                                                 {"Trot", Variable::rotational},
                                                 {"Tvib1", Variable::symmetric},
                                                 {"Tvib2", Variable::bending},
                                                 {"Tvib3", Variable::asymmetric}}),
             -1, 0, printable(name)}};
}

} // namespace

Parameters Scene::parameters_of(std::size_t sight) const
{
    Parameters own = parameters;
    for (std::size_t k = 0; k < own.all.size(); k++) own.all[k].value = parameter_values[sight][k];
    return own;
}

bool Scene::is_in_equilibrium() const
{
    return std::ranges::all_of(sights[0], &Layer::is_in_equilibrium);
}

std::vector<std::pair<std::string, std::vector<double>>> read_fractions(Settings &settings, std::string_view name)
{
    std::vector<std::pair<std::string, std::vector<double>>> fractions;
    const auto add = [&](const std::string &gas, const Settings::Value &value) {
        const auto is_same = [&](const auto &other) { return lower_case(other.first) == lower_case(gas); };
        if (!fractions.empty() && fractions[0].first.empty() != gas.empty())
            settings.refuse(
                name,
                "has a bare value among named gases; write each as GAS=X, with a full stop for the decimal point");
        if (!gas.empty() && std::ranges::any_of(fractions, is_same))
            settings.refuse(name, text("has ", printable(gas), " named twice; give it one mole fraction"));
        if (fractions.empty() || !gas.empty()) fractions.emplace_back(gas, 0);
        for (Measures &part : settings.measures_in(name, value))
            std::ranges::copy(settings.converted(name, std::move(part), units::one),
                              std::back_inserter(fractions.back().second));
        if (fractions.back().second.empty()) settings.refuse(name, "is empty; give at least one value");
    };
    for (const Settings::Value &value : settings.take(name)) {
        if (value.numbers || value.words.find('=') == std::string::npos) {
            add(value.key, value);
            continue;
        }
        for (const std::string &part : split_at(value.words, ',')) {
            const std::size_t equals = part.find('=');
            add(equals == std::string::npos ? "" : std::string(trimmed(part.substr(0, equals))),
                {part.substr(equals + 1)});
        }
    }
    return fractions;
}

Scene read_scene(Settings &settings, trifid_quantity quantity)
{
    return SceneBuilder(settings, quantity).build();
}

std::vector<Variable> variables_named(const Settings &settings, std::string_view setting, const std::string &word,
                                      const Scene &scene, std::span<const Absorber> lists)
{
    const std::size_t at = word.find('@');
    std::vector<Variable> whole = in_all_layers(settings, setting, word.substr(0, at), scene, lists), found;
    if (at == std::string::npos) return whole;
    if (whole[0].kind >= Variable::every)
        settings.refuse(setting, text("names ", shown(word), ", which is of no one layer; leave out the @"));
    const bool is_each = lower_case(word.substr(at + 1)) == "each";
    const int layers = static_cast<int>(scene.sights[0].size()),
              first = is_each ? 1 : settings.whole_in(setting, word.substr(at + 1));
    if (first < 1 || first > layers)
        settings.refuse(setting,
                        text("names ", shown(word), "; count the layers from 1 to ", layers, ", or write @each"));
    for (const Variable &variable : whole)
        for (int layer = first; layer <= (is_each ? layers : first); layer++)
            found.push_back({variable.kind, layer - 1, variable.gas, text(variable.name, "@", layer)});
    return found;
}

Unit unit_of(Variable::Kind kind)
{
    return kind == Variable::pressure                              ? units::atmosphere
           : kind == Variable::fraction || kind >= Variable::every ? units::one
           : kind == Variable::length                              ? units::centimetre
                                                                   : units::kelvin;
}

} // namespace trifid
