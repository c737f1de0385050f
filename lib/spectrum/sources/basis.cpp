// A lattice's moments throughout a box, as a polynomial whose coefficients are planes on the device.
#include "spectrum/sources/basis.hpp"

#include <cmath>
#include <numbers>
#include <utility>

namespace trifid {
namespace {

constexpr std::size_t most_levels = 24, most_nodes = 600;
constexpr std::size_t least_temperature_levels = 5; // the trend takes up the first three of a cell's strength
// Of the allowed error: a node this large brings in its neighbours, and a plane this small is left out.
constexpr double thresholds[] = {1.0 / 2, 1.0 / 6, 1.0 / 18, 1.0 / 54}, negligible = 1.0 / 40;
constexpr BoxPoint check_points[] = {{-0.93, 1, 1},     {0.93, -0.8, -1},    {0.82, 0.9, 1},
                                     {-0.35, -0.4, -1}, {-0.85, -0.95, 0.9}, {0.3, -1, -0.8}};

/// Each is as far as it can be from those before it, by the product of the distances.
const std::vector<double> &leja_nodes()
{
    static const std::vector<double> nodes = [] {
        constexpr int places = 1024;
        std::vector<double> chosen = {0, -1, 1};
        while (chosen.size() < most_levels) {
            std::pair<double, double> best = {0, 0};
            for (int place = -places; place <= places; place++) {
                const double x = static_cast<double>(place) / places;
                double product = 1;
                for (const double node : chosen) product *= std::abs(x - node);
                best = std::max(best, {product, x});
            }
            chosen.push_back(best.second);
        }
        return chosen;
    }();
    return nodes;
}

/// One at its own node, and zero at those before it.
double newton(std::size_t level, double x)
{
    const std::vector<double> &nodes = leja_nodes();
    double product = 1;
    for (std::size_t k = 0; k < level; k++) product *= (x - nodes[k]) / (nodes[level] - nodes[k]);
    return product;
}

double magnitude(const auto &extent)
{
    return std::isfinite(extent.mean_square) ? std::max(-extent.least, extent.greatest) : HUGE_VAL;
}

} // namespace

double interpolation_error(std::size_t nodes, const std::function<double(double)> &function)
{
    std::vector<double> terms;
    const auto missed = [&](double x) {
        double rest = function(x);
        for (std::size_t level = 0; level < terms.size(); level++) rest -= terms[level] * newton(level, x);
        return rest;
    };
    while (terms.size() < nodes) terms.push_back(missed(leja_nodes()[terms.size()]));
    constexpr int places = 100;
    double worst = 0;
    for (int place = -places; place <= places; place++)
        worst = std::max(worst, std::abs(missed(static_cast<double>(place) / places)));
    return worst;
}

template <class Types>
Basis<Types>::Basis(Device &device, const ConditionBox &box, tf_index cells)
    : device_(device), box_(box), cells_(cells), table_(device), trend_(device), terms_(device), starts_(device),
      slopes_(device), extents_(device)
{
    trend_.reserve(3 * cells);
}

/// Over that in the middle.
template <class Types> double Basis<Types>::pressure_at(const BoxPoint &point) const
{
    return 1 + point[1] * (box_.greatest.pressure / box_.at({}).pressure - 1);
}

template <class Types> typename Types::basis_point Basis<Types>::scaling(const BoxPoint &point) const
{
    const double x = point[0];
    return {static_cast<Real>(x * (x - 1) / 2), static_cast<Real>(x * (x + 1) / 2),
            static_cast<Real>(pressure_at(point))};
}

template <class Types> std::size_t Basis<Types>::temperature_nodes() const
{
    return sizes_[0].rbegin()->first[0] + 1;
}

/// One that is not yet in, and all of whose predecessors added more than `threshold`.
template <class Types>
std::optional<typename Basis<Types>::Node> Basis<Types>::next_node(std::size_t part, double threshold) const
{
    const std::map<Node, double> &sizes = sizes_[part];
    const auto is_large = [&](const Node &node) {
        const auto known = sizes.find(node);
        return known != sizes.end() &&
               (known->second > threshold || (node[0] + 1 < least_temperature_levels && node[1] + node[2] == 0));
    };
    for (std::size_t axis = 0; axis < 3; axis++)
        for (const auto &[known, size] : sizes) {
            Node node = known;
            if (!box_.varies(axis) || ++node[axis] == most_levels || sizes.contains(node)) continue;
            bool is_ready = true;
            for (std::size_t back = 0; back < 3; back++) {
                Node before = node;
                is_ready = is_ready && (before[back]-- == 0 || is_large(before));
            }
            if (is_ready) return node;
        }
    return std::nullopt;
}

/// A weight is a polynomial, so in float64 a short step gives its slope.
template <class Types>
void Basis<Types>::upload_terms(const BoxPoint &point, Parts parts, std::span<const Direction> directions,
                                Stopwatch &watch)
{
    std::vector<BoxPoint> points = {point};
    for (const Direction &along : directions) points.insert(points.end(), {along.before, along.after});
    std::vector<std::array<std::array<double, most_levels>, 3>> factors(points.size());
    for (std::size_t k = 0; k < points.size(); k++)
        for (std::size_t axis = 0; axis < 3; axis++)
            for (std::size_t level = 0; level < most_levels; level++)
                factors[k][axis][level] = newton(level, points[k][axis]);
    std::vector<typename Types::basis_term> terms;
    std::vector<int> starts = {0};
    for (std::size_t moment = 0; moment < planes; moment++) {
        for (const auto &[node, part, plane] : kept_[moment]) {
            const auto weight = [&, &of = node](std::size_t k) {
                return factors[k][0][of[0]] * factors[k][1][of[1]] * factors[k][2][of[2]] *
                       (moment % 2 == 1 ? pressure_at(points[k]) / pressure_at(point) : 1);
            };
            typename Types::basis_term term = {plane, {static_cast<Real>(weight(0))}};
            for (std::size_t k = 1; k <= directions.size(); k++)
                term.weight[k] = static_cast<Real>((weight(2 * k) - weight(2 * k - 1)) / directions[k - 1].length);
            if (part >= parts.first && part < parts.end && std::ranges::any_of(term.weight, std::identity()))
                terms.push_back(term);
        }
        starts.push_back(static_cast<int>(terms.size()));
    }
    watch.upload();
    terms_.upload(terms);
    starts_.upload(starts);
    watch.stage("basis");
}

/// Without the planes that no term uses, and with room for `more`. The terms are pointed into it. If no more will come,
/// the parts' terms for one node are added together.
template <class Types> BasisTable<Types> Basis<Types>::repacked(tf_index more, Stopwatch &watch)
{
    std::vector<tf_index> places; // a pair for each plane
    for (std::vector<Term> &terms : kept_) {
        std::vector<Term> left;
        for (const Term &term : terms) {
            const auto twin = more > 0 ? left.end() : std::ranges::find(left, term.node, &Term::node);
            if (twin != left.end()) {
                places[2 * twin->plane + 1] = term.plane;
                continue;
            }
            left.push_back({term.node, term.part, std::ssize(places) / 2});
            places.insert(places.end(), {term.plane, -1});
        }
        terms = std::move(left);
    }
    used_ = std::ssize(places) / 2;
    watch.upload();
    DeviceArray<tf_index> on_device(device_);
    on_device.upload(places);
    watch.stage("basis");
    BasisTable<Types> made(device_);
    made.capacity = (used_ + more) * cells_;
    made.reals.reserve(made.capacity);
    if (used_ > 0)
        device_.launch<Real>(Kernel::basis_keep, {divide_up(cells_, Types::BASIS_CELLS), used_}, Types::BASIS_CELLS,
                             table_.reals, on_device, cells_, made.reals);
    return made;
}

/// Puts what some parts' terms so far miss of `truth` behind the table's planes, and measures it. With no parts, it
/// takes only the strengths.
template <class Types>
typename Basis<Types>::Extents Basis<Types>::miss(const DeviceArray<Real> &truth, const BoxPoint &point, Parts parts,
                                                  Stopwatch &watch)
{
    const tf_index count = parts.end > 0 ? Types::MOMENT_PLANES : 1;
    if ((used_ + count) * cells_ > table_.capacity) table_ = repacked(used_ / 2 + 16 * Types::MOMENT_PLANES, watch);
    upload_terms(point, parts, {}, watch);
    device_.launch<Real>(Kernel::basis_extend, {divide_up(cells_, Types::BASIS_CELLS), count}, Types::BASIS_CELLS,
                         truth, trend_, cells_, scaling(point), terms_, starts_, used_, int{parts.first == 0},
                         table_.reals);
    std::vector<typename Types::index_span> spans;
    for (tf_index plane = used_; plane < used_ + count; plane++) spans.push_back({plane * cells_, cells_});
    return extents_.measure(table_.reals, spans, watch);
}

/// Of a term, at whichever pressure it counts most.
template <class Types>
const typename Basis<Types>::Weights &Basis<Types>::weights_of(std::size_t pressure_level, const Goal &goal)
{
    constexpr int places = 48;
    const auto [known, is_new] = level_weights_.try_emplace(pressure_level);
    for (int place = 0; is_new && place <= places; place++) {
        const double x = std::cos(std::numbers::pi * place / places), size = std::abs(newton(pressure_level, x));
        std::ranges::transform(known->second, goal.weights_at(x), known->second.begin(),
                               [&](double most, double own) { return std::max(most, size * own); });
    }
    return known->second;
}

template <class Types> bool Basis<Types>::extend(std::size_t part, const Node &node, const Goal &goal, Stopwatch &watch)
{
    const BoxPoint point = {leja_nodes()[node[0]], leja_nodes()[node[1]], leja_nodes()[node[2]]};
    const Extents extents = miss(goal.sample(point, {part, part + 1}, false), point, {part, part + 1}, watch);
    const tf_index first = used_;
    const Weights &weights = weights_of(node[1], goal);
    double &size = sizes_[part][node];
    for (std::size_t plane = 0; plane < planes; plane++) {
        const double more = weights[plane] * magnitude(extents[plane]);
        size += more;
        if (more <= negligible * goal.allowed) continue;
        kept_[plane].push_back({node, part, first + static_cast<tf_index>(plane)});
        used_ = kept_[plane].back().plane + 1;
    }
    return std::isfinite(size) && used_ <= goal.most_planes && sizes_[part].size() <= most_nodes;
}

/// Between the nodes, every cell must be within the goal at once in all its planes.
template <class Types> bool Basis<Types>::passes_checks(const Goal &goal, Stopwatch &watch)
{
    return std::ranges::all_of(check_points, [&](BoxPoint point) {
        for (std::size_t axis = 0; axis < 3; axis++) point[axis] = box_.varies(axis) ? point[axis] : 0;
        const DeviceArray<Real> &truth = goal.sample(point, {0, goal.parts}, false);
        const double least_strength = miss(truth, point, {0, 0}, watch)[0].least; // over the trend's
        const Extents extents = miss(truth, point, {0, goal.parts}, watch);
        const Weights weights = goal.weights_at(point[1]);
        double error = 0;
        for (std::size_t plane = 0; plane < planes; plane++) error += weights[plane] * magnitude(extents[plane]);
        return error <= goal.allowed * least_strength;
    });
}

template <class Types> bool Basis<Types>::grow(const Goal &goal, Stopwatch &watch)
{
    for (const int row : {1, 0, 2}) {
        if (row != 1 && !box_.varies(0)) continue;
        const DeviceArray<Real> &truth = goal.sample({row - 1.0, 0, 0}, {0, goal.parts}, true);
        watch.stage("basis");
        device_.launch<Real>(Kernel::basis_trend, {divide_up(cells_, Types::BASIS_CELLS)}, Types::BASIS_CELLS, truth,
                             cells_, row, trend_);
    }
    sizes_.resize(goal.parts);
    for (std::size_t part = 0; part < goal.parts; part++)
        if (!extend(part, {}, goal, watch)) return false;
    bool has_grown = true;
    for (const double threshold : thresholds) {
        for (std::size_t part = 0; part < goal.parts; part++)
            while (const std::optional<Node> node = next_node(part, threshold * goal.allowed)) {
                if (!extend(part, *node, goal, watch)) return false;
                has_grown = true;
            }
        if (std::exchange(has_grown, false) && passes_checks(goal, watch)) return true;
    }
    return false;
}

template <class Types> bool Basis<Types>::build(const Goal &goal, Stopwatch &watch)
{
    std::swap(table_, goal.draft);
    const bool is_reached = grow(goal, watch);
    if (is_reached) goal.draft = repacked(0, watch);
    std::swap(table_, goal.draft);
    return is_reached;
}

template <class Types>
void Basis<Types>::evaluate(const Conditions &gas, std::span<const Direction> directions,
                            const typename Types::cell_lattice &lattice, DeviceArray<Real> &out, Stopwatch &watch)
{
    const auto real = [](double value) { return static_cast<Real>(value); };
    const BoxPoint point = box_.point_of(gas);
    std::vector<typename Types::basis_slope> slopes;
    for (const Direction &along : directions) {
        const double warming = (along.after[0] - along.before[0]) / along.length;
        slopes.push_back({real((point[0] - 0.5) * warming), real((point[0] + 0.5) * warming), real(along.growth),
                          real(along.drift), real(along.lorentz), real(along.doppler)});
    }
    slopes_.upload(slopes);
    upload_terms(point, {0, sizes_.size()}, directions, watch);
    const tf_index groups = divide_up(cells_, Types::BASIS_CELLS);
    device_.launch<Real>(Kernel::basis_sum, {groups, Types::MOMENT_PLANES}, Types::BASIS_CELLS, table_.reals, trend_,
                         cells_, scaling(point), terms_, starts_, 1 + static_cast<int>(slopes.size()), out);
    device_.launch<Real>(Kernel::basis_slopes, {groups, std::ssize(slopes)}, Types::BASIS_CELLS, trend_, lattice,
                         slopes_, out);
}

template class Basis<Float32>;
template class Basis<Float64>;

} // namespace trifid
