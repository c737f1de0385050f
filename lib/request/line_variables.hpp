// The parameters of single lines that a word such as "width+strength:6359.967" names.
#pragma once

#include "request/settings.hpp"
#include "spectrum/scene.hpp"

namespace trifid {

inline bool names_line_variables(const std::string &word)
{
    return word.find(':') != std::string::npos;
}

/// Each is counted among `known`, to which it is added if it is new.
std::vector<Variable> line_variables_named(const Settings &settings, std::string_view setting, const std::string &word,
                                           std::span<const Absorber> lists, const SpectrumOptions &options,
                                           std::vector<LineVariable> &known);

} // namespace trifid
