// What a request says is measured: the quantity, its axis, the slit, and how closely it is computed.
#pragma once

#include "request/curve.hpp"
#include "spectrum/scene.hpp"

namespace trifid {

/// One spectrum that is to be fitted.
struct Measurement {
    Curve data;
    std::vector<std::size_t> window_ends = {}; ///< among the data's points
    std::optional<Curve> whole = std::nullopt; ///< with what the windows leave out, if it is to be corrected
};

struct Instrument {
    ModelOptions options; ///< with no gases; for a fit, its points are the ends of all the data
    std::vector<Measurement> measurements = {};
    bool has_scans = false; ///< whether those were given as several, however many they are
};

/// A fit's data bring the points.
Instrument read_instrument(Settings &settings, bool for_fit, Warnings &warnings);

/// The tolerance, the sampling, the wing cut, the profile and line mixing.
SpectrumOptions read_accuracy(Settings &settings);

/// Whether it names a shape, and not a file.
bool is_slit_shape(const std::string &words);

} // namespace trifid
