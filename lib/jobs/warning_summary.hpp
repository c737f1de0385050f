// Says once what several warnings say of different files, conditions or variables.
#pragma once

#include <string>
#include <vector>

namespace trifid::jobs {

/// Warnings are alike if they differ only in their numbers and in one other word, or in a file's name. The first stands
/// for the rest.
class WarningSummary {
public:
    /// Returns whether it is the first of its kind.
    bool add(const std::string &warning);
    /// The first of each kind, ending with the names or the count of the rest.
    [[nodiscard]] std::vector<std::string> whole() const;
    /// What is left to say if each first one has been shown already.
    [[nodiscard]] std::vector<std::string> repeats() const;

private:
    struct Kind {
        [[nodiscard]] std::string others() const;

        std::string first;
        std::vector<std::string> words, named = {};
        std::size_t unnamed = 0;
    };

    std::vector<Kind> kinds_;
};

} // namespace trifid::jobs
