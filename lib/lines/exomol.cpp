// An ExoMol set: the states, partition sum, mass and broadening through which its .trans files become lines.
#include "lines/exomol.hpp"

#include <filesystem>
#include <numbers>

#include "io/numbers.hpp"
#include "io/text_file.hpp"
#include "lines/physics.hpp"
#include "lines/sources.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

namespace fs = std::filesystem;

constexpr double bar_per_atm = physics::atmosphere / 1e5;

std::string_view take_word(std::string_view &line)
{
    const auto is_blank = [](char letter) { return letter == ' ' || letter == '\t'; };
    const auto *first = std::ranges::find_if_not(line, is_blank), *last = std::find_if(first, line.end(), is_blank);
    line = {last, line.end()};
    return {first, last};
}

/// Throws RecordFault unless it is from `least` on.
double take_number(std::string_view &line, const char *name, double least = 0)
{
    const std::string_view word = take_word(line);
    const double value = parse_number(word);
    if (word.empty()) throw RecordFault{text("the record is cut short before ", name)};
    if (!(value >= least))
        throw RecordFault{
            text(name, " is '", printable(word.substr(0, 40)), "', which is not a number from ", least, " on")};
    return value;
}

/// Calls `use`, which may throw RecordFault, with each line that is not blank or a comment.
template <class Use> void for_each_record(const FileRef &file, Use use)
{
    TextFile text_file(file);
    std::vector<char> storage;
    std::size_t number = 0;
    try {
        for (std::string_view chunk; !(chunk = text_file.next_chunk(storage)).empty();)
            while (!chunk.empty()) {
                number++;
                if (const std::string_view line = take_line(chunk); is_record(line)) use(line);
            }
    } catch (const RecordFault &fault) {
        throw Error(TRIFID_ERROR_FORMAT, text(text_file.name(), ":", number, ": ", fault.problem, "; ", fault.remedy));
    }
}

/// Plain or compressed.
std::optional<FileRef> find_file(const std::string &path)
{
    std::error_code error;
    for (const char *ending : {"", ".bz2", ".gz"})
        if (fs::exists(path + ending, error)) return FileRef{path + ending};
    return std::nullopt;
}

FileRef required_file(const std::string &path)
{
    if (const auto found = find_file(path)) return *found;
    throw Error(TRIFID_ERROR_FILE, text("the ExoMol set has no ", printable(path), "; fetch it into the same folder"));
}

struct Definition {
    double mass = NAN, hwhm = NAN, exponent = NAN;
    std::vector<std::string> columns; ///< of a state, after its J; in lower case
};

/// Each value is known by its comment, since the lines before it vary in number.
Definition read_definition(const FileRef &file)
{
    Definition found;
    for_each_record(file, [&](std::string_view line) {
        const std::string comment = lower_case(line.substr(std::min(line.find('#'), line.size())));
        const auto says = [&](const char *phrase) { return comment.find(phrase) != std::string::npos; };
        if (says("isotopologue mass")) found.mass = take_number(line, "the mass", 1);
        if (std::string_view rest = line;
            says("availability") && take_word(rest) == "1" && (says("lifetime") || says("lande") || says("uncertaint")))
            found.columns.insert(found.columns.begin(), "");
        if (std::string_view rest = line; says("quantum label") && !says("format") && !says("description")) {
            const std::string label = lower_case(take_word(rest));
            found.columns.push_back(label.substr(label.find(':') + 1));
        }
        if (says("default") && says("half-width")) found.hwhm = bar_per_atm * take_number(line, "the default width");
        if (says("default") && says("exponent")) found.exponent = take_number(line, "the default exponent", -10);
    });
    if (std::isnan(found.mass + found.hwhm + found.exponent))
        refuse_damaged(file.name(), "lacks the isotopologue's mass, or the default width or exponent");
    return found;
}

/// With HITRAN's numbers if exactly one of its isotopologues has these atoms.
std::shared_ptr<OwnSpecies> make_species(const std::string &slug, double mass, PartitionTable partition)
{
    std::vector<const trifid_isotopologue *> matches;
    for (std::size_t at = 0; at < species_count(); at++)
        if (const trifid_isotopologue &known = isotopologue_of(static_cast<Species>(at));
            atoms_in(known.name) == atoms_in(slug))
            matches.push_back(&known);
    return std::make_shared<OwnSpecies>(printable(slug), mass, std::move(partition),
                                        matches.size() == 1 ? matches[0] : nullptr);
}

/// ExoMol keeps them beside a set or one folder up. The keys are the gases' names, in lower case.
std::map<std::string, FileRef> broadening_files(const fs::path &folder, const std::string &slug)
{
    std::map<std::string, FileRef> files;
    for (const fs::path &place : {folder / ".", folder / ".."}) {
        std::error_code error;
        for (fs::directory_iterator entry(place, error), end; !error && entry != end; entry.increment(error)) {
            const FileRef file = {entry->path().lexically_normal()};
            if (const fs::path name = plain_name(file);
                name.extension() == ".broad" && name.string().starts_with(slug + "__"))
                files.emplace(lower_case(name.stem().string().substr(slug.size() + 2)), file);
        }
    }
    return files;
}

/// A diatomic's electronic state, spin component and v, as "X 1.5 3", from the rest of a state's record.
std::string level_label(std::string_view line, std::span<const std::string> columns)
{
    std::string_view state = "X", component, v;
    for (const std::string &column : columns) {
        const std::string_view word = take_word(line).substr(0, 12);
        if (column == "v") v = word;
        if (column == "state" || column == "elecstate") state = word;
        if (column == "omega" || column == "|omega|") component = word.substr(word.starts_with('-') ? 1 : 0);
    }
    return text(state, " ", component, component.empty() ? "" : " ", v);
}

/// The row at or before `key`, or else the first.
Broadening::Width row_for(const std::map<double, Broadening::Width> &rows, double key)
{
    const auto after = rows.upper_bound(key);
    return (after == rows.begin() ? after : std::prev(after))->second;
}

} // namespace

void Broadening::read(const FileRef &file)
{
    for_each_record(file, [&](std::string_view line) {
        const std::string_view recipe = take_word(line);
        const double hwhm = bar_per_atm * take_number(line, "the width");
        const Width width = {hwhm, take_number(line, "the exponent", -10)};
        const double key = take_number(line, "its quantum number", -1e4);
        if (recipe == "a1") by_both_[{key, take_number(line, "the upper J")}] = width;
        if (recipe == "a0" || recipe == "m0" || recipe == "m1")
            (recipe == "a0" ? by_lower_ : recipe == "m0" ? by_size_of_m_ : by_m_)[key] = width;
    });
    if (by_both_.empty() && by_lower_.empty() && by_m_.empty() && by_size_of_m_.empty())
        refuse_damaged(file.name(), "has no row of the recipes a0, a1, m0 or m1");
}

Broadening::Width Broadening::of(double lower_j, double upper_j) const
{
    if (const auto found = by_both_.find({lower_j, upper_j}); found != by_both_.end()) return found->second;
    const double m = upper_j > lower_j ? lower_j + 1 : upper_j < lower_j ? -lower_j : lower_j;
    if (!by_m_.empty()) return row_for(by_m_, m);
    if (!by_size_of_m_.empty()) return row_for(by_size_of_m_, std::abs(m));
    return by_lower_.empty() ? otherwise_ : row_for(by_lower_, lower_j);
}

/// Energies printed in millionths differ by whole millionths, which a packed list keeps exactly. Doubles only nearly
/// do.
static double energy_between(double upper, double lower)
{
    const double difference = upper - lower, millionths = std::rint(difference * 1e6) / 1e6;
    return std::abs(millionths - difference) <= 0x1p-51 * std::abs(upper) ? millionths : difference;
}

class ExomolSet::Transitions final : public Format {
public:
    explicit Transitions(const ExomolSet &set) : set_(set) {}

    /// The wavenumber comes from the states, which ExoMol corrects without rewriting a .trans file's fourth column.
    bool parse(std::string_view record, Line &line) const override
    {
        const State &upper = take_state(record, "the upper state"), &lower = take_state(record, "the lower state");
        const double rate = take_number(record, "the Einstein coefficient"),
                     wavenumber = energy_between(upper.energy, lower.energy);
        if (wavenumber <= 0) {
            inverted_.count();
            return false;
        }
        constexpr double per_energy = physics::c2 / physics::reference_temperature, light_cm = 100 * physics::light;
        const double intensity = upper.degeneracy * rate * std::exp(-per_energy * lower.energy) *
                                 -std::expm1(-per_energy * wavenumber) /
                                 (8 * std::numbers::pi * light_cm * wavenumber * wavenumber * set_.reference_sum_);
        const Broadening::Width foreign = set_.foreign_.of(lower.j, upper.j), self = set_.self_.of(lower.j, upper.j);
        const trifid_isotopologue &facts = set_.species_->facts;
        line = {facts.molecule, facts.isotopologue, wavenumber,       intensity,     lower.energy,
                foreign.hwhm,   self.hwhm,          foreign.exponent, self.exponent, 0};
        return true;
    }

    [[nodiscard]] std::string quanta(std::string_view record) const override
    {
        std::string_view rest = record;
        const std::string_view first = take_word(rest), second = take_word(rest);
        std::string words(first.begin(), second.end());
        if (set_.labels_.empty()) return words;
        for (const char *name : {"the upper state", "the lower state"}) {
            const State &state = take_state(record, name);
            words += text("|", set_.labels_[state.label], "|", static_cast<double>(state.j));
        }
        return words;
    }

    [[nodiscard]] bool has_free_length() const override { return true; }

    void warn(const std::string &file, Warnings &warnings) const override { inverted_.report(file, warnings); }

private:
    const State &take_state(std::string_view &record, const char *name) const
    {
        const double number = take_number(record, name);
        if (number >= static_cast<double>(set_.states_.size()) || number != std::floor(number) ||
            set_.states_[static_cast<std::size_t>(number)].j < 0)
            throw RecordFault{text(name, " is ", number, ", which is not in ", set_.states_name_),
                              "check that the two files are whole, and of one edition of the set"};
        return set_.states_[static_cast<std::size_t>(number)];
    }

    const ExomolSet &set_;
    Oddity inverted_{"have an upper state that is not above their lower one, and are left out"};
};

std::string ExomolSet::stem_of(const FileRef &transitions)
{
    if (!transitions.member.empty())
        throw Error(TRIFID_ERROR_FORMAT,
                    text(transitions.name(), " is of an ExoMol set, which is read from a folder; unpack the archive"));
    return fs::path(transitions.path).parent_path() / exomol_set_of(plain_name(transitions));
}

ExomolSet::ExomolSet(const FileRef &transitions, const std::string &broadener, Warnings &warnings)
{
    const fs::path stem = stem_of(transitions);
    const std::string name = stem.filename(), slug = name.substr(0, name.find("__")),
                      gas = broadener.empty() ? "air" : broadener;
    const FileRef states = required_file(stem.string() + ".states");
    const Definition definition = read_definition(required_file(stem.string() + ".def"));
    species_ =
        make_species(slug, definition.mass, PartitionTable::from_file(required_file(stem.string() + ".pf").path));
    reference_sum_ = species_->partition.at(physics::reference_temperature, species_->name);

    const std::map<std::string, FileRef> files = broadening_files(stem.parent_path(), slug);
    std::string gases;
    for (const auto &[known, file] : files)
        gases += text(gases.empty() ? "; its broadeners are " : ", ", printable(known));
    foreign_ = self_ = Broadening({definition.hwhm, definition.exponent});
    if (files.contains(gas))
        foreign_.read(files.at(gas));
    else if (broadener.empty())
        warnings.add(text(printable(name), " has no widths for air, so every line has its .def file's default", gases));
    else
        throw MissingWidths{text(printable(name), " has no widths for ", printable(gas), gases),
                            "fetch its .broad file, or name another or a fallback"};
    if (files.contains("self"))
        self_.read(files.at("self"));
    else
        self_ = foreign_;
    const bool has_v = is_diatomic(slug) && std::ranges::count(definition.columns, "v") > 0;
    read_states(states, has_v ? definition.columns : std::vector<std::string>());
}

void ExomolSet::read_states(const FileRef &file, std::span<const std::string> columns)
{
    std::map<std::string, std::uint32_t> numbers;
    states_name_ = file.name();
    double count = 0;
    for_each_record(file, [&](std::string_view line) {
        const double number = take_number(line, "the state's number"), energy = take_number(line, "its energy", -1e3);
        const double degeneracy = take_number(line, "its degeneracy"), j = take_number(line, "its J");
        if (number != std::floor(number) || number > 4 * ++count + 1e7)
            throw RecordFault{text("the state's number is ", number, ", and states are numbered from 1 with few gaps")};
        const auto at = static_cast<std::size_t>(number);
        if (at >= states_.size()) states_.resize(at + 1);
        if (states_[at].j >= 0) throw RecordFault{text("state ", number, " is given twice")};
        states_[at] = {energy, static_cast<float>(degeneracy), static_cast<float>(j)};
        if (columns.empty()) return;
        const auto [known, is_new] = numbers.try_emplace(level_label(line, columns), labels_.size());
        if (is_new) labels_.push_back(known->first);
        states_[at].label = known->second;
    });
}

std::unique_ptr<Format> ExomolSet::format() const
{
    return std::make_unique<Transitions>(*this);
}

} // namespace trifid
