// A fixture for tests of models, with two small gases.
#pragma once

#include "tests/conformance/spectra.hpp"
#include "tests/support/model_oracle.hpp"

namespace conformance {

using oracle::error_over_peak, oracle::Values;
using trifid::Layer, trifid::ModelOptions, trifid::Sight;

class Models : public Spectra {
protected:
    static oracle::Lines some_lines(int molecule, std::size_t count, double low = 2298, double high = 2305)
    {
        oracle::Random random(static_cast<std::uint64_t>(molecule));
        oracle::Lines lines =
            oracle::random_lines(molecule == 1 ? oracle::Kind::water : oracle::Kind::hot_co2, count, low, high, random);
        for (oracle::Line &line : lines) {
            line.molecule = molecule;
            line.isotopologue = 1;
            line.energy = random.uniform(0, 2000);
            line.intensity = random.log_uniform(1e-23, 1e-19);
        }
        return oracle::as_printed(lines);
    }

    static ModelOptions of_both(trifid_quantity quantity, double step = 0.02)
    {
        static const char *const names[] = {"CO2", "h2o"};
        ModelOptions options(quantity, 2300, 2303, step);
        options.gases = names;
        options.gas_count = 2;
        return options;
    }

    [[nodiscard]] oracle::Lines together() const
    {
        oracle::Lines all = both[0];
        all.insert(all.end(), both[1].begin(), both[1].end());
        return all;
    }

    static trifid::Spectrum run(const trifid::Lines &lines, const ModelOptions &options, const Sight &sight,
                                const std::vector<trifid::Variable> &variables = {})
    {
        return trifid::Model(lines, options, device()).run(sight, variables);
    }

    static Values axis_of(const trifid::Spectrum &spectrum)
    {
        return {spectrum.axis(), spectrum.axis() + spectrum.size()};
    }

    const std::vector<oracle::Lines> both = {some_lines(2, 40), some_lines(1, 12)};
    const Sight flame = {{1800, 1, {0.1, 0.2}, 5}, {900, 0.6, {0.05, 0.1}, 10}, {300, 0.3, {0.001, 0.02}, 40}};
};

} // namespace conformance
