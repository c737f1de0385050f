// Times derivatives or a fit on one device, checks the result against the oracle, and prints a line of JSON.
#include "tests/bench/bench.hpp"
#include "tests/support/model_oracle.hpp"
#include "tests/support/random_lines.hpp"

namespace {

constexpr const char *usage = R"(usage: model_bench [KEY=VALUE]...
  work=gradient or fit   a transmittance with its derivatives along T, p and x, or a fit of T and x to a noisy one
  file=PATH or count=N   a line list, or that many generated hot CO2 lines [count=2e6]
  low, high, step        the grid [1750, 2400, 0.002]
  T, p, x, L             the gas [1500, 0.1, 0.1, 1]
  slit, noise            of a fit's data: a Gaussian's width, and their standard deviation [0.2, 0.002]
  start_T, start_x       [1000, 0.05]
  data=PATH              where the data are saved, for a peer
  device, runs
)";

using bench::median, bench::time_of, oracle::Values;

class Workload {
public:
    explicit Workload(const bench::Settings &settings)
        : settings_(settings),
          device_(settings.at("device")), exact_{settings.at("file").empty()
                                                     ? oracle::random_lines(oracle::Kind::hot_co2,
                                                                            static_cast<std::size_t>(number("count")),
                                                                            number("low"), number("high"), random_)
                                                     : oracle::read_lines(settings.at("file"))},
          lines_(oracle::load(exact_[0])), gas_{number("T"), number("p"), {number("x")}, number("L")}
    {
    }

    /// The two are timed in turn, so that both meet the same load on the machine.
    bool gradient()
    {
        trifid::Model model(
            lines_, trifid::ModelOptions(TRIFID_QUANTITY_TRANSMITTANCE, number("low"), number("high"), number("step")),
            device_);
        const std::vector<trifid::Variable> variables = {TRIFID_VARIABLE_TEMPERATURE, TRIFID_VARIABLE_PRESSURE,
                                                         TRIFID_VARIABLE_MOLE_FRACTION};
        trifid::Spectrum spectrum = model.run({gas_}, variables);
        Values plain, sloped;
        gas_.temperature_k += 0.5; // between the partition sum's nodes
        for (int k = 0; k < std::max(number("runs"), 1.0); k++) {
            gas_.temperature_k += 1;
            plain.push_back(time_of([&] { model.run({gas_}); }));
            sloped.push_back(time_of([&] { spectrum = model.run({gas_}, variables); }));
        }
        const double error = slope_error(spectrum);
        std::cout << R"({"seconds": )" << median(sloped) << R"(, "plain_seconds": )" << median(plain)
                  << R"(, "error": )" << std::min(error, 1e9);
        bench::print_stages(spectrum.report());
        return error <= 1e-3;
    }

    bool fit()
    {
        Values points;
        for (int k = 0; number("low") + k * number("step") <= number("high"); k++)
            points.push_back(number("low") + k * number("step"));
        const double width = number("slit");
        Values data = oracle::smoothed(
            [&](const Values &fine) { return oracle::transmittance(exact_, {gas_}, fine); },
            {[&](double offset) { return std::exp2(-4 * offset * offset / (width * width)); }, 3 * width}, points,
            0.002);
        for (double &value : data) value += number("noise") * random_.normal();
        std::ofstream file(settings_.at("data"));
        file.precision(12);
        for (std::size_t at = 0; at < data.size(); at++) file << points[at] << ' ' << data[at] << '\n';

        trifid::ModelOptions options(TRIFID_QUANTITY_TRANSMITTANCE);
        std::tie(options.points, options.point_count, options.slit, options.slit_width) =
            std::tuple(points.data(), points.size(), TRIFID_SLIT_GAUSSIAN, width);
        const trifid::Variable variables[] = {TRIFID_VARIABLE_TEMPERATURE, TRIFID_VARIABLE_MOLE_FRACTION};
        trifid::FitOptions wanted;
        std::tie(wanted.data, wanted.variables, wanted.variable_count) = std::tuple(data.data(), variables, 2U);
        const auto once = [&] {
            return trifid::Model(lines_, options, device_)
                .fit({{number("start_T"), number("p"), {number("start_x")}, number("L")}}, wanted);
        };
        trifid::Fit result = once();
        Values times;
        for (int k = 0; k < std::max(number("runs"), 1.0); k++) times.push_back(time_of([&] { result = once(); }));
        const std::vector<trifid_fit_parameter> found = result.parameters();
        std::cout << R"({"seconds": )" << median(times) << R"(, "spectra": )" << result.summary().iterations + 1
                  << R"(, "T": )" << found[0].value << R"(, "x": )" << found[1].value << R"(, "T_uncertainty": )"
                  << found[0].uncertainty;
        bench::print_stages(*trifid_spectrum_report(result.spectrum()));
        return result.summary().converged != 0 && std::abs(found[0].value - number("T")) < 4 * found[0].uncertainty &&
               std::abs(found[1].value - number("x")) < 4 * found[1].uncertainty;
    }

private:
    [[nodiscard]] double number(const char *key) const { return std::stod(settings_.at(key)); }

    /// Against central differences at a sample of the points, over each derivative's peak.
    [[nodiscard]] double slope_error(const trifid::Spectrum &spectrum) const
    {
        const std::size_t stride = spectrum.size() / 24 + 1;
        Values points;
        for (std::size_t at = stride / 2; at < spectrum.size(); at += stride) points.push_back(spectrum.axis()[at]);
        double worst = 0;
        for (std::size_t k = 0; k < 3; k++) {
            trifid::Layer moved = gas_;
            double &value = k == 0 ? moved.temperature_k : k == 1 ? moved.pressure_atm : moved.mole_fractions[0];
            const double step = 1e-4 * value;
            value += step;
            const Values above = oracle::transmittance(exact_, {moved}, points);
            value -= 2 * step;
            const Values below = oracle::transmittance(exact_, {moved}, points);
            const std::span slopes(spectrum.derivative(k), spectrum.size());
            const double peak = std::max(std::ranges::max(slopes), -std::ranges::min(slopes));
            for (std::size_t at = 0; at < points.size(); at++)
                worst = std::max(
                    std::abs(slopes[stride / 2 + at * stride] - (above[at] - below[at]) / (2 * step)) / peak, worst);
        }
        return worst;
    }

    const bench::Settings &settings_;
    trifid::Device device_;
    oracle::Random random_{1};
    std::vector<oracle::Lines> exact_;
    trifid::Lines lines_;
    trifid::Layer gas_;
};

int run(const bench::Settings &settings)
{
    Workload workload(settings);
    if (settings.at("work") == "fit" ? workload.fit() : workload.gradient()) return 0;
    std::cerr << "model_bench: the result is wrong\n";
    return 1;
}

} // namespace

int main(int argc, char **argv)
{
    return bench::run(argc, argv, usage,
                      {{"work", "gradient"},
                       {"file", ""},
                       {"count", "2e6"},
                       {"low", "1750"},
                       {"high", "2400"},
                       {"step", "0.002"},
                       {"T", "1500"},
                       {"p", "0.1"},
                       {"x", "0.1"},
                       {"L", "1"},
                       {"slit", "0.2"},
                       {"noise", "0.002"},
                       {"start_T", "1000"},
                       {"start_x", "0.05"},
                       {"data", "/dev/null"},
                       {"device", "cpu"},
                       {"runs", "15"}},
                      run);
}
