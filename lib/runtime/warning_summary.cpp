// Says once what several warnings say of different files, conditions or variables.
#include "runtime/warning_summary.hpp"

#include <algorithm>
#include <optional>

#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_others_named = 4;

/// Less any punctuation after it.
std::string bare_word(const std::string &word)
{
    return word.substr(0, word.find_last_not_of(",:;.") + 1);
}

bool is_numeral(const std::string &word)
{
    return std::ranges::any_of(word, is_digit) && bare_word(word).find_first_not_of("0123456789.e+-%") == word.npos;
}

/// The word that sets `other` apart from `first`, or "" if several numbers do. Nothing if they are not alike.
std::optional<std::string> distinguishing_word(std::span<const std::string> first, std::span<const std::string> other)
{
    if (first.size() != other.size()) return std::nullopt;
    std::vector<std::string> names, numbers;
    for (std::size_t k = 0; k < first.size(); k++)
        if (first[k] != other[k])
            (is_numeral(first[k]) && is_numeral(other[k]) ? numbers : names).push_back(bare_word(other[k]));
    if (names.size() > 1) return std::nullopt;
    return !names.empty() ? names[0] : numbers.size() == 1 ? numbers[0] : "";
}

struct AlikeWarnings {
    std::string first;
    std::vector<std::string> words, named = {};
    std::size_t unnamed = 0;

    [[nodiscard]] std::string summary() const
    {
        if (named.empty()) return unnamed == 0 ? first : text(first, " (and ", unnamed, " more like it)");
        return text(first, " (likewise for ", joined(named, ", "), unnamed > 0 ? text(" and ", unnamed, " more") : "",
                    ")");
    }
};

} // namespace

std::vector<std::string> summarised(std::span<const std::string> warnings)
{
    std::vector<AlikeWarnings> kinds;
    for (const std::string &warning : warnings) {
        std::vector<std::string> words = split_words(warning, " ");
        std::optional<std::string> word;
        const auto kind = std::ranges::find_if(kinds, [&](const AlikeWarnings &one) {
            return (word = distinguishing_word(one.words, words)).has_value();
        });
        const std::string name = word.value_or("");
        if (kind == kinds.end())
            kinds.push_back({warning, std::move(words)});
        else if (!name.empty() && kind->named.size() < most_others_named && std::ranges::count(kind->named, name) == 0)
            kind->named.push_back(name);
        else
            kind->unnamed++;
    }
    std::vector<std::string> summaries(kinds.size());
    std::ranges::transform(kinds, summaries.begin(), &AlikeWarnings::summary);
    return summaries;
}

} // namespace trifid
