// Decides which profile each line of a list takes, and parts those that a Voigt profile serves from the others.
#pragma once

#include <mutex>

#include "lines/loader.hpp"
#include "spectrum/problem.hpp"

namespace trifid {

/// One of a line's own parameters, which a fit varies.
struct LineVariable {
    /// Of a term, for the broadener or for the gas itself.
    static int column_of(int term, bool is_self)
    {
        return Float64::FIRST_GAS_COLUMN + (is_self ? Float64::COLLISION_TERMS : 0) + term;
    }
    friend bool operator==(const LineVariable &, const LineVariable &) = default;

    LineKey line;
    int column;
    double least, greatest; ///< in the user's terms, which are origin + size * the column's value
    double origin = 0, size = 1;
};

struct ProfileChoice {
    friend bool operator==(const ProfileChoice &, const ProfileChoice &) = default;

    trifid_line_profile profile;
    bool mixes;
    std::vector<LineVariable> variables;
};

/// A list in two parts.
struct ProfileSplit {
    /// Those of one line, in a gas at this temperature.
    [[nodiscard]] std::span<const double> terms_of(std::size_t line, double kelvin) const;
    /// The variable's own, then those of the gases that borrow the broadener's value and are not varied themselves.
    [[nodiscard]] std::vector<int> columns_of(std::size_t variable, double kelvin) const;
    [[nodiscard]] std::size_t range_at(double kelvin) const;
    /// Such as "2252 speed-dependent Voigt, 3 Voigt".
    [[nodiscard]] std::string summary() const;

    ProfileChoice choice;
    LoadedLines plain;
    std::shared_ptr<const LineList> others; ///< with no shifts; null if there are none
    std::size_t columns = 0;
    std::vector<std::vector<double>> terms = {};          ///< [range of temperatures, or the one][line][column]
    std::vector<std::optional<std::size_t>> line_of = {}; ///< for each variable, among the others
    std::array<std::size_t, 3> counts = {};               ///< of Voigt, speed-dependent Voigt and Hartmann-Tran lines
    std::size_t mixing_count = 0;
};

/// Keeps the last split of one list, for the next spectrum that makes the same choice.
class ProfileSplits {
public:
    /// Null if the list has only Voigt profiles, and nothing is varied.
    std::shared_ptr<const ProfileSplit> of(const LoadedLines &lines, const ProfileChoice &choice, double memory_bytes);

private:
    std::mutex mutex_;
    std::shared_ptr<const ProfileSplit> last_;
};

/// The columns of a line that has a Voigt profile.
std::vector<double> voigt_terms(const LineRows &lines, std::size_t at);

} // namespace trifid
