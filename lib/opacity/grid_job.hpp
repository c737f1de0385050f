// An opacity grid as a job of independent parts, which any number of devices and processes may compute.
#pragma once

#include "jobs/schedule.hpp"
#include "opacity/checkpoint.hpp"
#include "opacity/worker.hpp"

namespace trifid {

class GridJob {
public:
    struct Opening {
        std::string brief;             ///< what a worker must know of this run
        std::vector<jobs::Part> parts; ///< those still to do
        std::size_t part_count;        ///< with those done already
        int host_workers = 1;          ///< that are quickest on the CPU, sharing its cores
    };

    /// `line_choices` are those that change a spectrum, and that a count of the lines would not show.
    GridJob(GridAxes axes, Absorber lines, std::string line_choices, std::string output, bool resumes);

    /// Throws unless a grid could be written there.
    static void check_output(const std::string &output, bool resumes);

    /// These three are for the one process that writes the file.
    Opening open(const std::shared_ptr<Device> &device, Warnings &warnings);
    void keep(std::int64_t part, std::string_view values);
    void finish();
    [[nodiscard]] std::unique_ptr<GridWorker> worker(std::shared_ptr<Device> device, const std::string &brief) const;

    /// All of it, on a device and its partners.
    Report run(const std::shared_ptr<Device> &device, const Progress &progress, Warnings &warnings);

private:
    [[nodiscard]] GridAxes with_rule_of(const std::string &settings) const;
    [[nodiscard]] std::string shared_settings(const GridAxes &axes) const;
    [[nodiscard]] std::vector<jobs::Part> parts_to_do() const;
    [[nodiscard]] int host_workers(std::span<const jobs::Part> parts) const;

    GridAxes axes_;
    Absorber lines_;
    std::string line_choices_, output_;
    bool resumes_;
    std::unique_ptr<GridLayout> layout_;
    std::unique_ptr<Checkpoint> checkpoint_;
};

} // namespace trifid
