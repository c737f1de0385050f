// Computes one spectrum at one precision: evaluates the lines, runs the planned methods, and checks the result.
#pragma once

#include <optional>

#include "spectrum/matrix_method.hpp"

namespace trifid {

struct Request {
    const SpectrumOptions &options;
    const Partitions &partitions;
    Grid grid;
    Conditions conditions;
    Stopwatch &watch;
    Progress progress;
    Warnings &warnings;
};

template <class Types> class Pipeline {
public:
    using Real = typename Types::real;

    Pipeline(Device &device, const DeviceLines &lines);

    [[nodiscard]] LineState<Types> &lines() { return lines_; }

    /// Writes the absorption coefficient to `out`. False if this precision cannot keep the tolerance.
    bool run(const Request &request, std::span<double> out);

private:
    using DeviceSpan = typename Types::index_span;

    struct Measured {
        std::vector<Span> doubtful; ///< tiles whose error may be past the tolerance
        double peak = 0;
        bool is_finite = true;
    };

    [[nodiscard]] bool can_represent(const Task &task, const LineOutline &outline) const;
    [[nodiscard]] trifid_method choose_method(const Request &request) const;
    void sum(Kernel kernel, std::span<const Span> points, const Task &task, Stopwatch &watch, const Progress &progress);
    Measured measure(const Schedule &schedule, std::span<const double> errors, const Task &task, Stopwatch &watch);
    Measured compute(const Request &request, const Task &task, const LineOutline &outline);
    void fetch(const Request &request, std::span<double> out);

    Device &device_;
    LineState<Types> lines_;
    std::unique_ptr<DeviceGrid<Types>> grid_;
    std::optional<MatrixMethod<Types>> matrix_;
    DeviceArray<DeviceSpan> spans_;
    ExtentFinder<Types> extents_;
};

} // namespace trifid
