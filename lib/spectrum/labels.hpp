// The names, units and notes that go with a model's results.
#pragma once

#include "spectrum/engine.hpp"

namespace trifid {

struct Label {
    std::string name, unit;
};

/// In letters, digits and underscores.
std::string as_column_name(std::string words);
/// Such as "T", "x_CO" or "p@2".
Label label_of(const Variable &variable, const ModelOptions &options);
Label label_of_quantity(const ModelOptions &options);

Table heading_of(const SpectrumEngine &model, const Spectrum &spectrum, std::span<const Sight> sights,
                 std::span<const Variable> variables);

} // namespace trifid
