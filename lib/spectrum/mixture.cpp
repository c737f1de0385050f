// The absorbing parts of a mixture: each one's lines on the device, and what a layer is to them.
#include "spectrum/mixture.hpp"

#include "lines/levels.hpp"
#include "lines/physics.hpp"
#include "runtime/host_memory.hpp"
#include "runtime/text.hpp"
#include "spectrum/continua/continuum.hpp"
#include "spectrum/populations.hpp"
#include "spectrum/transfer/quantity.hpp"

namespace trifid {
namespace {

std::optional<std::size_t> gas_named(const ModelOptions &options, const std::string &name)
{
    const auto found = std::ranges::find(options.gases, lower_case(name), lower_case);
    return found == options.gases.end() ? std::nullopt : std::optional<std::size_t>(found - options.gases.begin());
}

double memory_for_lines(const ModelOptions &options)
{
    return memory_limit_or_default(options.engine.memory_bytes);
}

void open_sources(Workspace &workspace, Component &component, const ModelOptions &options, const SpectrumOptions &sums)
{
    Absorber plain = component.absorber;
    component.split = plain.splits->of(plain.lines, {sums.profile, sums.mixes, options.line_variables},
                                       memory_for_lines(options) / 8);
    if (component.split) plain.lines = component.split->plain;
    if (component.split && component.split->others)
        component.profiles = std::make_unique<ProfileLines>(workspace, component.split);
    component.sources = std::make_unique<LineSources>(workspace, std::move(plain), component.own(sums));
}

void warn_of_unused(std::span<const Component> components, const SpectrumOptions &sums, Warnings &warnings)
{
    const auto none_has = [&](auto count_in) {
        return !components.empty() && std::ranges::none_of(components, [&](const Component &one) {
            return one.split && (count_in(*one.split) > 0 || !one.split->choice.variables.empty());
        });
    };
    if (sums.mixes && none_has([](const ProfileSplit &split) { return split.mixing_count; }))
        warnings.add("none of the lines has parameters of line mixing, so there is none");
    if (sums.profile > TRIFID_PROFILE_VOIGT &&
        none_has([&](const ProfileSplit &split) { return split.counts[sums.profile - TRIFID_PROFILE_VOIGT]; }))
        warnings.add("none of the lines has parameters for the profile that is named, so each takes a simpler one");
}

void split(const Absorber &list, const ModelOptions &options, std::vector<Component> &components)
{
    const Catalogue &catalogue = list.lines.catalogue();
    std::map<std::size_t, std::vector<Species>> by_gas;
    for (const auto &[species, count] : catalogue.tally.species) {
        const char *formula = count.isotopologue->formula;
        std::optional<std::size_t> gas = options.gases.empty() ? 0 : gas_named(options, count.isotopologue->name);
        if (!gas) gas = gas_named(options, formula);
        if (!gas)
            throw Error(TRIFID_ERROR_ARGUMENT, text("there are lines of ", formula,
                                                    ", which is not among the gases; "
                                                    "give its mole fraction, or leave its lines out"));
        by_gas[*gas].push_back(species);
    }
    const double memory = memory_for_lines(options);
    for (const auto &[gas, species] : by_gas) {
        Absorber part = {by_gas.size() == 1 ? list.lines : list.lines.only(species, memory / 8),
                         {},
                         list.partition_files,
                         gas == by_gas.begin()->first ? list.origins : std::vector<std::string>()};
        for (const Species one : species) part.partitions[one] = list.partitions.at(one);
        if (by_gas.size() == 1) part.splits = list.splits;
        components.push_back({std::move(part), gas});
    }
}

void find_partners(Component &component, const ModelOptions &options, std::span<const Component> all,
                   Warnings &warnings)
{
    const Catalogue &catalogue = component.absorber.lines.catalogue();
    component.partners.resize(catalogue.broadeners.size() - 1);
    for (std::size_t gas = 0; options.has_partners && gas < options.gases.size(); gas++) {
        const std::string name = lower_case(options.gases[gas]);
        if (gas == component.gas || name == catalogue.broadeners[0] || name == "e-") continue;
        Coverage whole;
        for (const auto &[species, table] : component.absorber.partitions) {
            const auto known = catalogue.coverage.find({name, species});
            whole.has = whole.has || (known != catalogue.coverage.end() && known->second.has);
            whole.lacks = whole.lacks || known == catalogue.coverage.end() || known->second.lacks;
        }
        for (std::size_t k = 0; whole.has && k < component.partners.size(); k++)
            if (catalogue.broadeners[k + 1] == name) component.partners[k] = gas;
        if (!whole.lacks || (is_in_air(name) && catalogue.broadeners[0] == "air")) continue;
        const std::string lack = text(whole.has ? "some" : "the", " lines of ", printable(options.gases[component.gas]),
                                      " have no widths for ", printable(options.gases[gas]));
        if (std::ranges::count(all, gas, &Component::gas) == 0 && options.continua.empty() && !options.is_transit())
            throw Error(TRIFID_ERROR_DATA,
                        text(lack, ", which has no lines of its own; load a HAPI table or ExoMol set "
                                   "that has them, or name a fallback, such as air"));
        warnings.add(text(lack, ", so it broadens them as ", printable(catalogue.broadeners[0]),
                          " does; name a fallback to choose"));
    }
}

/// Lists that are apart cannot give each other's ExoMol sets their abundances.
void check_apart(const Component &first, const Component &second)
{
    for (const auto &[species, count] : first.absorber.lines.catalogue().tally.species)
        for (const auto &[other, other_count] : second.absorber.lines.catalogue().tally.species) {
            const trifid_isotopologue &set = *count.isotopologue, &facts = *other_count.isotopologue;
            require(species < species_count() || std::string_view(set.formula) != facts.formula ||
                        std::string_view(set.name) == facts.name,
                    text(set.name, " and ", facts.name,
                         " are one gas in two lists, and an ExoMol set has no abundance in it; "
                         "load them as one list, or give each its own mole fraction"));
        }
}

} // namespace

SlopedLayer::SlopedLayer(const Sight &sight, std::size_t at, std::span<const Variable> variables,
                         const ModelOptions &options, std::span<const Component> components, double its_scale)
    : layer(sight[at]), scale(its_scale), duals{{layer, nullptr}}
{
    for (std::size_t k = 0; k < variables.size(); k++) {
        if (!variables[k].touches(at)) continue;
        planes.push_back(k + 1);
        duals.emplace_back(layer, &variables[k], at);
    }
    double of_populations = HUGE_VAL;
    for (const Component &component : components)
        of_populations = std::min(of_populations, boltzmann_of(component.absorber, layer.populations));
    for (const DualLayer &dual : duals) {
        const Dual source = source_boltzmann(dual, of_populations);
        boltzmann.push_back(boltzmann.empty() ? source.value : source.slope);
        amounts.emplace_back();
        for (std::size_t gas = 0; gas < layer.fractions.size(); gas++)
            amounts.back().push_back(scale * amount_of(options, dual, dual.fractions[gas]));
    }
}

/// A slope is that of the amount times the cross-section and, if the lines feel the variable, the reverse too.
std::vector<Component::Pass> Component::passes(const SlopedLayer &layer, int process, bool needed,
                                               bool of_profiles) const
{
    const auto gas_for = [&](std::size_t plane) {
        Gas made = gas_in(layer.duals[plane]);
        made.state.process = process;
        if (const int k = layer.duals[plane].line_variable; of_profiles && k >= 0 && split->line_of[k])
            made.line_variable = k;
        if (process == Float64::IN_EQUILIBRIUM) return made;
        made.departures = departures_of(absorber, layer.duals[plane], layer.layer.populations);
        made.state.source_boltzmann = {layer.boltzmann[0], plane > 0 ? layer.boltzmann[plane] : 0};
        return made;
    };
    const double amount = layer.amounts[0][gas].value;
    std::vector<Pass> all = {{{gas_for(0)}, {{0, 0, 0, amount}}}};
    bool adds = amount != 0;
    for (std::size_t plane = 1; plane < layer.duals.size(); plane++) {
        const double growth = layer.amounts[plane][gas].slope;
        adds = adds || growth != 0;
        Gas sloped = gas_for(plane);
        if (amount == 0 || sloped == all[0].gases[0]) {
            if (growth != 0) all[0].terms.push_back({plane, 0, 0, growth});
            continue;
        }
        if (all.back().gases.size() == Float64::MOST_PLANES) all.push_back({{all[0].gases[0]}, {}});
        all.back().terms.push_back({plane, all.back().gases.size(), amount, growth});
        all.back().gases.push_back(std::move(sloped));
    }
    return adds || needed ? all : std::vector<Pass>();
}

std::vector<Conditions> Component::conditions_in(std::span<const Sight> sights) const
{
    std::vector<Conditions> conditions;
    for (const Sight &sight : sights)
        for (const Layer &layer : sight) {
            if (!layer.is_in_equilibrium() || std::ranges::any_of(partners, [&](const auto &partner) {
                    return partner && (layer.fractions[*partner] > 0 || !layer.fillers.empty());
                }))
                return {};
            conditions.push_back({layer.temperature, layer.pressure, layer.fractions[gas]});
        }
    return conditions;
}

SpectrumOptions Component::own(SpectrumOptions sums) const
{
    if (has_pedestal) sums.wing_cut = water_cut, sums.has_pedestal = true;
    return sums;
}

Gas Component::gas_in(const DualLayer &layer) const
{
    DualConditions conditions = {layer.temperature, layer.pressure, layer.fractions[gas], layer.rotational, {},
                                 layer.drift};
    for (const std::optional<std::size_t> &partner : partners)
        conditions.partners.push_back(partner ? layer.fractions[*partner] : 0);
    return {conditions, absorber.lines.catalogue(), absorber.partitions};
}

std::vector<Component> components_of(Workspace &workspace, std::span<const Absorber> lists, const ModelOptions &options,
                                     SpectrumOptions sums, Warnings &warnings)
{
    if (options.gases.empty()) require_one_molecule(lists, "select one, or name each among a model's gases");
    std::vector<Component> components;
    for (const Absorber &list : lists) split(list, options, components);
    sums.memory_bytes /= static_cast<double>(std::max<std::size_t>(components.size(), 1));
    for (Component &component : components) {
        if (options.quantity == TRIFID_QUANTITY_CROSS_SECTION && component.gas != components[0].gas)
            throw Error(TRIFID_ERROR_ARGUMENT,
                        "a cross-section is of one gas, and there are lines of several; keep one "
                        "molecule, or ask for the absorption coefficient");
        for (const Component &other : components)
            if (&other != &component && other.gas == component.gas) check_apart(component, other);
        find_partners(component, options, components, warnings);
        component.has_pedestal =
            options.cuts_water() && component.absorber.lines.catalogue().molecules() == std::vector<std::string>{"H2O"};
        open_sources(workspace, component, options, sums);
    }
    warn_of_unused(components, sums, warnings);
    return components;
}

std::vector<double> molar_masses(const ModelOptions &options, std::span<const Component> components)
{
    std::map<std::string, double> known = {{"e-", 0},     {"h", 1.008},   {"he", 4.0026},
                                           {"ne", 20.18}, {"ar", 39.948}, {"air", physics::mass_of_air}};
    for (std::size_t at = 0; at < species_count(); at++) {
        const trifid_isotopologue &facts = isotopologue_of(static_cast<Species>(at));
        known.try_emplace(lower_case(facts.formula), facts.molar_mass_g);
    }
    for (const Component &component : components)
        for (const auto &[species, count] : component.absorber.lines.catalogue().tally.species)
            known.try_emplace(lower_case(options.gases.at(component.gas)), count.isotopologue->molar_mass_g);
    std::vector<double> masses;
    for (const std::string &gas : options.gases) {
        require(known.contains(lower_case(gas)),
                text("the mass of ", printable(gas), " is not known; check its formula, or give its lines"));
        masses.push_back(known[lower_case(gas)]);
    }
    return masses;
}

void check(std::span<const Component> components, const Layer &layer, double tolerance)
{
    const DualLayer plain(layer, nullptr);
    std::size_t named = 0;
    bool has_vibration = components.empty();
    for (const Component &component : components) {
        const Catalogue &catalogue = component.absorber.lines.catalogue();
        if (const Gas gas = component.gas_in(plain); component.absorber.lines.packed)
            inner_tolerance(tolerance, catalogue, gas);
        if (layer.is_in_equilibrium()) continue;
        named += check_populations(component.absorber, layer.populations);
        has_vibration = has_vibration || !catalogue.levels->all.empty();
    }
    if (named == 0 && !layer.populations.empty() && !components.empty())
        throw Error(TRIFID_ERROR_DATA,
                    "none of the populations is of a level that has lines; check their quantum numbers");
    if (layer.has_modes() && !components.empty() && std::ranges::none_of(components, [](const Component &one) {
            return std::ranges::count(one.absorber.lines.catalogue().molecules(), "CO2") > 0;
        }))
        refuse_argument("only CO2 has modes with temperatures of their own; give one vibrational temperature");
    if (!has_vibration && (plain.vibrational.value != plain.rotational.value || layer.has_modes()))
        throw Error(TRIFID_ERROR_DATA,
                    "none of the lines has vibrational levels that can be told apart, as those of diatomic molecules "
                    "and CO2 can; give one temperature, or a list with quantum numbers");
}

bool covers(std::span<const Component> components, const Layer &layer)
{
    const DualLayer plain(layer, nullptr);
    for (const Component &component : components)
        for (const auto &[species, table] : component.absorber.partitions)
            if (!table->covers(plain.rotational.value) || !table->covers(plain.vibrational.value)) return false;
    return true;
}

} // namespace trifid
