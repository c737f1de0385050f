// trifid fit: finds the conditions that best explain a measured spectrum.
#include <cmath>
#include <iostream>
#include <nlohmann/json.hpp>

#include "bin/arguments.hpp"

namespace cli {
namespace {

struct FitCall {
    Arguments fit;
    std::string output, lines, device;
    PlotOptions plot;
    std::vector<std::string> corrected;
    bool json = false, timing = false;
};

std::vector<trifid_fit_parameter> parameters_of(const trifid_fit *fit)
{
    return trifid::collect(trifid_fit_parameter_at, fit);
}

nlohmann::ordered_json as_json(const trifid_fit *fit)
{
    const trifid_fit_summary &summary = *trifid_fit_describe(fit);
    const trifid_spectrum *curves = trifid_fit_spectrum(fit);
    nlohmann::ordered_json json = {{"converged", summary.converged != 0},
                                   {"message", summary.message},
                                   {"iterations", summary.iterations},
                                   {"points", curves != nullptr ? trifid_spectrum_point_count(curves) : 0},
                                   {"residual_rms", summary.residual_rms},
                                   {"residual_unit", curves != nullptr ? trifid_spectrum_unit(curves) : ""},
                                   {"reduced_chi_square", summary.reduced_chi_square}};
    if (*summary.source != 0) json["source"] = summary.source;
    const double *row = summary.covariance;
    for (const trifid_fit_parameter &one : parameters_of(fit))
        json["parameters"][one.name] = {{"value", one.value},
                                        {"uncertainty", one.uncertainty},
                                        {"unit", one.unit},
                                        {"at_bound", one.is_at_bound != 0},
                                        {"degenerate", one.is_degenerate != 0}};
    for (std::size_t k = 0; k < summary.parameter_count; k++, row += summary.parameter_count)
        json["covariance"].push_back(std::vector(row, row + summary.parameter_count));
    return json;
}

void print_fit_as_json(const trifid::Fit &fit)
{
    nlohmann::ordered_json json = as_json(fit.get());
    if (fit.scan(0) != nullptr) json = {{"converged", json["converged"]}, {"message", json["message"]}};
    for (std::size_t k = 0; fit.scan(k) != nullptr; k++) json["scans"].push_back(as_json(fit.scan(k)));
    json["device"] = trifid_spectrum_report(fit.spectrum())->device;
    json["version"] = trifid_version();
    std::cout << json.dump(2) << '\n';
}

/// With at least the digits that its uncertainty reaches.
std::string value_text(const trifid_fit_parameter &one)
{
    const double digits = std::log10(std::abs(one.value) / one.uncertainty) + 3;
    return significant(one.value, digits > 7 ? static_cast<int>(std::min(digits, 12.0)) : 7);
}

std::string remarks(const trifid_fit_parameter &one)
{
    return std::string(one.is_at_bound != 0 ? " (at its bound)" : "") +
           (one.is_degenerate != 0 ? " (nearly degenerate)" : "");
}

void print_scans(const trifid::Fit &fit)
{
    std::vector<std::vector<std::string>> rows = {{"scan"}};
    for (const trifid_fit_parameter &one : fit.parameters())
        rows[0].insert(rows[0].end(), {one.name + (*one.unit != 0 ? " (" + std::string(one.unit) + ")" : ""), "+-"});
    rows[0].insert(rows[0].end(), {"residual", "source"});
    for (std::size_t k = 0; fit.scan(k) != nullptr; k++) {
        const trifid_fit_summary &summary = *trifid_fit_describe(fit.scan(k));
        std::vector<std::string> &row = rows.emplace_back(std::vector{std::to_string(k + 1)});
        std::string notes = summary.converged != 0 ? "" : std::string(": FAILED: ") + summary.message;
        for (const trifid_fit_parameter &one : parameters_of(fit.scan(k))) {
            row.insert(row.end(), {value_text(one), significant(one.uncertainty, 2)});
            if (!remarks(one).empty()) notes += std::string("; ") + one.name + remarks(one);
        }
        row.insert(row.end(), {significant(summary.residual_rms, 3), summary.source + notes});
    }
    print_table(std::cout, rows);
}

void print_fit(const trifid::Fit &fit)
{
    if (fit.scan(0) != nullptr) return print_scans(fit);
    std::vector<std::vector<std::string>> rows = {{"parameter", "value", "uncertainty", "unit"}};
    for (const trifid_fit_parameter &one : fit.parameters())
        rows.push_back({one.name, value_text(one), significant(one.uncertainty, 2), one.unit + remarks(one)});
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
    check_spectrum_outputs(arguments.fit, arguments.output, nullptr, arguments.plot);
    for (const std::string &path : arguments.corrected) check_spectrum_outputs(arguments.fit, path, nullptr, {});
    if (!arguments.lines.empty()) arguments.fit.request().check_output(arguments.lines);
    std::vector<std::string> outputs = arguments.corrected;
    outputs.insert(outputs.end(), {arguments.output, arguments.plot.path, arguments.lines});
    check_distinct(outputs);
    const trifid::Device device = arguments.device.empty() ? trifid::Device() : trifid::Device(arguments.device);
    print_warnings(device.warnings());
    const trifid::Fit fit = arguments.fit.run([&](const trifid::Request &request) { return request.fit(device); });
    print_warnings(fit.warnings());
    (arguments.json ? print_fit_as_json : print_fit)(fit);
    {
        const DeferredSignals deferred;
        if (!arguments.output.empty())
            trifid::call(trifid_spectrum_save, fit.spectrum(), arguments.output.c_str(), nullptr);
        if (!arguments.plot.path.empty())
            trifid::call(trifid_spectrum_save, fit.spectrum(), arguments.plot.path.c_str(), arguments.plot.format());
        if (!arguments.lines.empty() && fit.summary().converged != 0) fit.save_lines(arguments.lines);
        for (const std::string &path : arguments.corrected) {
            if (trifid_fit_corrected(fit.get()) == nullptr)
                throw std::runtime_error(
                    "--corrected needs a fit of one spectrum's transmittance through an --atmosphere; give that");
            trifid::call(trifid_spectrum_save, trifid_fit_corrected(fit.get()), path.c_str(), nullptr);
        }
    }
    if (arguments.timing) print_timing(*trifid_spectrum_report(fit.spectrum()));
    if (fit.summary().converged != 0) return 0;
    std::cerr << (fit.scan(0) != nullptr ? "trifid: " : "trifid: the fit did not converge: ") << fit.summary().message
              << '\n';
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
        "      --slit slit.txt:nm --free Tvib,Trot,scale,shift --baseline 1 --plot fit.svg --json\n"
        "  trifid fit lines.csv --data low.csv high.csv -p 50Torr,200Torr -x 400ppm --baseline 1 --etalon 0.86 \\\n"
        "      --shared width+speed-dependence:6359.967 --save-lines better.csv");
    Arguments &fit = arguments->fit;
    fit.words(command,
              {"--data", "FILE...",
               "The measured spectra, as tables, JCAMP-DX or FITS: each one's axis, values and any errors", true},
              0);
    fit.repeated(command, {"--columns", "A,V[,E]",
                           "Which columns those are, from 1 or by name, each perhaps with :UNIT [as their names say]"});
    fit.repeated(command,
                 {"--scans", "all|FIRST-LAST|COLUMN,...", "Columns that are each a spectrum, perhaps with :UNIT"});
    fit.repeated(command,
                 {"--free", "NAME,...",
                  "In each spectrum: T, p, x, x_GAS, L, Tvib, Tvib3 or Trot, of all layers or @N or @each; airmass, "
                  "pwv, GAS or columns; slit, shift, stretch, scale, period; a line's position, strength, width, "
                  "shift, exponent, speed-dependence or narrowing, as width:6359.967"});
    fit.repeated(command, {"--shared", "NAME,...",
                           "Likewise, with one value for all the spectra, which are then fitted together"});
    fit.repeated(command, {"--bounds", "NAME=LO:HI,...",
                           "Keep a variable in here; either end may be left out [what is possible]"});
    fit.option(command, {"--baseline", "DEGREE",
                         "Also fit a polynomial, which multiplies a transmittance and adds to the rest"});
    fit.repeated(command, {"--etalon", "PERIOD,...", "Also fit fringes of these periods, in the axis's unit"});
    fit.repeated(command,
                 {"--window", "LO:HI,...", "Fit only these stretches, each with its own scale and baseline [all]"});
    fit.repeated(command, {"--exclude", "LO:HI,...", "Mask these stretches, such as a star's own lines"});
    fit.option(command, {"--iterations", "N", "The most that are tried [100]"});
    declare_spectrum(fit, command, true);
    command.flag("--json", arguments->json, "Print the result as JSON");
    command.option({"-o,--output", "FILE",
                    "Save the data, model and residual, or a row for each scan, as .txt, .csv, .npy or .fits"},
                   arguments->output);
    command.repeated(
        {"--corrected", "FILE", "Save the data over the atmosphere's transmittance, with errors; .svg plots them"},
        arguments->corrected);
    arguments->plot.declare(command, "Plot the fit with its values and residual, as SVG");
    command.option({"--save-lines", "FILE", "Save the lines with their fitted parameters, as a CSV list"},
                   arguments->lines);
    command.option(device_option, arguments->device);
    command.flag("--timing", arguments->timing, "Show the method, and the time of each stage");
    command.on_run([arguments] { return run(*arguments); });
}

} // namespace cli
