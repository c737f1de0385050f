// Says once what several warnings say of different files, conditions or variables.
#include "jobs/warning_summary.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <span>
#include <sstream>

namespace trifid::jobs {
namespace {

constexpr std::size_t most_others_named = 4, opening_words = 12;

/// Less any punctuation after it.
std::string bare_word(const std::string &word)
{
    return word.substr(0, word.find_last_not_of(",:;.") + 1);
}

bool is_numeral(const std::string &word)
{
    return word.find_first_of("0123456789") != word.npos &&
           bare_word(word).find_first_not_of("0123456789.e+-%") == word.npos;
}

/// The name of a file, if that is all that sets `other` apart from `first`. It may have spaces in it.
std::optional<std::string> distinguishing_file(std::span<const std::string> first, std::span<const std::string> other)
{
    constexpr std::size_t least_shared = 4;
    std::size_t after = 0;
    for (; first.size() > 1 && other.size() > 1 && first.back() == other.back(); after++)
        first = first.first(first.size() - 1), other = other.first(other.size() - 1);
    while (first.size() > 1 && other.size() > 1 && first.front() == other.front())
        first = first.subspan(1), other = other.subspan(1);
    const auto ends_in_file = [](std::span<const std::string> words) {
        return !words.empty() && !is_numeral(words.back()) && bare_word(words.back()).find('.') != std::string::npos;
    };
    if (after < least_shared || !ends_in_file(first) || !ends_in_file(other)) return std::nullopt;
    std::string name = other[0];
    for (const std::string &word : other.subspan(1)) name.append(" ").append(word);
    return bare_word(name);
}

/// The word that sets `other` apart from `first`, or "" if several numbers do. Nothing if they are not alike.
std::optional<std::string> distinguishing_word(std::span<const std::string> first, std::span<const std::string> other)
{
    if (first.size() != other.size()) return distinguishing_file(first, other);
    std::vector<std::string> names, numbers;
    for (std::size_t k = 0; k < first.size(); k++)
        if (first[k] != other[k])
            (is_numeral(first[k]) && is_numeral(other[k]) ? numbers : names).push_back(bare_word(other[k]));
    if (names.size() > 1) return distinguishing_file(first, other);
    return !names.empty() ? names[0] : numbers.size() == 1 ? numbers[0] : "";
}

} // namespace

std::string WarningSummary::Kind::others() const
{
    if (named.empty()) return unnamed == 0 ? "" : " (and " + std::to_string(unnamed) + " more like it)";
    std::string names;
    for (const std::string &name : named) names += (names.empty() ? "" : ", ") + name;
    return " (likewise for " + names + (unnamed > 0 ? " and " + std::to_string(unnamed) + " more)" : ")");
}

bool WarningSummary::add(const std::string &warning)
{
    std::istringstream stream(warning);
    std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    for (Kind &kind : kinds_) {
        const std::optional<std::string> name = distinguishing_word(kind.words, words);
        if (!name) continue;
        if (!name->empty() && kind.named.size() < most_others_named && std::ranges::count(kind.named, *name) == 0)
            kind.named.push_back(*name);
        else
            kind.unnamed++;
        return false;
    }
    kinds_.push_back({warning, std::move(words)});
    return true;
}

std::vector<std::string> WarningSummary::whole() const
{
    std::vector<std::string> lines(kinds_.size());
    std::ranges::transform(kinds_, lines.begin(), [](const Kind &kind) { return kind.first + kind.others(); });
    return lines;
}

std::vector<std::string> WarningSummary::repeats() const
{
    std::vector<std::string> lines;
    for (const Kind &kind : kinds_) {
        if (kind.others().empty()) continue;
        std::string opening;
        for (std::size_t k = 0; k < std::min(kind.words.size(), opening_words); k++) opening += kind.words[k] + ' ';
        lines.push_back('"' + opening + "...\" was repeated" + kind.others());
    }
    return lines;
}

} // namespace trifid::jobs
