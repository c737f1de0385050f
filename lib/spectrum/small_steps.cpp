// Keeps results smooth for a caller who takes finite differences, by steps that rounding would swamp.
#include "spectrum/small_steps.hpp"

namespace trifid {
namespace {

constexpr std::size_t sights_remembered = 16;
constexpr double Layer::*layer_members[] = {&Layer::temperature, &Layer::pressure,   &Layer::length,
                                            &Layer::vibrational, &Layer::rotational, &Layer::symmetric,
                                            &Layer::bending,     &Layer::asymmetric};

bool is_same_level(const trifid_population &a, const trifid_population &b)
{
    return a.molecule == b.molecule && a.isotopologue == b.isotopologue && std::ranges::equal(a.quanta, b.quanta) &&
           a.fraction == b.fraction;
}

/// The greatest relative difference in any condition.
double distance_between(const Sight &a, const Sight &b)
{
    double distance = a.size() == b.size() ? 0 : HUGE_VAL;
    const auto take = [&](double x, double y) {
        distance = std::max(distance, x == y ? 0 : std::abs(x - y) / std::max(x, y));
    };
    for (std::size_t at = 0; at < a.size() && distance < 1; at++) {
        if (a[at].fractions.size() != b[at].fractions.size() || a[at].is_treanor != b[at].is_treanor ||
            !std::ranges::equal(a[at].populations, b[at].populations, is_same_level))
            return HUGE_VAL;
        for (const auto member : layer_members) take(a[at].*member, b[at].*member);
        for (std::size_t gas = 0; gas < a[at].fractions.size(); gas++) take(a[at].fractions[gas], b[at].fractions[gas]);
    }
    return distance;
}

} // namespace

std::optional<SmallStep> small_step_to(const Sight &sight, double tolerance)
{
    struct Recent {
        Sight asked, computed;
    };
    thread_local std::vector<Recent> recent; // the latest first
    // The nearest one's start is kept even a little past the reach, so that no pair of neighbours has two.
    const double reach = 1e-3 * std::sqrt(tolerance);
    const auto nearest =
        std::ranges::min_element(recent, {}, [&](const Recent &one) { return distance_between(one.asked, sight); });
    const double gap = nearest != recent.end() ? distance_between(nearest->asked, sight) : HUGE_VAL;
    const double length = gap < reach ? distance_between(nearest->computed, sight) : HUGE_VAL;
    const bool is_step = length < (gap < reach / 10 ? 2 : 1) * reach;
    if (gap > 0 && recent.size() < sights_remembered) {
        recent.insert(recent.begin(), {sight, is_step ? nearest->computed : sight});
    } else {
        const auto replaced = gap > 0 ? recent.end() - 1 : nearest;
        replaced->computed = is_step ? nearest->computed : sight;
        replaced->asked = sight;
        std::rotate(recent.begin(), replaced, replaced + 1);
    }
    if (!is_step || length == 0) return std::nullopt;
    SmallStep step = {recent[0].computed, sight, length};
    for (std::size_t at = 0; at < sight.size(); at++) {
        Layer &slopes = step.slopes[at];
        for (const auto member : layer_members) slopes.*member = (slopes.*member - step.from[at].*member) / length;
        for (std::size_t gas = 0; gas < slopes.fractions.size(); gas++)
            slopes.fractions[gas] = (slopes.fractions[gas] - step.from[at].fractions[gas]) / length;
    }
    return step;
}

} // namespace trifid
