// Modelled measurements with known answers, which the manual's tasks work on.
#pragma once

#include "runtime/error.hpp"

namespace trifid {

/// Writes the files of the example with that name into a folder, which is made if it is absent.
void save_example(std::string_view name, const std::string &folder, Warnings &warnings);

} // namespace trifid
