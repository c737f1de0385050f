// A finished spectrum, and its form as a table.
#pragma once

#include <memory>

#include "io/table.hpp"
#include "runtime/timing.hpp"
#include "spectrum/problem.hpp"

namespace trifid {

struct Spectrum {
    SpectrumOptions options; ///< with the step that was used
    std::vector<Conditions> conditions;
    std::shared_ptr<const std::vector<double>> axis;
    std::unique_ptr<double[]> storage; ///< [condition][point]
    std::string molecules;
    std::vector<TableNote> inputs;
    Report report;

    [[nodiscard]] std::span<double> values(std::size_t condition) const
    {
        return {storage.get() + condition * axis->size(), axis->size()};
    }
};

/// The table refers to the spectrum's arrays.
Table as_table(const Spectrum &spectrum);

} // namespace trifid
