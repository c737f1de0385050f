// An ExoMol set: the states, partition sum, mass and broadening through which its .trans files become lines.
#pragma once

#include <map>
#include <span>

#include "io/byte_source.hpp"
#include "lines/catalogue.hpp"
#include "lines/format.hpp"

namespace trifid {

/// Widths by the lower and upper states' J, from a .broad file.
class Broadening {
public:
    struct Width {
        double hwhm, exponent; ///< cm-1/atm at 296 K
    };

    explicit Broadening(Width otherwise) : otherwise_(otherwise) {}
    void read(const FileRef &file);
    [[nodiscard]] Width of(double lower_j, double upper_j) const;

private:
    Width otherwise_;
    std::map<std::pair<double, double>, Width> by_both_;
    std::map<double, Width> by_lower_, by_m_, by_size_of_m_;
};

class ExomolSet {
public:
    /// From the files beside this .trans file. `broadener` is empty for air. Throws MissingWidths if it has no file.
    ExomolSet(const FileRef &transitions, const std::string &broadener, Warnings &warnings);

    /// The path, less its ending, that the set's files share.
    static std::string stem_of(const FileRef &transitions);

    [[nodiscard]] const std::shared_ptr<const OwnSpecies> &species() const { return species_; }
    /// For one file. The set must outlive it.
    [[nodiscard]] std::unique_ptr<Format> format() const;

private:
    class Transitions;
    struct State {
        double energy;
        float degeneracy, j = -1; ///< -1 if there is no such state
        std::uint32_t label = 0;
    };

    /// With the names of its further columns, if its levels are to be labelled.
    void read_states(const FileRef &file, std::span<const std::string> columns);

    std::string states_name_;
    std::vector<State> states_; ///< by number
    std::vector<std::string> labels_;
    std::shared_ptr<const OwnSpecies> species_;
    double reference_sum_ = 0;
    Broadening foreign_{{}}, self_{{}};
};

} // namespace trifid
