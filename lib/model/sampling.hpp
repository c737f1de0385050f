// Where a model is sampled: the points of its result, and the finer ones that a slit smooths onto them.
#pragma once

#include <array>
#include <optional>

#include "dialect_types.h"
#include "model/scene.hpp"

namespace trifid {

struct Sampling {
    [[nodiscard]] bool has_slit() const { return !taps.empty(); }

    std::shared_ptr<const std::vector<double>> axis;
    double step = 0;                               ///< of the axis, if it has one
    Grid fine{};                                   ///< with no slit, the axis's own wavenumbers
    bool is_reversed = false, is_averaged = false; ///< these two are for no slit
    /// As apply_slit takes them.
    std::vector<double> taps = {}, fractions = {};
    std::vector<tf_index> starts = {};
    bool has_negative_lobes = false;
};

class Sampler {
public:
    /// The least half-width of the lines between two wavenumbers, counting faint ones or not.
    using Narrowest = std::function<double(double low, double high, bool with_faint)>;

    struct Need {
        Narrowest narrowest;
        double most_points;
        double shift; ///< that is taken off the axis
        bool has_slopes;
        bool engine_warns; ///< of too coarse a step in cm-1
    };

    /// `options` outlive it.
    explicit Sampler(const ModelOptions &options) : options_(options) {}

    /// The same one again, for as long as that serves.
    std::shared_ptr<const Sampling> sample(const Need &need, Warnings &warnings);

private:
    [[nodiscard]] std::pair<double, double> wavenumber_range(double shift) const;
    [[nodiscard]] double choose_step(const Need &need, Warnings &warnings) const;
    [[nodiscard]] std::optional<Slit> slit_for(double step, const Need &need) const;
    [[nodiscard]] double fine_step(const Slit &slit, const Need &need) const;
    [[nodiscard]] std::vector<double> make_axis(double step, const Need &need, Warnings &warnings) const;
    void sample_directly(Sampling &made, double shift) const;
    void sample_finely(Sampling &made, const Slit &slit, double step, const Need &need) const;

    const ModelOptions &options_;
    std::shared_ptr<const Sampling> last_;
    std::array<double, 3> key_{}; ///< its step, fine step and shift
};

} // namespace trifid
