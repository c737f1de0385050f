// Reads a one-line formula, and writes it out in the dialect, on dual numbers.
#pragma once

#include <string>
#include <vector>

namespace trifid {

struct Expression {
    std::vector<std::string> variables; ///< in the order first used
    std::vector<double> numbers;        ///< that the steps hold
    std::string steps;                  ///< statements that use the tf_dual v0, v1... No text of the user's is in them.
    std::string result;                 ///< a tf_dual
};

/// Throws Error with the column of the first thing that it cannot read.
Expression read_expression(const std::string &formula);

} // namespace trifid
