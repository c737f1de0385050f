// Decides which profile each line of a list takes, and parts those that a Voigt profile serves from the others.
#include "spectrum/profiles.hpp"

#include <numeric>

#include "runtime/text.hpp"

namespace trifid {
namespace {

using Terms = Float64;

constexpr int shape_terms[] = {Terms::SPEED_WIDTH_TERM, Terms::SPEED_SHIFT_TERM, Terms::SPEED_SHIFT_SLOPE_TERM,
                               Terms::NARROWING_TERM, Terms::CORRELATION_TERM};
constexpr int further_exponents[] = {Terms::SPEED_WIDTH_EXPONENT_TERM, Terms::NARROWING_EXPONENT_TERM,
                                     Terms::MIXING_EXPONENT_TERM};

template <class Number> std::span<Number> terms_for_gas(std::span<Number> columns, std::size_t gas)
{
    return columns.subspan(Terms::FIRST_GAS_COLUMN + gas * collision_terms, collision_terms);
}

/// Finds the sets of each line of a list, which may have been rounded by packing.
class SetFinder {
public:
    explicit SetFinder(std::span<const Collisions> sets)
    {
        for (std::size_t first = 0, end = 0; first < sets.size(); first = end) {
            for (end = first + 1; end < sets.size() && sets[end].begins_line == 0;) end++;
            lines_.push_back(sets.subspan(first, end - first));
        }
        std::ranges::stable_sort(lines_, {}, position_of);
        is_taken_.resize(lines_.size());
    }

    /// Twin lines each get their own.
    std::span<const Collisions> take(const LineKey &key)
    {
        const double reach = 2e-10 * key.wavenumber;
        for (auto line = std::ranges::lower_bound(lines_, key.wavenumber - reach, {}, position_of);
             line != lines_.end() && position_of(*line) <= key.wavenumber + reach; line++)
            if (const auto at = line - lines_.begin(); !is_taken_[at] && key.matches(line->front().key())) {
                is_taken_[at] = true;
                return *line;
            }
        return {};
    }

private:
    static double position_of(std::span<const Collisions> line) { return line[0].wavenumber; }

    std::vector<std::span<const Collisions>> lines_;
    std::vector<bool> is_taken_;
};

/// What one gas's sets make of a line's terms.
class GasSets {
public:
    GasSets(std::span<const Collisions> sets, std::string_view gas, trifid_line_profile profile, std::uint8_t range)
    {
        const auto add = [&](std::uint8_t kind, std::uint8_t its_range) {
            for (const Collisions &set : sets)
                if (set.gas_name() == gas && set.kind == kind && set.range == its_range) ranked_.push_back(&set);
        };
        constexpr std::uint8_t usual = Collisions::usual_range;
        const bool prefers_ht = profile == TRIFID_PROFILE_RICHEST || profile == TRIFID_PROFILE_HARTMANN_TRAN;
        add(Collisions::table, usual);
        if (profile == TRIFID_PROFILE_VOIGT) add(Collisions::voigt, usual);
        if (!prefers_ht) add(Collisions::sdv, usual);
        if (range != usual) add(Collisions::ht, range);
        add(Collisions::ht, usual);
        if (prefers_ht) add(Collisions::sdv, usual);
        if (profile != TRIFID_PROFILE_VOIGT) add(Collisions::voigt, usual);
        const auto found = std::ranges::find_if(ranked_, [&](const Collisions *set) {
            return set->kind == Collisions::table ||
                   (profile != TRIFID_PROFILE_VOIGT && set->kind != Collisions::voigt &&
                    (set->has(Terms::WIDTH_TERM) ||
                     std::ranges::any_of(shape_terms, std::bind_front(&Collisions::has, set))));
        });
        if (found != ranked_.end()) main_ = *found;
    }

    [[nodiscard]] bool is_empty() const { return ranked_.empty(); }
    [[nodiscard]] bool has_shape() const { return main_ != nullptr; }

    /// `terms` are the Voigt profile's at first. Only a line that has a shape takes the shifts of a Voigt set.
    void apply(std::span<double> terms, bool line_has_shape) const
    {
        const auto take = [&](const Collisions *set, int term) {
            if (!std::isnan(set->terms[term])) terms[term] = set->terms[term];
        };
        for (const int term : further_exponents) terms[term] = NAN;
        for (const Collisions *set : ranked_) {
            if (set->kind == Collisions::voigt && line_has_shape)
                for (const int term : {Terms::SHIFT_TERM, Terms::SHIFT_SLOPE_TERM}) take(set, term);
            if (main_ != nullptr && main_->kind == Collisions::ht && set->kind == Collisions::ht)
                for (const int term : {Terms::NARROWING_TERM, Terms::NARROWING_EXPONENT_TERM, Terms::CORRELATION_TERM})
                    take(set, term);
        }
        for (int term = 0; main_ != nullptr && term < Terms::COLLISION_TERMS; term++) take(main_, term);
        const auto has_mixing = [](const Collisions *set) { return !std::isnan(set->terms[Terms::MIXING_TERM]); };
        if (const auto found = std::ranges::find_if(ranked_, has_mixing);
            found != ranked_.end() && (main_ == nullptr || !has_mixing(main_)))
            for (const int term : {Terms::MIXING_TERM, Terms::MIXING_EXPONENT_TERM}) take(*found, term);
        for (const int term : further_exponents)
            if (std::isnan(terms[term])) terms[term] = terms[Terms::WIDTH_EXPONENT_TERM];
    }

private:
    std::vector<const Collisions *> ranked_; ///< the most fitting first
    const Collisions *main_ = nullptr;
};

class Splitter {
public:
    Splitter(const Catalogue &catalogue, const ProfileChoice &choice)
        : gases_(catalogue.broadeners),
          finder_(catalogue.collisions ? std::span(*catalogue.collisions) : std::span<Collisions>()), made_{choice,
                                                                                                            {},
                                                                                                            {}}
    {
        gases_.insert(gases_.begin() + 1, "self");
        made_.columns = Terms::FIRST_GAS_COLUMN + gases_.size() * collision_terms;
        made_.line_of.resize(choice.variables.size());
        const bool has_ranges = catalogue.collisions && std::ranges::any_of(*catalogue.collisions, [](const auto &set) {
                                    return set.range != Collisions::usual_range;
                                });
        made_.terms.resize(has_ranges ? Collisions::ranges : 1);
    }

    /// Whether it is one of the others.
    bool takes(const LineRows &lines, std::size_t at)
    {
        const LineKey key = lines.rows[at].key();
        const std::span<const Collisions> sets = finder_.take(key);
        bool is_other = false;
        for (std::size_t k = 0; k < made_.line_of.size(); k++)
            if (!made_.line_of[k] && key.matches(made_.choice.variables[k].line))
                made_.line_of[k] = others_.size(), is_other = true;
        std::size_t profile = 0;
        bool mixes = false;
        const std::vector<double> voigt = is_other || !sets.empty() ? voigt_terms(lines, at) : std::vector<double>();
        for (std::size_t range = 0; !voigt.empty() && range < made_.terms.size(); range++) {
            std::vector<double> terms = voigt;
            apply(sets, made_.terms.size() > 1 ? static_cast<std::uint8_t>(range) : Collisions::usual_range, terms);
            for (std::size_t gas = 0; gas < gases_.size(); gas++) {
                const std::span<const double> own = terms_for_gas<double>(terms, gas);
                profile = std::max(profile, profile_of(own));
                mixes = mixes || (made_.choice.mixes && own[Terms::MIXING_TERM] != 0);
                is_other = is_other || differs(own, terms_for_gas<const double>(voigt, gas));
            }
            made_.terms[range].insert(made_.terms[range].end(), terms.begin(), terms.end());
        }
        made_.counts[profile]++;
        made_.mixing_count += mixes ? 1 : 0;
        is_other = is_other || profile > 0 || mixes;
        if (is_other) others_.append(lines, at, 1);
        for (std::vector<double> &terms : made_.terms) terms.resize(others_.size() * made_.columns);
        return is_other;
    }

    ProfileSplit finish(const LoadedLines &plain, const LoadedLines &whole)
    {
        made_.plain = others_.size() > 0 ? plain : whole;
        if (others_.size() == 0) return std::move(made_);
        std::vector<std::size_t> order(others_.size());
        std::iota(order.begin(), order.end(), 0);
        std::ranges::stable_sort(order, {}, [&](std::size_t at) { return others_.rows[at].fields[position_field]; });
        LineBatch sorted;
        for (const std::size_t at : order) sorted.append(others_, at, 1);
        for (Row &row : sorted.rows) row.set_split(shift_field, 0);
        for (ForeignWidth &width : sorted.widths) width.shift = 0;
        for (std::vector<double> &terms : made_.terms) {
            const std::vector<double> before = terms;
            for (std::size_t at = 0; at < order.size(); at++)
                std::copy_n(&before[order[at] * made_.columns], made_.columns, &terms[at * made_.columns]);
        }
        for (std::optional<std::size_t> &line : made_.line_of)
            if (line) line = std::ranges::find(order, *line) - order.begin();
        const auto list = std::make_shared<LineList>(gases_.size() - 2, !sorted.levels.empty());
        list->append({&sorted, 1});
        list->finish(whole.list ? whole.list->catalogue() : whole.packed->catalogue);
        made_.others = list;
        return std::move(made_);
    }

private:
    static std::size_t profile_of(std::span<const double> terms)
    {
        const auto has = [&](int term) { return terms[term] != 0; };
        return has(Terms::NARROWING_TERM) || has(Terms::CORRELATION_TERM) ? 2
               : std::ranges::any_of(shape_terms, has)                    ? 1
                                                                          : 0;
    }

    /// In what a Voigt profile has too, by more than a set's floats have rounded.
    static bool differs(std::span<const double> terms, std::span<const double> voigt)
    {
        return std::ranges::any_of(
            std::array{Terms::WIDTH_TERM, Terms::WIDTH_EXPONENT_TERM, Terms::SHIFT_TERM, Terms::SHIFT_SLOPE_TERM},
            [&](int term) { return std::abs(terms[term] - voigt[term]) > 2e-7 * std::abs(voigt[term]); });
    }

    /// The gas itself shifts a line as the broadener does, unless it has a shift of its own. A gas that has no sets,
    /// and has borrowed the broadener's widths, borrows the rest too.
    void apply(std::span<const Collisions> sets, std::uint8_t range, std::span<double> terms) const
    {
        const trifid_line_profile profile = made_.choice.profile;
        std::vector<GasSets> by_gas;
        for (const std::string &gas : gases_) {
            by_gas.emplace_back(sets, gas, profile, range);
            if (by_gas.back().is_empty() && is_in_air(gas) && by_gas.size() == 1)
                by_gas[0] = {sets, "air", profile, range};
        }
        const bool has_shape = std::ranges::any_of(by_gas, &GasSets::has_shape);
        const std::span<double> first = terms_for_gas(terms, 0);
        const std::vector<double> usual(first.begin(), first.end());
        for (std::size_t gas = 0; gas < gases_.size(); gas++) {
            const std::span<double> own = terms_for_gas(terms, gas);
            if (gas == 1)
                for (const int term : {Terms::SHIFT_TERM, Terms::SHIFT_SLOPE_TERM}) own[term] = first[term];
            if (gas > 1 && by_gas[gas].is_empty() && !differs(own, usual))
                std::ranges::copy(first, own.begin());
            else
                by_gas[gas].apply(own, has_shape);
            for (const int term : shape_terms)
                if (profile == TRIFID_PROFILE_VOIGT ||
                    (profile == TRIFID_PROFILE_SPEED_DEPENDENT_VOIGT && term >= Terms::NARROWING_TERM))
                    own[term] = 0;
        }
    }

    std::vector<std::string> gases_; ///< in the columns' order
    SetFinder finder_;
    ProfileSplit made_;
    LineRows others_;
};

} // namespace

std::vector<double> voigt_terms(const LineRows &lines, std::size_t at)
{
    const Row &row = lines.rows[at];
    std::vector<double> terms = {0, 1};
    const auto add = [&](double width, double exponent, double shift) {
        terms.resize(terms.size() + collision_terms);
        const std::span<double> own = std::span(terms).last(collision_terms);
        std::tie(own[Terms::WIDTH_TERM], own[Terms::WIDTH_EXPONENT_TERM], own[Terms::SHIFT_TERM]) =
            std::tie(width, exponent, shift);
        for (const int term : further_exponents) own[term] = exponent;
    };
    add(row.fields[air_hwhm_field], row.fields[air_exponent_field], row.split(shift_field));
    add(row.fields[self_hwhm_field], row.fields[self_exponent_field], row.split(shift_field));
    for (const ForeignWidth &width : std::span(lines.widths).subspan(at * lines.more_gases(), lines.more_gases()))
        add(width.hwhm, width.exponent, width.shift);
    return terms;
}

std::size_t ProfileSplit::range_at(double kelvin) const
{
    return terms.size() > 1 ? Collisions::range_at(kelvin) : 0;
}

std::span<const double> ProfileSplit::terms_of(std::size_t line, double kelvin) const
{
    return std::span(terms[range_at(kelvin)]).subspan(line * columns, columns);
}

std::vector<int> ProfileSplit::columns_of(std::size_t variable, double kelvin) const
{
    constexpr int step = Terms::COLLISION_TERMS, first = Terms::FIRST_GAS_COLUMN;
    const int own = choice.variables[variable].column;
    const std::optional<std::size_t> line = line_of[variable];
    std::vector<int> moved = {own};
    if (!line || own < first || own >= first + step) return moved;
    const std::span<const double> values = terms_of(*line, kelvin);
    for (int gas = 1; gas < Terms::MOST_FOLLOWERS && own + gas * step < std::ssize(values); gas++) {
        const int column = own + gas * step;
        bool follows = values[column] == values[own];
        for (std::size_t k = 0; k < line_of.size(); k++)
            follows = follows && (line_of[k] != line || choice.variables[k].column != column);
        if (follows) moved.push_back(column);
    }
    return moved;
}

std::string ProfileSplit::summary() const
{
    return text(counts[2], " Hartmann-Tran, ", counts[1], " speed-dependent Voigt, ", counts[0], " Voigt",
                choice.mixes ? text("; ", mixing_count, " with line mixing") : "");
}

std::shared_ptr<const ProfileSplit> ProfileSplits::of(const LoadedLines &lines, const ProfileChoice &choice,
                                                      double memory_bytes)
{
    if (!lines.catalogue().collisions && choice.variables.empty()) return nullptr;
    const std::lock_guard lock(mutex_);
    if (last_ && last_->choice == choice) return last_;
    Splitter splitter(lines.catalogue(), choice);
    const LoadedLines plain =
        lines.without([&](const LineRows &rows, std::size_t at) { return splitter.takes(rows, at); }, memory_bytes);
    return last_ = std::make_shared<const ProfileSplit>(splitter.finish(plain, lines));
}

} // namespace trifid
