// What a caller asks of a model: an instrument, layers of gas, and the variables to differentiate along.
#pragma once

#include <span>
#include <string>
#include <utility>

#include "spectrum/dual.hpp"
#include "spectrum/profiles.hpp"
#include "spectrum/transfer/slit.hpp"

namespace trifid {

class Continuum;

struct ModelOptions {
    /// Whether the quantity is proportional to the absorption coefficient.
    [[nodiscard]] bool is_linear() const { return computed() <= TRIFID_QUANTITY_OPTICAL_DEPTH; }
    /// What the device computes. An absorbance through a slit is that of the smoothed light.
    [[nodiscard]] trifid_quantity computed() const
    {
        if (quantity != TRIFID_QUANTITY_ABSORBANCE) return quantity;
        return slit.shape == TRIFID_SLIT_NONE ? TRIFID_QUANTITY_OPTICAL_DEPTH : TRIFID_QUANTITY_EMISSIVITY;
    }
    [[nodiscard]] bool is_transit() const { return quantity == TRIFID_QUANTITY_TRANSIT_DEPTH; }
    /// Whether a continuum holds the far wings and the pedestals of water's lines.
    [[nodiscard]] bool cuts_water() const;
    /// Whether every source can give its mean over each step. If not, a mean is taken as a slit is.
    [[nodiscard]] bool sums_can_average() const { return continua.empty() && !has_profile_lines; }
    [[nodiscard]] std::size_t fraction_count() const { return std::max<std::size_t>(gases.size(), 1); }

    trifid_quantity quantity;
    trifid_axis axis;
    SpectrumOptions engine; ///< its range and step are in the axis's unit
    double resolving_power = 0;
    std::vector<double> points = {};
    std::vector<std::string> gases = {};
    double background = 0; ///< K
    SlitOptions slit = {};
    bool is_part = false; ///< of a larger job, which itself shares work among devices and says when to prepare
    std::vector<std::shared_ptr<const Continuum>> continua = {};
    std::string broadener = "air"; ///< what the named gases leave, for the continua
    bool has_partners = true;      ///< or else the other gases broaden a gas's lines as the broadener does
    std::vector<LineVariable> line_variables = {};
    bool has_profile_lines = false; ///< the engine finds that out
};

struct Layer {
    [[nodiscard]] bool is_in_equilibrium() const
    {
        return vibrational == 0 && rotational == 0 && populations.empty() && !has_modes();
    }
    [[nodiscard]] bool has_modes() const { return symmetric != 0 || bending != 0 || asymmetric != 0; }
    [[nodiscard]] double kinetic() const { return temperature != 0 ? temperature : rotational; }

    double temperature; ///< zero to follow the rotational one
    double pressure, length;
    std::vector<double> fractions;
    double vibrational = 0, rotational = 0; ///< zero to follow the temperature
    std::vector<trifid_population> populations = {};
    std::vector<double> fillers = {}; ///< each gas's share of what the fractions leave, or none
    /// The temperatures of CO2's modes. With zero, the first follows the second, and the others the vibrational one.
    double symmetric = 0, bending = 0, asymmetric = 0;
    bool is_treanor = false;
};

/// In cm, cm/s2 and atm. Its radius and gravity are those at the deepest level.
struct Planet {
    double radius, gravity, star_radius;
    double cloud_pressure = HUGE_VAL; ///< below which nothing is seen
};

/// From the farthest layer to the nearest.
using Sight = std::vector<Layer>;

/// Of one layer, with one mole fraction.
Sight sight_of(const Conditions &gas);

struct Variable {
    /// A layer's conditions, the drift of every line's centre, a change in every condition at once, a planet's, and one
    /// of the options' line variables, which `gas` then counts.
    enum Kind : int {
        temperature,
        pressure,
        fraction,
        length,
        vibrational,
        rotational,
        symmetric,
        bending,
        asymmetric,
        drift,
        every,
        radius,
        gravity,
        cloud,
        line
    };

    [[nodiscard]] bool touches(std::size_t one) const { return layer < 0 || std::cmp_equal(layer, one); }
    /// For a layer's conditions.
    [[nodiscard]] double &in(Layer &one) const;

    Kind kind;
    int layer = -1;
    std::size_t gas = 0;
    std::string name = {};         ///< the caller's own, if any
    const Sight *slopes = nullptr; ///< of every condition, for that kind
    std::string unit = {};         ///< likewise
    double size = 1;               ///< in that unit, of 1 of the parameter that `gas` then counts
};

/// A layer with its slopes along one variable, or along none.
struct DualLayer {
    /// It is layer `at` of its line of sight.
    DualLayer(const Layer &layer, const Variable *along, std::size_t at = 0);

    /// Of all molecules, in a cubic centimetre.
    [[nodiscard]] Dual density() const;

    Dual temperature, pressure, length, vibrational, rotational;
    std::vector<Dual> fractions;
    std::array<Dual, 3> modes;
    bool has_modes, is_treanor;
    double drift = 0;
    int line_variable = -1;
};

void check(const ModelOptions &options);
void check(const ModelOptions &options, const Sight &sight, std::span<const Variable> variables);

} // namespace trifid
