// trifid fit: finds the conditions that best explain a measured spectrum.
#include <algorithm>
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "bin/spectrum_arguments.hpp"
#include "bin/terminal.hpp"
#include "bin/units.hpp"

namespace cli {
namespace {

struct FitCall {
    SpectrumArguments spectrum;
    std::vector<std::string> free, bounds, columns;
    std::string data, baseline, iterations, output, plot, device;
    bool json = false, timing = false;
};

/// The variables, with their bounds.
struct Freed {
    std::vector<trifid::Variable> variables;
    std::vector<double> least, greatest;
    bool shift = false, scale = false;
};

double value_of(const std::string &word, trifid_variable_kind kind, double otherwise)
{
    if (word.empty()) return otherwise;
    const auto read = kind == TRIFID_VARIABLE_PRESSURE        ? atmospheres
                      : kind == TRIFID_VARIABLE_MOLE_FRACTION ? fraction
                      : kind == TRIFID_VARIABLE_LENGTH        ? centimetres
                                                              : kelvin;
    return read(word, "--bounds");
}

/// NAME=LO:HI
void bound(Freed &freed, const std::string &word, const Job &job)
{
    const std::vector<std::string> sides = split(word, '='), ends = split(sides.back(), ':');
    if (sides.size() != 2 || ends.size() != 2)
        throw Misuse("--bounds cannot be '" + word + "'; write NAME=LO:HI, such as T=300:2000");
    bool is_free = false;
    for (const trifid::Variable &named : variables_named(sides[0], "--bounds", job.scene, job.lists))
        for (std::size_t k = 0; k < freed.variables.size(); k++) {
            const trifid::Variable &one = freed.variables[k];
            if (one.kind != named.kind || one.gas != named.gas || (named.layer >= 0 && one.layer != named.layer))
                continue;
            freed.least[k] = value_of(ends[0], one.kind, -HUGE_VAL);
            freed.greatest[k] = value_of(ends[1], one.kind, HUGE_VAL);
            is_free = true;
        }
    if (!is_free) throw Misuse("--bounds names " + sides[0] + ", which is not free; add it to --free");
}

Freed freed_by(const FitCall &arguments, const Job &job)
{
    Freed freed;
    for (const std::string &word : arguments.free) {
        if (lower_case(word) == "shift" || lower_case(word) == "scale")
            (lower_case(word) == "shift" ? freed.shift : freed.scale) = true;
        else
            std::ranges::copy(variables_named(word, "--free", job.scene, job.lists),
                              std::back_inserter(freed.variables));
    }
    freed.least.assign(freed.variables.size(), -HUGE_VAL);
    freed.greatest.assign(freed.variables.size(), HUGE_VAL);
    for (const std::string &word : arguments.bounds) bound(freed, word, job);
    return freed;
}

/// They point into `freed` and the job. A lamp's drift multiplies a transmittance, and stray light adds to the rest.
trifid::FitOptions options_of(const FitCall &arguments, const Freed &freed, const Job &job)
{
    const Curve &data = job.instrument.points;
    trifid::FitOptions options;
    options.data = data.values.data();
    options.errors = data.errors.empty() ? nullptr : data.errors.data();
    options.variables = freed.variables.data();
    options.variable_count = freed.variables.size();
    options.least = freed.least.data();
    options.greatest = freed.greatest.data();
    options.fits_shift = freed.shift ? 1 : 0;
    options.gain_terms = freed.scale ? 1 : 0;
    const bool is_transmittance = job.instrument.options.quantity == TRIFID_QUANTITY_TRANSMITTANCE;
    if (!arguments.baseline.empty()) {
        const int degree = whole_number(arguments.baseline, "--baseline");
        if (degree < 0)
            throw Misuse("--baseline is " + arguments.baseline + "; give its degree, from 0 for a constant");
        (is_transmittance ? options.gain_terms : options.baseline_terms) = degree + 1;
    }
    if (!arguments.iterations.empty()) options.most_iterations = whole_number(arguments.iterations, "--iterations");
    if (is_transmittance && options.gain_terms == 0 &&
        2 * std::ranges::count_if(data.values, [](double value) { return value > 2; }) > std::ssize(data.values))
        throw std::runtime_error(arguments.data +
                                 ": most of its transmittances are above 2; if they are percentages, put % in the "
                                 "column's name, or else fit their scale with --baseline 0");
    return options;
}

void print_fit_as_json(const trifid::Fit &fit)
{
    const trifid_fit_summary &summary = fit.summary();
    nlohmann::ordered_json json = {{"converged", summary.converged != 0},
                                   {"message", summary.message},
                                   {"iterations", summary.iterations},
                                   {"points", trifid_spectrum_point_count(fit.spectrum())},
                                   {"residual_rms", summary.residual_rms},
                                   {"residual_unit", trifid_spectrum_unit(fit.spectrum())},
                                   {"reduced_chi_square", summary.reduced_chi_square}};
    const double *row = summary.covariance;
    for (const trifid_fit_parameter &one : fit.parameters())
        json["parameters"][one.name] = {{"value", one.value},
                                        {"uncertainty", one.uncertainty},
                                        {"unit", one.unit},
                                        {"at_bound", one.is_at_bound != 0}};
    for (std::size_t k = 0; k < summary.parameter_count; k++, row += summary.parameter_count)
        json["covariance"].push_back(std::vector(row, row + summary.parameter_count));
    json["device"] = trifid_spectrum_report(fit.spectrum())->device;
    json["version"] = trifid_version();
    std::cout << json.dump(2) << '\n';
}

void print_fit(const trifid::Fit &fit)
{
    std::vector<std::vector<std::string>> rows = {{"parameter", "value", "uncertainty", "unit"}};
    for (const trifid_fit_parameter &one : fit.parameters())
        rows.push_back({one.name, significant(one.value, 7), significant(one.uncertainty, 2),
                        one.unit + std::string(one.is_at_bound != 0 ? " (at its bound)" : "")});
    print_table(std::cout, rows);
    const trifid_fit_summary &summary = fit.summary();
    const std::string unit = trifid_spectrum_unit(fit.spectrum());
    std::cout << "residual: " << significant(summary.residual_rms, 3) << (unit.empty() ? "" : " ") << unit
              << " RMS over " << trifid_spectrum_point_count(fit.spectrum()) << " points";
    if (!std::isnan(summary.reduced_chi_square))
        std::cout << "; reduced chi-square " << significant(summary.reduced_chi_square, 3);
    std::cout << (summary.converged != 0 ? "\nconverged after " : "\nNOT CONVERGED after ") << summary.iterations
              << " iterations\n";
}

int run(const FitCall &arguments)
{
    std::vector<std::string> taken = arguments.spectrum.inputs();
    taken.push_back(arguments.data);
    if (!arguments.output.empty()) claim_output(arguments.output, nullptr, taken);
    if (!arguments.plot.empty()) claim_plot(arguments.plot, taken);
    if (arguments.columns.size() == 1 || arguments.columns.size() > 3)
        throw Misuse("--columns takes two or three numbers: of the axis, the values, and any errors");
    std::vector<int> columns(arguments.columns.size());
    std::ranges::transform(arguments.columns, columns.begin(),
                           [](const std::string &word) { return whole_number(word, "--columns"); });
    const trifid::Device device = arguments.device.empty() ? trifid::Device() : trifid::Device(arguments.device);
    print_warnings(device.warnings());
    const Job job = arguments.spectrum.load(device, read_curve(arguments.data, columns), arguments.data);
    const Freed freed = freed_by(arguments, job);
    const trifid::Fit fit = job.fit(device, options_of(arguments, freed, job));
    print_warnings(fit.warnings());
    (arguments.json ? print_fit_as_json : print_fit)(fit);
    {
        const DeferredSignals deferred;
        if (!arguments.output.empty())
            trifid::call(trifid_spectrum_save, fit.spectrum(), arguments.output.c_str(), nullptr);
        if (!arguments.plot.empty()) trifid::call(trifid_spectrum_save, fit.spectrum(), arguments.plot.c_str(), "svg");
    }
    if (arguments.timing) print_timing(*trifid_spectrum_report(fit.spectrum()));
    if (fit.summary().converged != 0) return 0;
    std::cerr << "trifid: the fit did not converge: " << fit.summary().message << '\n';
    return 1;
}

} // namespace

void add_fit(Command &parent)
{
    const auto arguments = std::make_shared<FitCall>();
    Command command = parent.subcommand(
        "fit", "Fit temperature, composition and more to a measured spectrum",
        "  trifid fit co.par --data cell.csv --quantity transmittance -L 10 --slit gaussian:0.5 -T 1000 -x 0.02 --free "
        "T,x\n"
        "  trifid fit co.par --data flame.txt --axis nm --quantity radiance --tvib 2000 --trot 900 -x 1% \\\n"
        "      --slit slit.txt:nm --free Tvib,Trot,scale,shift --baseline 1 --plot fit.svg --json");
    command.option({"--data", "FILE", "The measured spectrum: its axis, its values, and perhaps their errors", true},
                   arguments->data);
    command.list({"--columns", "A,V[,E]", "Which columns those are, from 1"}, arguments->columns);
    command.list(
        {"--free", "NAME,...", "T, p, x, x_GAS, L, Tvib or Trot, of all layers or @N or @each; shift; scale", true},
        arguments->free);
    command.list(
        {"--bounds", "NAME=LO:HI,...", "Keep a variable in here; either end may be left out [what is possible]"},
        arguments->bounds);
    command.option(
        {"--baseline", "DEGREE", "Also fit a polynomial, which multiplies a transmittance and adds to the rest"},
        arguments->baseline);
    command.option({"--iterations", "N", "The most that are tried [100]"}, arguments->iterations);
    arguments->spectrum.declare(command, true);
    command.flag("--json", arguments->json, "Print the result as JSON");
    command.option({"-o,--output", "FILE", "Save the data, model and residual as .txt, .csv, .npy or .fits"},
                   arguments->output);
    command.option({"--plot", "FILE", "Plot them, as SVG"}, arguments->plot);
    command.option(device_option, arguments->device);
    command.flag("--timing", arguments->timing, "Show the method, and the time of each stage");
    command.on_run([arguments] { return run(*arguments); });
}

} // namespace cli
