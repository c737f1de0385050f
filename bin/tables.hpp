// Gives meaning to the columns of users' tables: measured spectra, points, slits, layers and populations.
#pragma once

#include <optional>
#include <trifid/model.hpp>

namespace cli {

/// In ascending order, without the rows that have gaps.
struct Curve {
    std::vector<double> places, values, errors; ///< the errors may be none
    std::optional<trifid_axis> axis;            ///< if its title row says
    bool is_of_wavelengths = false;             ///< likewise, with or without their unit
    std::vector<std::string> value_words = {};  ///< of the values' name
};

/// `columns` count from 1. With none, the file has places, values, and perhaps errors.
Curve read_curve(const std::string &path, std::vector<int> columns);
/// The first column alone.
Curve read_points(const std::string &path);

struct LayerTable {
    trifid::Sight layers;
    std::vector<std::string> gases;
};

/// What the table leaves out is as in `usual`, whose mole fractions are of `gases`.
LayerTable read_layers(const std::string &path, const trifid::Layer &usual, const std::vector<std::string> &gases);

std::vector<trifid_population> read_populations(const std::string &path, int molecule);

} // namespace cli
