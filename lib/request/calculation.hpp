// Carries out a request for spectra. It keeps the lines and their engines, for further runs with other gases.
#pragma once

#include "fit/fit.hpp"
#include "request/continuum_settings.hpp"
#include "request/gas_settings.hpp"
#include "request/instrument.hpp"
#include "request/line_source.hpp"
#include "spectrum/comparison.hpp"

namespace trifid {

class Calculation {
public:
    /// It takes the settings of the lines and the instrument. With no device, the first run chooses one, and stays
    /// on the CPU if it is small.
    Calculation(std::shared_ptr<Device> device, Settings &settings, bool for_fit, Progress progress,
                Warnings &warnings);

    // Each of these takes the settings of the gas, and throws if any others are left.
    Spectrum run(Settings &settings, Warnings &warnings);
    Fit fit(Settings &settings, Warnings &warnings);
    Comparison compare(std::span<const DeviceEntry> devices, Settings &settings, Warnings &warnings);
    /// For the range that the conditions span.
    Preparation prepare(Settings &settings, Warnings &warnings);
    std::vector<std::size_t> groups(Settings &settings, Warnings &warnings);

    [[nodiscard]] double tolerance() const { return instrument_.options.engine.tolerance; }

private:
    /// The lines with the widths and levels that some gases need.
    struct Loaded {
        std::vector<Absorber> lists;
        ContinuumList continua;
        std::map<std::vector<std::string>, std::unique_ptr<SpectrumEngine>> engines = {}; ///< by the gases
    };

    struct Job {
        Scene scene;
        Loaded &loaded;

        std::vector<Variable> variables = {};
        std::vector<Sight> slopes = {}; ///< that those refer to
        std::vector<LineVariable> line_variables = {};
    };

    /// `variables` is the setting that names them.
    Job read_job(Settings &settings, std::string_view variables, Warnings &warnings);

    /// Those that one word of that setting stands for.
    std::vector<Variable> variables_in(Job &job, const Settings &settings, std::string_view setting,
                                       const std::string &word) const;

    /// The gases that a scene names have their widths loaded, unless it is the Earth's atmosphere.
    Loaded &load(const Scene &scene, bool is_of_earth, Warnings &warnings);
    Job read_atmosphere(Settings &settings, Warnings &warnings);
    Job read_gas(Settings &settings, Warnings &warnings);

    /// Judges the numbers before a long list is read.
    void rehearse(const Scene &scene) const;
    [[nodiscard]] ModelOptions options_for(const Job &job) const;
    /// For that many runs of the job.
    const std::shared_ptr<Device> &device_for(const Job &job, double runs, Warnings &warnings);
    SpectrumEngine &engine_for(const Job &job, double runs, Warnings &warnings);

    std::shared_ptr<Device> device_;
    Progress progress_;
    Instrument instrument_;
    ContinuumSettings continua_;
    LineSource source_;
    std::vector<std::string> files_;
    /// By the gases, whether with levels, and whether for the Earth's atmosphere.
    std::map<std::tuple<std::vector<std::string>, bool, bool>, Loaded> loaded_;
};

} // namespace trifid
