// What a request says of a fit: its bounds, and the shift, scale, baseline and etalons that it frees.
#pragma once

#include "fit/problem.hpp"
#include "request/instrument.hpp"

namespace trifid {

/// Whether a word that frees something is of the instrument, and not of the gas or its lines.
bool is_of_instrument(const std::string &word);

class FitSettings {
public:
    /// The variables that a word of that setting stands for.
    using Lookup = std::function<std::vector<Variable>(std::string_view setting, const std::string &word)>;

    FitSettings(Settings &settings, const Instrument &instrument);

    [[nodiscard]] FitOptions options(const Settings &settings, std::vector<Variable> variables,
                                     const Lookup &lookup) const;

private:
    void read_etalons(Settings &settings, trifid_axis axis);

    FitOptions options_;
    std::vector<std::string> bounds_, shared_;
};

} // namespace trifid
