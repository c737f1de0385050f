// Fits many scans, each by itself, on all of a device's cores or queues.
#include "fit/scans.hpp"

#include "runtime/parallel.hpp"
#include "runtime/team.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_small_lines = 200'000; // a longer list keeps a whole device busy by itself
constexpr std::size_t queues_a_gpu = 4;           // a small scan's launches and waits leave one mostly idle
constexpr std::size_t most_scans_noted = 200, most_scan_warnings = 5;

/// How many small scans it takes to fill a device.
std::size_t scans_at_once(const DeviceInfo &device)
{
    return device.kind == DeviceKind::gpu ? queues_a_gpu
           : device.group_threads == 1    ? static_cast<std::size_t>(ThreadLimit::threads())
                                          : 1;
}

/// The mean of each parameter, and their covariance from scan to scan.
void add_statistics(Fit &whole, std::span<const Fit *const> converged)
{
    const std::size_t count = whole.estimates.size();
    const auto scans = static_cast<double>(converged.size());
    std::vector<double> means(count);
    whole.covariance.assign(count * count, converged.size() > 1 ? 0 : NAN);
    double squares = 0, chi_square = 0;
    for (const Fit *scan : converged) {
        for (std::size_t k = 0; k < count; k++) means[k] += scan->estimates[k].value / scans;
        squares += scan->residual_rms * scan->residual_rms;
        chi_square += scan->reduced_chi_square;
    }
    for (const Fit *scan : converged)
        for (std::size_t at = 0; at < count * count; at++)
            whole.covariance[at] += (scan->estimates[at / count].value - means[at / count]) *
                                    (scan->estimates[at % count].value - means[at % count]) / (scans - 1);
    for (std::size_t k = 0; k < count; k++)
        whole.estimates[k] = {whole.estimates[k].label, converged.empty() ? NAN : means[k],
                              std::sqrt(whole.covariance[k * count + k])};
    whole.residual_rms = std::sqrt(squares / scans);
    whole.reduced_chi_square = chi_square / scans;
}

/// A panel for each of the first parameters, with error bars.
Plot plot_of(std::span<const Fit> scans, const Fit &like)
{
    constexpr std::size_t most_panels = 6;
    const auto failures = std::ranges::count_if(scans, [](const Fit &scan) { return !scan.failure.empty(); });
    Plot plot = {text("Fits of ", scans.size(), " scans", failures > 0 ? text(", of which ", failures, " failed") : ""),
                 "Scan", ""};
    for (std::size_t k = 0; k < std::min(like.estimates.size(), most_panels); k++) {
        const Label &label = like.estimates[k].label;
        plot.panels.push_back({label.name, shown_unit(label.unit), {{1 + 2 * k, Mark::estimates}}, false});
    }
    return plot;
}

/// A row for each scan. `like` is one that has a result.
Spectrum table_of(std::span<const Fit> scans, const Fit &like)
{
    const auto numbers = std::make_shared<std::vector<double>>(scans.size());
    Table table = like.spectrum.heading;
    std::erase_if(table.notes, [](const TableNote &note) { return is_among(note.key, " fit fitted grid layer "); });
    const std::string unit = table.columns[1].unit;
    table.columns = {{"scan", "", "its number, from 1"}};
    for (const Fit::Estimate &one : like.estimates) {
        table.columns.push_back({as_column_name(one.label.name), one.label.unit, one.label.name});
        table.columns.push_back({as_column_name(one.label.name) + "_error", one.label.unit, "one standard deviation"});
    }
    table.columns.insert(table.columns.end(), {{"residual_rms", unit, "of the data less the model"},
                                               {"reduced_chi_square", "", "NaN if the data have no errors"},
                                               {"iterations", "", "that were tried"},
                                               {"converged", "", "1 or 0"},
                                               {"at_bound", "", "1 if any parameter is"},
                                               {"degenerate", "", "1 if any parameter nearly is"}});
    table.plot = plot_of(scans, like);
    Spectrum made(numbers, table.columns.size() - 1);
    for (std::size_t k = 0, noted = 0; k < scans.size(); k++) {
        const Fit &scan = scans[k];
        (*numbers)[k] = static_cast<double>(k + 1);
        const auto any = [&](bool Fit::Estimate::*flag) {
            return std::ranges::any_of(scan.estimates, flag) ? 1.0 : 0.0;
        };
        std::size_t column = 0;
        for (const Fit::Estimate &one : scan.estimates)
            for (const double value : {one.value, one.uncertainty}) made.values(column++)[k] = value;
        for (const double value :
             {scan.residual_rms, scan.reduced_chi_square, 1.0 * scan.iterations, scan.failure.empty() ? 1.0 : 0.0,
              any(&Fit::Estimate::is_at_bound), any(&Fit::Estimate::is_degenerate)})
            made.values(column++)[k] = value;
        if ((scans.size() <= most_scans_noted || !scan.failure.empty()) && noted++ < most_scans_noted)
            table.notes.push_back(
                {"scan", text(k + 1, ": ", scan.source, scan.failure.empty() ? "" : ": ", scan.failure)});
    }
    made.is_relative = false;
    made.heading = std::move(table);
    return made;
}

/// What every scan says is said once. The rest have their scans' numbers, and only the first few are passed on.
void pass_on(std::span<const Warnings> of_scans, Warnings &warnings)
{
    std::map<std::string, std::pair<std::size_t, std::size_t>> seen; // the first scan, and how many
    std::vector<const std::string *> order;
    for (std::size_t k = 0; k < of_scans.size(); k++)
        for (const std::string &message : of_scans[k].messages())
            if (seen.try_emplace(message, k, 0).first->second.second++ == 0) order.push_back(&message);
    for (std::size_t k = 0; k < std::min(order.size(), most_scan_warnings); k++) {
        const auto [first, count] = seen[*order[k]];
        warnings.add(
            count == of_scans.size()
                ? *order[k]
                : text("in scan ", first + 1, count > 1 ? text(" and ", count - 1, " more") : "", ", ", *order[k]));
    }
    if (order.size() > most_scan_warnings)
        warnings.add(text("the scans have ", order.size() - most_scan_warnings, " more warnings"));
}

} // namespace

Fit fit_scans(const std::shared_ptr<Device> &device, std::span<const std::string> sources, std::size_t line_count,
              const std::function<ScanFitter(const std::shared_ptr<Device> &)> &fitter_on, const Progress &progress,
              Warnings &warnings)
{
    const Team team(device, [&](const Device &member) {
        return line_count <= most_small_lines ? std::min(scans_at_once(member.info()), sources.size()) : 1;
    });
    const std::vector<std::shared_ptr<Device>> &members = team.members();
    Fit whole;
    whole.scans.resize(sources.size());
    std::vector<Warnings> of_scans(sources.size());
    std::vector<std::exception_ptr> refusals(sources.size());
    std::vector<ScanFitter> fitters(members.size());
    const auto work = [&](const Team::Share &share) {
        ScanFitter &fitter = fitters[share.member];
        if (!fitter) fitter = fitter_on(members[share.member]);
        for (std::int64_t k = 0; k < share.count; k++) {
            const auto scan = static_cast<std::size_t>(share.first + k);
            try {
                whole.scans[scan] = fitter(scan, share.progress.share(k, share.count), of_scans[scan]);
            } catch (const Error &error) {
                if (error.code() != TRIFID_ERROR_ARGUMENT && error.code() != TRIFID_ERROR_DATA &&
                    error.code() != TRIFID_ERROR_FORMAT)
                    throw;
                whole.scans[scan] = {error.what()};
                refusals[scan] = std::current_exception();
            }
        }
    };
    const double seconds = team.run(std::ssize(sources), work, progress, warnings).seconds;
    const auto like = std::ranges::find_if(whole.scans, [](const Fit &scan) { return !scan.estimates.empty(); });
    if (like == whole.scans.end()) std::rethrow_exception(refusals[0]);
    pass_on(of_scans, warnings);
    whole.estimates = like->estimates;
    std::vector<const Fit *> converged;
    Report report;
    for (std::size_t k = 0; k < sources.size(); k++) {
        Fit &scan = whole.scans[k];
        scan.source = sources[k];
        if (scan.estimates.empty()) {
            for (const Fit::Estimate &one : whole.estimates) scan.estimates.push_back({one.label, NAN, NAN});
            scan.covariance.assign(whole.estimates.size() * whole.estimates.size(), NAN);
        } else {
            add_run(report, scan.spectrum.report);
        }
        whole.iterations += scan.iterations;
        if (scan.failure.empty()) converged.push_back(&scan);
        if (!scan.failure.empty() && whole.failure.empty()) whole.failure = text("scan ", k + 1, ": ", scan.failure);
    }
    if (!whole.failure.empty())
        whole.failure = text(sources.size() - converged.size(), " of ", sources.size(), " scans failed. The first is ",
                             whole.failure);
    add_statistics(whole, converged);
    whole.spectrum = table_of(whole.scans, *like);
    report.device = team.ids();
    report.seconds = seconds;
    whole.spectrum.report = std::move(report);
    return whole;
}

} // namespace trifid
