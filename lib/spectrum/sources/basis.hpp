// A lattice's moments throughout a box, as a polynomial whose coefficients are planes on the device. It is Newton's
// form on Leja's nodes, and grows along whichever axes still change it.
#pragma once

#include <functional>
#include <optional>

#include "array/extents.hpp"
#include "runtime/kernel_types.hpp"
#include "spectrum/sources/condition_box.hpp"

namespace trifid {

/// The most that Newton's form on the first `nodes` nodes misses of a function, between -1 and 1.
double interpolation_error(std::size_t nodes, const std::function<double(double)> &function);

template <class Types> struct BasisTable {
    explicit BasisTable(Device &device) : reals(device) {}

    DeviceArray<typename Types::real> reals;
    tf_index capacity = 0;
};

template <class Types> class Basis {
public:
    using Real = typename Types::real;
    static constexpr std::size_t planes = Types::MOMENT_PLANES;

    /// The relative error in a spectrum for each plane's error, over its cell's strength.
    using Weights = std::array<double, planes>;

    /// The lines come in parts, which each get the nodes that they need: many faint lines need only a few.
    struct Parts {
        std::size_t first, end;
    };

    struct Goal {
        /// Returns the true moments of some parts at a point or, which is quicker, only their strengths.
        std::function<const DeviceArray<Real> &(const BoxPoint &, Parts, bool only_strengths)> sample;
        std::size_t parts;
        /// The greatest at one place on the box's axis of pressure. Wider lines bear far larger errors.
        std::function<Weights(double)> weights_at;
        double allowed;
        tf_index most_planes;
        BasisTable<Types> &draft; ///< where one basis after another grows, since new memory is slow to get
    };

    /// A very short step through the box, and the slopes along it of what the table leaves out.
    struct Direction {
        BoxPoint before, after;
        double length, growth, drift, lorentz, doppler;
    };

    Basis(Device &device, const ConditionBox &box, tf_index cells);

    /// False if the goal cannot be reached.
    bool build(const Goal &goal, Stopwatch &watch);
    /// The moments, and then their slopes.
    void evaluate(const Conditions &gas, std::span<const Direction> directions,
                  const typename Types::cell_lattice &lattice, DeviceArray<Real> &out, Stopwatch &watch);

    [[nodiscard]] std::size_t temperature_nodes() const;
    [[nodiscard]] double bytes() const { return static_cast<double>((used_ + 3) * cells_) * sizeof(Real); }

private:
    using Node = std::array<std::size_t, 3>;
    using Extents = std::vector<typename Types::value_extent>;

    struct Term {
        Node node;
        std::size_t part;
        tf_index plane;
    };

    [[nodiscard]] typename Types::basis_point scaling(const BoxPoint &point) const;
    [[nodiscard]] std::optional<Node> next_node(std::size_t part, double threshold) const;
    [[nodiscard]] double pressure_at(const BoxPoint &point) const;
    void upload_terms(const BoxPoint &point, Parts parts, std::span<const Direction> directions, Stopwatch &watch);
    BasisTable<Types> repacked(tf_index more, Stopwatch &watch);
    Extents miss(const DeviceArray<Real> &truth, const BoxPoint &point, Parts parts, Stopwatch &watch);
    const Weights &weights_of(std::size_t pressure_level, const Goal &goal);
    bool extend(std::size_t part, const Node &node, const Goal &goal, Stopwatch &watch);
    bool passes_checks(const Goal &goal, Stopwatch &watch);
    bool grow(const Goal &goal, Stopwatch &watch);

    Device &device_;
    ConditionBox box_;
    tf_index cells_, used_ = 0;                 ///< the second counts the table's planes
    std::vector<std::map<Node, double>> sizes_; ///< of what each node added, for each part
    std::array<std::vector<Term>, planes> kept_;
    std::map<std::size_t, Weights> level_weights_;
    BasisTable<Types> table_;
    DeviceArray<Real> trend_;
    DeviceArray<typename Types::basis_term> terms_;
    DeviceArray<int> starts_;
    DeviceArray<typename Types::basis_slope> slopes_;
    ExtentFinder<Types> extents_;
};

} // namespace trifid
