// Modelled measurements with known answers, which the manual's tasks work on.
#include "request/examples.hpp"

#include <filesystem>
#include <numeric>

#include "array/example_random.hpp"
#include "array/fits.hpp"
#include "lines/example_co.hpp"
#include "request/calculation.hpp"
#include "runtime/dispatcher.hpp"

namespace trifid {
namespace {

constexpr double radians_a_degree = std::numbers::pi / 180, arcsec_a_degree = 3600;
constexpr const char *modelled = "Modelled by trifid example; not an observation";

struct Star {
    double x, y, flux; ///< in pixels from the middle of the field
};

/// Moffat's profile with a beta of 3, and unit flux.
double seeing_disc(double x, double y, double fwhm)
{
    const double core_squared = fwhm * fwhm / (4 * (std::cbrt(2.0) - 1));
    return 2 / (std::numbers::pi * core_squared) * std::pow(1 + (x * x + y * y) / core_squared, -3);
}

/// A square plane, or a cube of them, whose pixels are value(x, y, plane) with x and y from the middle.
template <class Value> Array sampled_image(std::int64_t side, std::int64_t planes, Value value)
{
    Array image(TRIFID_TYPE_FLOAT32, planes > 1 ? Shape{planes, side, side} : Shape{side, side});
    const auto from_middle = [&](std::int64_t index) { return static_cast<double>(2 * index + 1 - side) / 2; };
    for (std::int64_t at = 0; float &pixel : image.elements<float>()) {
        pixel = static_cast<float>(value(from_middle(at % side), from_middle(at / side % side), at / side / side));
        at++;
    }
    return image;
}

/// North is up, and the middle of the field lies at (x, y) pixels from the middle of the image.
FitsHeader sky_header(std::int64_t side, double arcsec, const std::string &unit, double x = 0, double y = 0)
{
    const double middle = static_cast<double>(side + 1) / 2;
    return {{text_card("BUNIT", unit), text_card("CTYPE1", "RA---TAN"), text_card("CTYPE2", "DEC--TAN"),
             real_card("CRVAL1", 270.6), real_card("CRVAL2", -23), real_card("CRPIX1", middle + x),
             real_card("CRPIX2", middle + y), real_card("CDELT1", -arcsec / arcsec_a_degree),
             real_card("CDELT2", arcsec / arcsec_a_degree)},
            false,
            {}};
}

class ExampleWriter {
public:
    ExampleWriter(std::filesystem::path folder, Warnings &warnings) : folder_(std::move(folder)), warnings_(warnings) {}

    /// A laser sweeps over two lines of CO in a flame, and its power rises as it does.
    void scan()
    {
        const Spectrum gas = spectrum_of({{"range", "2059.5,2060.7"},
                                          {"step", "0.003"},
                                          {"temperature", "1400"},
                                          {"mole-fraction", "0.005"},
                                          {"path-length", "10"}});
        save_measurement("scan.csv", gas, "transmittance", 0.002, "T = 1400 K, p = 1 atm, x = 0.005, L = 10 cm",
                         [](double wavenumber) { return 0.97 + 0.03 * (wavenumber - 2060.1); });
    }

    /// A star with hydrogen's Pfund beta in emission, seen through the Earth's CO.
    void star()
    {
        const Spectrum sky = spectrum_of({{"axis", "nm"},
                                          {"range", "4630,4690"},
                                          {"step", "0.06"},
                                          {"atmosphere", "us-standard"},
                                          {"altitude", "2.6"},
                                          {"airmass", "1.3"},
                                          {"scale-column", "CO=1.2"},
                                          {"slit", "gaussian:R=25000"}});
        save_measurement(
            "star.csv", sky, "flux", 6, "altitude 2.6 km, airmass 1.3, CO times 1.2, R = 25000",
            [](double nm) { return 1000 - (nm - 4660) + 350 * std::exp(-std::pow((nm - 4653.8) / 1.2, 2)); });
    }

    /// Point sources in channels whose beams shrink as the frequency rises, with CASA's table of those beams.
    void cube()
    {
        constexpr std::int64_t side = 96, channels = 9;
        constexpr Star sources[] = {{-19.5, 12.5, 1}, {15.5, -17.5, 0.6}, {20.5, 22.5, 0.4}, {25.5, -11.5, 0.5}};
        std::vector<double> majors, minors, angles;
        for (int channel = 0; channel < channels; channel++) {
            majors.push_back(9 / (1 + 0.1 * channel));
            minors.push_back(0.6 * majors.back());
            angles.push_back(20 + 5 * channel);
        }
        const Array image = sampled_image(side, channels, [&](double x, double y, std::int64_t k) {
            const double sine = std::sin(angles[k] * radians_a_degree), cosine = std::cos(angles[k] * radians_a_degree);
            double value = 0.003 * random_.normal();
            for (const Star &source : sources) {
                const double east = source.x - x, north = y - source.y;
                value += source.flux * std::exp2(-4 * (std::pow((east * sine + north * cosine) / majors[k], 2) +
                                                       std::pow((east * cosine - north * sine) / minors[k], 2)));
            }
            return value;
        });
        FitsHeader header = sky_header(side, 1, "Jy/beam");
        header.cards.insert(header.cards.end(),
                            {text_card("CTYPE3", "FREQ"), text_card("CUNIT3", "Hz"), real_card("CRVAL3", 1e9),
                             real_card("CRPIX3", 1), real_card("CDELT3", 1e8), fixed_card("CASAMBM", "T")});
        Table beams;
        beams.extension = "BEAMS";
        std::vector<double> numbers(channels), polarizations(channels);
        std::iota(numbers.begin(), numbers.end(), 0);
        beams.columns = {{"BMAJ", "arcsec", "major axis", majors},
                         {"BMIN", "arcsec", "minor axis", minors},
                         {"BPA", "deg", "position angle", angles},
                         {"CHAN", "", "channel", numbers},
                         {"POL", "", "polarization", polarizations}};
        std::string table;
        write_fits(beams, [&](std::string_view bytes) { table += bytes; });
        save_fits(image, path("cube.fits"), header, {modelled},
                  [&](const Sink &sink) { sink(table.substr(fits_block)); }); // less its own empty primary HDU
    }

    /// One field in good seeing and in poor, and the PSF of each.
    void psfs()
    {
        constexpr std::int64_t side = 128, psf_side = 51;
        const std::vector<Star> stars = scattered_stars(side, 5);
        for (const auto &[name, fwhm] : {std::pair("sharp", 3.0), std::pair("blurry", 6.0)}) {
            save_fits(exposure(stars, side, fwhm, 0, 0, 0), path(text(name, ".fits")),
                      sky_header(side, 0.2, "electron"), {modelled});
            const auto psf = [width = fwhm](double x, double y, std::int64_t) { return seeing_disc(x, y, width); };
            save_fits(sampled_image(psf_side, 1, psf), path(text(name, "-psf.fits")),
                      {{real_card("PIXSCALE", 0.2, "arcsec")}, false, {}}, {modelled});
        }
    }

    /// Five dithered exposures of 36 stars, with cosmic rays.
    void frames()
    {
        constexpr std::int64_t side = 192;
        constexpr double dithers[][2] = {{0, 0}, {4.5, 2.25}, {-2.75, 4.5}, {-4.25, -2.5}, {2.5, -4.75}};
        const std::vector<Star> stars = scattered_stars(side, 6);
        for (int number = 1; const auto &[x, y] : dithers)
            save_fits(exposure(stars, side, 3, x, y, 0.002), path(text("frame", number++, ".fits")),
                      sky_header(side, 0.2, "electron", x, y), {modelled});
    }

private:
    [[nodiscard]] std::string path(const std::string &name) const
    {
        std::filesystem::create_directories(folder_);
        return folder_ / name;
    }

    /// A transmittance of the example's lines, which are saved too.
    Spectrum spectrum_of(std::initializer_list<std::pair<const char *, const char *>> options)
    {
        save_file(path("co.par"), write_example_co);
        Settings settings(TRIFID_SPELLING_NAMES);
        settings.add("lines", {path("co.par")});
        settings.add("quantity", {"transmittance"});
        for (const auto &[name, value] : options) settings.add(name, {value});
        return Calculation(open_host(), settings, false, {}, warnings_).run(settings, warnings_);
    }

    /// What a source of that brightness gives through the gas, with noise.
    void save_measurement(const std::string &name, const Spectrum &gas, const char *quantity, double noise,
                          const char *truth, double (*brightness)(double))
    {
        const std::vector<double> &axis = *gas.axis;
        std::vector<double> values(axis.size()), errors(axis.size(), noise);
        for (std::size_t k = 0; k < axis.size(); k++)
            values[k] = brightness(axis[k]) * gas.values(0)[k] + noise * random_.normal();
        Table table;
        table.notes = {{"origin", modelled}, {"truth", truth}};
        table.columns = {gas.heading.columns[0],
                         {quantity, "", "with noise", values},
                         {"error", "", "one standard deviation", errors}};
        table.columns[0].values = axis;
        if (table.columns[0].name == "wavelength") table.columns[0].name = "vacuum_wavelength";
        save_file(path(name), [&](const Sink &sink) { write_csv(table, sink); });
    }

    /// One in each cell of a square grid, so that none is blended.
    std::vector<Star> scattered_stars(std::int64_t side, int across)
    {
        const double cell = 0.85 * static_cast<double>(side) / across;
        const auto place = [&](int index) { return cell * (index - 0.5 * across + 0.3 + 0.4 * random_.uniform()); };
        std::vector<Star> stars(static_cast<std::size_t>(across) * across);
        for (int k = 0; Star & star : stars) {
            star = {place(k % across), place(k / across), 1500 * std::pow(5.0, random_.uniform())};
            k++;
        }
        return stars;
    }

    /// In electrons, with photon noise. The field is moved by (dx, dy), and cosmic rays hit that share of the pixels.
    Array exposure(std::span<const Star> stars, std::int64_t side, double fwhm, double dx, double dy, double hits)
    {
        constexpr double sky = 100;
        return sampled_image(side, 1, [&](double x, double y, std::int64_t) {
            double mean = sky;
            for (const Star &star : stars) mean += star.flux * seeing_disc(x - dx - star.x, y - dy - star.y, fwhm);
            const double seen = mean + std::sqrt(mean) * random_.normal();
            return random_.uniform() < hits ? seen + 3000 : seen;
        });
    }

    std::filesystem::path folder_;
    Warnings &warnings_;
    ExampleRandom random_{1};
};

} // namespace

void save_example(std::string_view name, const std::string &folder, Warnings &warnings)
{
    const std::pair<std::string_view, void (ExampleWriter::*)()> examples[] = {{"scan", &ExampleWriter::scan},
                                                                               {"star", &ExampleWriter::star},
                                                                               {"cube", &ExampleWriter::cube},
                                                                               {"psfs", &ExampleWriter::psfs},
                                                                               {"frames", &ExampleWriter::frames}};
    for (const auto &[known, write] : examples)
        if (name == known) return (ExampleWriter(folder, warnings).*write)();
    refuse_argument(text("there is no example '", printable(name), "'; use scan, star, cube, psfs or frames"));
}

} // namespace trifid
