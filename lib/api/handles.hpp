// What the C API's opaque handles hold.
#pragma once

#include "fit/fit.hpp"
#include "request/settings.hpp"
#include "spectrum/comparison.hpp"

namespace trifid {
class StepLog;
}

namespace trifid::api {

/// A C struct, with the strings it points to. It stays where it was made.
class DeviceView {
public:
    explicit DeviceView(DeviceEntry entry);
    DeviceView(const DeviceView &) = delete;
    DeviceView &operator=(const DeviceView &) = delete;
    [[nodiscard]] const trifid_device_info *info() const { return &info_; }

private:
    DeviceEntry entry_;
    trifid_device_info info_;
};

/// Likewise. It is a trifid_report, so that trifid_report_stage can find its stages.
class ReportView : public trifid_report {
public:
    explicit ReportView(Report report);
    ReportView(const ReportView &) = delete;
    ReportView &operator=(const ReportView &) = delete;
    [[nodiscard]] const std::vector<trifid_stage> &stages() const { return stages_; }

private:
    Report report_;
    std::string methods_, precisions_, ffts_;
    std::vector<trifid_stage> stages_;
};

/// Also hands over the first device's spectrum, unless `reference` is null.
std::unique_ptr<trifid_comparison> compared(Comparison found, double tolerance, trifid_spectrum **reference);

template <class Element> const Element *element_or_null(const std::vector<Element> &elements, std::size_t index)
{
    return index < elements.size() ? &elements[index] : nullptr;
}

} // namespace trifid::api

struct trifid_device {
    explicit trifid_device(std::shared_ptr<trifid::Device> opened);
    std::shared_ptr<trifid::Device> device;
    std::list<trifid::api::DeviceView> members;
    std::shared_ptr<const trifid::StepLog> steps; ///< for a pair
};

struct trifid_lines {
    explicit trifid_lines(trifid::Absorber list);
    trifid::Absorber absorber;
    std::vector<trifid_species> species;
    std::vector<trifid_level> levels;
};

struct trifid_packer {
    trifid::Packing packing;
    trifid::Progress progress;
};

struct trifid_request {
    trifid::Settings settings;
    trifid::Progress progress;
};

struct trifid_spectrum {
    explicit trifid_spectrum(trifid::Spectrum result) : spectrum(std::move(result)), report(spectrum.report) {}
    trifid::Spectrum spectrum;
    trifid::api::ReportView report;
};

struct trifid_fit {
    explicit trifid_fit(trifid::Fit result);
    trifid::Fit fit;
    trifid_spectrum spectrum;
    std::optional<trifid_spectrum> corrected;
    trifid_fit_summary summary;
    std::vector<std::unique_ptr<trifid_fit>> scans;
    std::vector<trifid_fit_parameter> parameters;
};

struct trifid_comparison {
    trifid_comparison(std::span<const trifid::DeviceResult> results, double tolerance);
    std::list<trifid::api::ReportView> reports;
    std::vector<trifid_comparison_row> rows;
};
