// The section of a .tfl file that describes the whole list, as JSON.

#include "lines/packed_about.hpp"

#include "io/json.hpp"
#include "runtime/version.hpp"

namespace trifid {
namespace {

constexpr std::pair<const char *, double Rounding::*> rounding_keys[] = {{"position", &Rounding::position},
                                                                         {"shift", &Rounding::shift},
                                                                         {"hwhm", &Rounding::hwhm},
                                                                         {"log_intensity", &Rounding::log_intensity},
                                                                         {"energy", &Rounding::energy},
                                                                         {"exponent", &Rounding::exponent},
                                                                         {"relative_shift", &Rounding::relative_shift}};

void write_species(const Catalogue &catalogue, Species species, Json &json)
{
    const trifid_species &count = catalogue.tally.species.at(species);
    json["molecule"] = count.isotopologue->molecule;
    json["isotopologue"] = count.isotopologue->isotopologue;
    json["lines"] = count.line_count;
    json["from"] = count.wavenumber_min_cm1;
    json["to"] = count.wavenumber_max_cm1;
    json["intensity"] = count.intensity_sum_cm;
    if (const std::shared_ptr<const OwnSpecies> own = catalogue.own(species)) {
        Json &facts = json["own"] = Json::object();
        facts["name"] = own->name;
        facts["mass"] = own->facts.molar_mass_g;
        facts["source"] = own->partition.source();
        facts["temperatures"] = own->partition.temperatures();
        facts["sums"] = own->partition.sums();
    }
}

/// Text from a file may have anything in it. What Trifid wrote is already printable, and stays as it is.
std::string words_in(const Json &json)
{
    return printable(json.get<std::string>());
}

Species read_species(const Json &json, Catalogue &catalogue, const std::string &name)
{
    const int molecule = json.at("molecule"), isotopologue = json.at("isotopologue");
    const std::optional<Species> known = find_species(molecule, isotopologue);
    const trifid_isotopologue *facts = known ? &isotopologue_of(*known) : nullptr;
    Species species = known.value_or(0);
    if (json.contains("own")) {
        const Json &own = json["own"];
        if (own.at("temperatures").size() != own.at("sums").size() || !(own.at("mass").get<double>() >= 1))
            refuse_packed(name, "is damaged in its species");
        const auto made = std::make_shared<OwnSpecies>(
            words_in(own.at("name")), own["mass"],
            PartitionTable::from_user(own["temperatures"], own["sums"], words_in(own.at("source"))), facts);
        species = catalogue.adopt(made);
        facts = &made->facts;
    } else if (facts == nullptr) {
        throw Error(TRIFID_ERROR_DATA,
                    text(name, ": ", explain_unknown_species(molecule, isotopologue), "; use a newer Trifid"));
    }
    catalogue.tally.add(species, {facts, json.at("lines"), json.at("from"), json.at("to"), json.at("intensity")});
    return species;
}

} // namespace

std::string about_text(const Catalogue &catalogue, const PageStore &store)
{
    JsonTree tree(Json::object());
    Json &json = tree.root;
    json["program"] = std::string("trifid ") + library_version;
    json["quanta"] = store.has_quanta;
    json["unknown_energies"] = catalogue.tally.unknown_energies;
    json["rounding"] = Json::object();
    for (const char *list : {"sources", "species", "broadeners"}) json[list] = Json::array();
    for (const std::string &source : catalogue.sources) json["sources"].push_back(printable(source));
    for (const Species species : store.slots)
        write_species(catalogue, species, json["species"].emplace_back(Json::object()));
    for (const PageStore::Gas &gas : store.gases) json["broadeners"].push_back(printable(gas.name));
    for (const auto &[key, member] : rounding_keys) json["rounding"][key] = std::min(catalogue.rounding.*member, 1e30);
    return json.dump();
}

PackedAbout read_about(std::string_view words, const std::string &name)
{
    PackedAbout about;
    try {
        const JsonTree tree(Json::parse(words));
        const Json &json = tree.root;
        if (json.at("species").size() > most_species || json.at("broadeners").empty())
            refuse_packed(name, "is damaged in its description");
        for (const Json &source : json.at("sources")) about.catalogue.sources.push_back(words_in(source));
        for (const Json &species : json["species"]) about.slots.push_back(read_species(species, about.catalogue, name));
        for (const Json &gas : json["broadeners"]) about.gases.push_back(words_in(gas));
        for (const auto &[key, member] : rounding_keys)
            about.catalogue.rounding.*member = std::abs(json.at("rounding").at(key).get<double>());
        about.has_quanta = json.at("quanta");
        about.catalogue.tally.unknown_energies = json.at("unknown_energies");
    } catch (const Json::exception &) {
        refuse_packed(name, "is damaged in its description");
    }
    return about;
}

} // namespace trifid
