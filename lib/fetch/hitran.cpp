// Where hitran.org keeps HITRAN's lines, HITEMP's, and collision-induced absorption.
#include "fetch/databases.hpp"
#include "fetch/site.hpp"
#include "io/output.hpp"

namespace trifid {
namespace {

constexpr const char *hitran_root = "https://hitran.org";
constexpr double past_all_lines = 1e5; // cm-1

struct GlobalNumber {
    int molecule, isotopologue, global;
};

constexpr GlobalNumber global_numbers[] = {
#include "fetch/global_numbers.inc"
};

struct HitempFile {
    const char *gas, *name, *citation;
};

constexpr HitempFile hitemp_files[] = {{"CO2", "02_HITEMP2024", "Hargreaves et al., JQSRT 333, 109324 (2025)"},
                                       {"N2O", "04_HITEMP2019", "Hargreaves et al., JQSRT 232, 35 (2019)"},
                                       {"CO", "05_HITEMP2019", "Li et al., ApJS 216, 15 (2015)"},
                                       {"CH4", "06_HITEMP2020", "Hargreaves et al., ApJS 247, 55 (2020)"},
                                       {"NO", "08_HITEMP2019", "Hargreaves et al., JQSRT 232, 35 (2019)"},
                                       {"NO2", "10_HITEMP2019", "Hargreaves et al., JQSRT 232, 35 (2019)"},
                                       {"OH", "13_HITEMP2020", "Brooke et al., JQSRT 168, 142 (2016)"}};
constexpr int water_edges[] = {0,    50,   150,  250,  350,  500,  600,  700,  800,  900,   1000, 1150,
                               1300, 1500, 1750, 2000, 2250, 2500, 2750, 3000, 3250, 3500,  4150, 4500,
                               5000, 5500, 6000, 6500, 7000, 7500, 8000, 8500, 9000, 11000, 30000};

/// The columns of line shapes and mixing, as HAPI asks for them.
std::vector<std::string> shape_columns()
{
    std::vector<std::string> names = {"n_self",       "delta_self", "nu_HT_air",
                                      "kappa_HT_air", "eta_HT_air", "Y_HT_air_296"};
    const auto add = [&](std::initializer_list<const char *> stems, const std::string &ending) {
        for (const char *stem : stems) names.push_back(stem + ending);
    };
    for (const std::string gas : {"_air", "_self"}) {
        add({"deltap", "y", "SD"}, gas);
        add({"gamma_SDV_0", "gamma_SDV_2", "delta_SDV_0", "deltap_SDV", "Y_SDV"}, gas + "_296");
    }
    for (const char *ending : {"_air_296", "_self_50", "_self_150", "_self_296", "_self_700"})
        add({"gamma_HT_0", "n_HT", "gamma_HT_2", "delta_HT_0", "deltap_HT", "delta_HT_2"}, ending);
    add({"nu_HT", "kappa_HT", "eta_HT"}, "_self");
    add({"Y_HT"}, "_self_296");
    return names;
}

std::string five_digits(int number)
{
    return std::to_string(100'000 + number).substr(1);
}

} // namespace

Delivery order_hitran(const Order &order)
{
    std::vector<std::string> numbers;
    for (const GlobalNumber &one : global_numbers)
        if (const auto species = find_species(one.molecule, one.isotopologue);
            species && isotopologue_of(*species).formula == order.what)
            numbers.push_back(text(one.global));
    Site site("HITRAN", hitran_root, order.progress, order.warnings);
    const std::string path = text("/lbl/api?iso_ids_list=", joined(numbers, ","), "&numin=", order.copy.low,
                                  "&numax=", std::min(order.copy.high, past_all_lines));
    order.copy.source = site.url(path);
    order.copy.citation = "cite Gordon et al., JQSRT 277, 107949 (2022), or the edition of that date";
    const std::filesystem::path file = order.folder / (order.what + ".par");
    const std::vector<std::string> columns = shape_columns();
    if (!site.download(text(path, "&head=False&fixwidth=0&sep=[comma]&request_params=par_line,", joined(columns, ",")),
                       file) ||
        std::filesystem::is_empty(file))
        return {};
    save_file(order.folder / (order.what + ".header"),
              [&](const Sink &sink) { sink(text("{\"extra\": [\"", joined(columns, "\", \""), "\"]}")); });
    return {{file}, {.with_quanta = true}};
}

Delivery order_hitemp(const Order &order)
{
    Copy &copy = order.copy;
    copy.citation = "cite Rothman et al., JQSRT 111, 2139 (2010)";
    std::vector<std::string> names;
    std::string folder = "/files/HITEMP/HITEMP-2010/H2O_line_list/", gases = "H2O";
    for (std::size_t k = 1; order.what == "H2O" && k < std::size(water_edges); k++) {
        if (water_edges[k] <= copy.low || water_edges[k - 1] >= copy.high) continue;
        names.push_back(
            text("01_", five_digits(water_edges[k - 1]), "-", five_digits(water_edges[k]), "_HITEMP2010.zip"));
        copy.low = std::min<double>(copy.low, water_edges[k - 1]);
        copy.high = std::max<double>(copy.high, water_edges[k]);
    }
    for (const HitempFile &file : hitemp_files) {
        gases += text(", ", file.gas);
        if (order.what != file.gas) continue;
        folder = "/files/HITEMP/bzip2format/";
        names = {text(file.name, ".par.bz2")};
        copy.low = 0, copy.high = HUGE_VAL;
        copy.citation += text(" and ", file.citation);
    }
    require(!names.empty() || order.what == "H2O",
            text("HITEMP has only ", gases, "; try hitran:", order.what, " or exomol:", order.what));
    Site site("HITEMP", hitran_root, order.progress, order.warnings);
    copy.source = site.url(folder + (names.size() == 1 ? names[0] : ""));
    if (!names.empty()) site.log_in();
    Delivery made = {{}, {.with_quanta = is_among(order.what, " CO NO OH ")}};
    for (const std::string &name : names)
        if (!site.download(folder + name, made.paths.emplace_back(order.folder / name)))
            throw Error(TRIFID_ERROR_FILE, text(site.url(folder + name), " is not there; download the list by hand"));
    return made;
}

/// A file's name has the year of its last change, which the site does not tell.
void order_cia(const Order &order)
{
    Site site("HITRAN", hitran_root, order.progress, order.warnings);
    std::vector<std::string> editions = {"_2024", "_2021", "_2018b", "_2018", "_2011"};
    if (order.what.find('_') != std::string::npos) editions = {""};
    order.copy.citation = "cite Karman et al., Icarus 328, 160 (2019)";
    for (const char *folder : {"/data/CIA/main/", "/data/CIA/"})
        for (const std::string &edition : editions) {
            const std::string name = text(order.what, edition, ".cia");
            order.copy.source = site.url(folder);
            if (!site.download(folder + name, order.folder / name)) continue;
            order.copy.source += order.copy.file = name;
            return;
        }
}

} // namespace trifid
