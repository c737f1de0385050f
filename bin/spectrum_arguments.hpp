// The arguments that say which spectrum is wanted, shared by `spectrum`, `compare spectrum` and `fit`.
#pragma once

#include "bin/gas_arguments.hpp"
#include "bin/instrument_arguments.hpp"
#include "bin/line_arguments.hpp"

namespace cli {

/// All that the arguments name, read and loaded.
struct Job {
    [[nodiscard]] trifid::Spectrum compute(const trifid::Device &device) const;
    [[nodiscard]] trifid::SpectrumComparison compare(const std::vector<std::string> &devices) const;
    [[nodiscard]] trifid::Fit fit(const trifid::Device &device, const trifid::FitOptions &options) const;

    Instrument instrument;
    Scene scene;
    bool is_plain; ///< so that it needs no model, and may prepare its lines
    std::vector<trifid::Lines> lists = {};
    std::vector<trifid::Variable> variables = {};
};

class SpectrumArguments {
public:
    void declare(Command &command, bool for_fit = false);

    /// Every file that will be read.
    [[nodiscard]] std::vector<std::string> inputs() const;
    [[nodiscard]] Job load(const trifid::Device &device) const;
    /// For a fit to the data from `path`.
    [[nodiscard]] Job load(const trifid::Device &device, Curve data, const std::string &path) const;

private:
    [[nodiscard]] Job finish(Job job, const trifid::Device &device) const;

    LineArguments lines_;
    InstrumentArguments instrument_;
    GasArguments gas_;
    std::vector<std::string> gradients_;
};

/// Throws unless a spectrum can be saved there. It adds the path to those that are `taken`.
void claim_output(const std::string &path, const char *format, std::vector<std::string> &taken);
void claim_plot(const std::string &path, std::vector<std::string> &taken);

} // namespace cli
