// Judges each output of two devices in lockstep, keeps the verdicts, and saves the outputs if asked.
#pragma once

#include <trifid/device.h>

#include <deque>

#include "runtime/lockstep.hpp"

namespace trifid {

class StepLog {
public:
    /// A tolerance of 0 is the default for each precision. An empty folder means no files.
    StepLog(double tolerance, std::string folder, std::string reference_id, std::string other_id);

    void observe(const StepOutput &output);

    /// Null past the end. It stays where it is.
    [[nodiscard]] const trifid_step *row(std::size_t index) const
    {
        return index < rows_.size() ? &rows_[index].step : nullptr;
    }

private:
    struct Row {
        std::string kernel, argument;
        trifid_step step;
    };

    double tolerance_;
    std::string folder_, ids_[2];
    std::deque<Row> rows_;
};

} // namespace trifid
