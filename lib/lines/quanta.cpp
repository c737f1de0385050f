// Reads which levels a line joins, from the labels that each database gives it.
#include "lines/quanta.hpp"

#include "io/numbers.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

using Labels = std::optional<std::array<StateLabel, 2>>;
constexpr std::size_t cdsd_length = 50, hitran_length = 60, local_length = 15;
constexpr std::string_view digits = "0123456789", branches = "MNOPQRSTU";
constexpr int carbon_dioxide = 2;

/// -1 unless it is a small whole number.
int whole_in(std::string_view field)
{
    const double value = parse_number(field);
    return value >= 0 && value < 1000 && value == std::floor(value) ? static_cast<int>(value) : -1;
}

/// v1, v2, l2 and v3 have two places each, and r has what is left.
StateLabel triatomic_label(std::string_view fields)
{
    StateLabel label = {"", {0, 0, 0, 0, whole_in(fields.substr(8))}};
    for (std::size_t k = 0; k < 4; k++) label.quanta[k] = whole_in(fields.substr(2 * k, 2));
    return label;
}

/// Such as "12", "b 0", "X0" or "X3/2 4". An ExoMol state's name may have digits in it, and ends at a blank.
StateLabel diatomic_label(std::string_view field, bool is_exomol)
{
    field = trimmed(field);
    const std::size_t v = field.find_last_not_of(digits) + 1;
    const std::string_view before = trimmed(field.substr(0, v));
    const std::size_t end = std::min(before.find_first_of(is_exomol ? " " : " 0123456789"), before.size());
    return {before.starts_with('X') ? "" : std::string(before.substr(0, end)),
            {before.ends_with('-') ? -1 : whole_in(field.substr(v))},
            std::string(trimmed(before.substr(end)))};
}

/// Sets both J from a branch and the lower J, such as "P 52e" or "QR 21.5ee".
Labels with_branch(std::array<StateLabel, 2> labels, std::string_view local)
{
    const std::size_t end = local.find_first_not_of(branches, local.find_first_of(branches));
    const std::size_t first = local.find_first_not_of(' ', end);
    if (first == std::string_view::npos) return std::nullopt;
    labels[0].j = parse_number(local.substr(first, local.find_first_not_of("0123456789.", first) - first));
    labels[1].j = labels[0].j + (local[end - 1] - 'Q');
    return labels;
}

/// "UPPER LOWER|label|J|label|J"
Labels exomol_labels(std::string_view words)
{
    std::array<StateLabel, 2> labels;
    const auto next = [&] {
        words.remove_prefix(words.find('|') + 1);
        return words.substr(0, words.find('|'));
    };
    for (StateLabel *label : {&labels[1], &labels[0]}) {
        *label = diatomic_label(next(), true);
        label->j = parse_number(next());
    }
    return labels;
}

/// CDSD-4000 gives r two places, and CDSD-HITEMP one.
Labels cdsd_labels(std::string_view words)
{
    const std::size_t length = is_digit(words[10]) ? 10 : 9;
    return with_branch({triatomic_label(words.substr(25 - length, length)), triatomic_label(words.substr(1, length))},
                       words.substr(44));
}

Labels labels_in(std::string_view words, Rotor rotor)
{
    const std::size_t length = words.find_last_not_of(' ') + 1;
    if (std::ranges::count(words, '|') == 4) return rotor == Rotor::diatomic ? exomol_labels(words) : std::nullopt;
    if (rotor == Rotor::carbon_dioxide && length <= cdsd_length) return cdsd_labels(words);
    const std::size_t global = length > hitran_length ? 25 : 15; // GEISA's, or HITRAN's
    const auto label = [&](std::string_view field) {
        return rotor == Rotor::diatomic ? diatomic_label(field, false) : triatomic_label(field.substr(global - 9));
    };
    return with_branch({label(words.substr(global, global)), label(words.substr(0, global))},
                       words.substr(2 * global + local_length));
}

} // namespace

Rotor rotor_of(const trifid_isotopologue &facts)
{
    return facts.molecule == carbon_dioxide ? Rotor::carbon_dioxide
           : is_diatomic(facts.name)        ? Rotor::diatomic
                                            : Rotor::other;
}

Labels read_quanta(const Quanta &quanta, Rotor rotor)
{
    if (rotor == Rotor::other) return std::nullopt;
    Labels labels = labels_in({quanta.data(), quanta.size()}, rotor);
    const auto is_sound = [](const StateLabel &label) {
        return label.j >= 0 && label.j < 1e4 && std::ranges::min(label.quanta) >= 0;
    };
    return labels && std::ranges::all_of(*labels, is_sound) ? labels : std::nullopt;
}

} // namespace trifid
