// Where an image's pixels lie on the sky, with SIP and TPV, and the cards that say so. WCSLIB does the projections.
#include "image/reduction/astrometry.hpp"

#include <wcs.h>
#include <wcsfix.h>
#include <wcshdr.h>

#include <cmath>
#include <numbers>
#include <optional>

#include "io/numbers.hpp"
#include "runtime/text.hpp"

namespace trifid::reduction {
namespace {

constexpr double radians_a_degree = std::numbers::pi / 180;

bool is_sip_card(std::string_view card)
{
    return std::ranges::any_of(std::array{"A_", "B_", "AP_", "BP_"},
                               [&](const char *start) { return card.starts_with(start); });
}

enum class CardUse { other, sky, outdated };

/// A card is outdated if another grid makes it false, and WCSLIB is not given it.
CardUse use_of(std::string_view card)
{
    const std::string_view word = keyword_of(card);
    if (is_sip_card(card) || is_among(word, " LONPOLE LATPOLE RADESYS RADECSYS EQUINOX EPOCH ")) return CardUse::sky;
    const std::size_t digits = std::min(word.find_first_of("0123456789"), word.size());
    const std::string_view stem = word.substr(0, digits);
    if (word.starts_with("D2IM") || word.starts_with("PLT") || word.starts_with("WCSNAME") ||
        word.starts_with("WCSAXES") ||
        is_among(stem, " CPDIS CQDIS CPERR CQERR DP DQ LTV LTM AMDX AMDY PPO CNPIX PIXSCALE PIXELSCL SECPIX PIXSCAL "
                       "PIXSCL DATASEC TRIMSEC BIASSEC "))
        return CardUse::outdated;
    if (digits == word.size() || !is_among(stem, " CTYPE CUNIT CRVAL CRPIX CDELT CROTA CNAME CD PC PV PS WAT "))
        return CardUse::other;
    std::string numbers(word.substr(digits, word.find_last_of("0123456789") + 1 - digits));
    if (numbers.size() == 6 && numbers.find('_') == std::string::npos) numbers.insert(3, "_"); // as in PC001002
    const std::vector<std::string> axes = split_at(numbers, '_');
    const bool is_first = parse_number(axes[0]) <= 2;
    const bool is_second = (stem == "CD" || stem == "PC") && axes.size() > 1 ? parse_number(axes[1]) <= 2 : is_first;
    if (!is_first && !is_second) return CardUse::other;
    return is_first && is_second && is_digit(word.back()) ? CardUse::sky : CardUse::outdated;
}

/// SCAMP writes TPV's terms beside TAN. Where SIP is there too, they repeat it.
void settle_distortion(Cards &cards)
{
    const auto is_term = [](const std::string &card) { return card.starts_with("PV"); };
    const bool has_terms = std::ranges::any_of(cards, [](const std::string &card) { return card.starts_with("PV2_"); });
    const std::string type = card_value(cards, "CTYPE1") + "        ";
    const std::string_view code = std::string_view(type).substr(5, 3);
    if (!has_terms || !is_among(code, " TAN TPV ")) return;
    if (code == "TPV") {
        std::erase_if(cards, is_sip_card);
    } else if (!card_value(cards, "A_ORDER").empty()) {
        std::erase_if(cards, is_term);
    } else {
        for (const char *keyword : {"CTYPE1", "CTYPE2"})
            set_card(cards, text_card(keyword, card_value(cards, keyword).substr(0, 5) + "TPV"));
    }
}

using Rotation = std::array<std::array<double, 3>, 3>;

/// `first`, and then a turn of the axes about one of them.
Rotation turned(const Rotation &first, int axis, double degrees)
{
    const double cosine = std::cos(degrees * radians_a_degree), sine = std::sin(degrees * radians_a_degree);
    const int a = (axis + 1) % 3, b = (axis + 2) % 3;
    Rotation both = first;
    for (std::size_t k = 0; k < 3; k++) {
        both[a][k] = cosine * first[a][k] + sine * first[b][k];
        both[b][k] = cosine * first[b][k] - sine * first[a][k];
    }
    return both;
}

/// The frame bias is from USNO Circular 179, and the Galactic pole is the IAU's of 1958, in FK5.
std::optional<Rotation> from_icrs(const std::string &frame)
{
    constexpr double mas = 1 / 3.6e6;
    const Rotation none = {{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const Rotation fk5 = turned(turned(turned(none, 2, -22.9 * mas), 1, 9.1 * mas), 0, 19.9 * mas);
    if (frame == "RA ICRS") return none;
    if (frame == "RA FK5 2000") return fk5;
    if (frame != "GLON") return std::nullopt;
    return turned(turned(turned(fk5, 2, 192.8594812065348), 1, 90 - 27.12825118085622), 2, 180 - 122.9319185680026);
}

void change_frame(Points &points, const Rotation &from, const Rotation &to)
{
    for (Point &point : points) {
        const double longitude = point.x * radians_a_degree, latitude = point.y * radians_a_degree;
        const double old[] = {std::cos(latitude) * std::cos(longitude), std::cos(latitude) * std::sin(longitude),
                              std::sin(latitude)};
        double icrs[3] = {}, now[3] = {};
        for (std::size_t k = 0; k < 9; k++) icrs[k / 3] += from[k % 3][k / 3] * old[k % 3];
        for (std::size_t k = 0; k < 9; k++) now[k / 3] += to[k / 3][k % 3] * icrs[k % 3];
        point = {std::atan2(now[1], now[0]) / radians_a_degree,
                 std::atan2(now[2], std::hypot(now[0], now[1])) / radians_a_degree};
    }
}

/// With all of its digits.
std::string exact_card(const std::string &keyword, double value)
{
    std::string number = number_text(value);
    std::ranges::replace(number, 'e', 'E');
    return fixed_card(keyword, number.find_first_of(".E") == std::string::npos ? number + ".0" : number);
}

} // namespace

Cards sky_cards(const Cards &cards)
{
    Cards kept;
    std::ranges::copy_if(cards, std::back_inserter(kept),
                         [](const std::string &card) { return use_of(card) == CardUse::sky; });
    return kept;
}

double axis_step(const Cards &cards, int axis)
{
    const double own = card_number(cards, text("CDELT", axis), 1) * card_number(cards, text("PC", axis, "_", axis), 1);
    return card_number(cards, text("CD", axis, "_", axis), own);
}

void replace_sky_cards(Cards &cards, const Cards &sky, int rank)
{
    std::erase_if(cards, [](const std::string &card) { return use_of(card) != CardUse::other; });
    // A header has either a CD matrix, or CDELT with PC, for all of its axes.
    const auto is_cd = [](const std::string &card) { return card.starts_with("CD1_"); };
    for (int axis = 3; axis <= rank; axis++) {
        if (card_value(cards, text("CTYPE", axis)).empty() && axis_step(cards, axis) == 1) continue;
        const double step = axis_step(cards, axis);
        std::erase_if(cards, [&](const std::string &card) {
            return is_among(keyword_of(card),
                            text(" CDELT", axis, " CD", axis, "_", axis, " PC", axis, "_", axis, " "));
        });
        cards.push_back(
            exact_card(std::ranges::any_of(sky, is_cd) ? text("CD", axis, "_", axis) : text("CDELT", axis), step));
    }
    cards.insert(cards.end(), sky.begin(), sky.end());
}

std::shared_ptr<const Astrometry> Astrometry::of(const Cards &cards, const std::string &label, Warnings &warnings)
{
    const auto made = std::make_shared<Astrometry>();
    made->label_ = label;
    made->cards_ = sky_cards(cards);
    const std::string type = card_value(cards, "CTYPE1");
    if (type.size() < 8 || type[4] != '-') return nullptr;
    settle_distortion(made->cards_);
    Cards given = made->cards_;
    given.insert(given.begin(), fixed_card("NAXIS", "2"));
    std::string header = header_bytes(given);
    int rejected = 0, found = 0;
    wcsprm *all = nullptr;
    const int status =
        wcspih(header.data(), static_cast<int>(given.size()) + 1, WCSHDR_all, 0, &rejected, &found, &all);
    made->wcs_.reset(all, [found](wcsprm *owned) mutable { wcsvfree(&found, &owned); });
    if (status != 0 || found == 0 || cdfix(all) > 0 || unitfix(7, all) > 0 || celfix(all) > 0 || wcsset(all) != 0)
        throw Error(TRIFID_ERROR_FORMAT,
                    text("WCSLIB cannot use the WCS of ", label, "; check its CTYPE, CD and distortion cards"));
    if (all->lng < 0 || all->lat < 0) return nullptr;
    if (!(card_value(cards, "CPDIS1") + card_value(cards, "CPDIS2") + card_value(cards, "D2IMDIS1")).empty())
        warnings.add(text("the distortion tables of ", label, " are not applied; its SIP or TPV terms are"));
    return made;
}

void Astrometry::convert(Points &points, bool goes_to_sky) const
{
    const int first = goes_to_sky ? 0 : wcs_->lng, result = goes_to_sky ? wcs_->lng : 0;
    const double shift = goes_to_sky ? 0.5 : 0, back = goes_to_sky ? 0 : 0.5; // FITS's first pixel spans 0.5 to 1.5
    std::vector<Point *> known;
    std::vector<double> in;
    for (Point &point : points) {
        if (!std::isfinite(point.x + point.y)) continue;
        known.push_back(&point);
        in.insert(in.end(), {(first == 0 ? point.x : point.y) + shift, (first == 0 ? point.y : point.x) + shift});
    }
    std::vector<double> out(in.size()), plane(in.size()), phi(known.size()), theta(known.size());
    std::vector<int> faults(known.size());
    const auto run = [&](std::size_t at, std::size_t count) {
        const int n = static_cast<int>(count);
        const int status = goes_to_sky ? wcsp2s(wcs_.get(), n, 2, &in[2 * at], plane.data(), phi.data(), theta.data(),
                                                &out[2 * at], &faults[at])
                                       : wcss2p(wcs_.get(), n, 2, &in[2 * at], phi.data(), theta.data(), plane.data(),
                                                &out[2 * at], &faults[at]);
        return status == 0;
    };
    // One place that a distortion cannot be inverted at stops all those after it.
    if (!known.empty() && !run(0, known.size()))
        for (std::size_t at = 0; at < known.size(); at++) faults[at] = run(at, 1) ? 0 : 1;
    for (std::size_t at = 0; at < known.size(); at++)
        *known[at] =
            faults[at] != 0 ? Point{NAN, NAN} : Point{out[2 * at + result] - back, out[2 * at + 1 - result] - back};
}

void Astrometry::to_sky(Points &points) const
{
    convert(points, true);
}

void Astrometry::to_pixels(Points &points) const
{
    convert(points, false);
}

std::array<std::string, 2> Astrometry::axis_names() const
{
    return {lower_case(trimmed(wcs_->lngtyp)), lower_case(trimmed(wcs_->lattyp))};
}

std::string Astrometry::frame() const
{
    std::string axis(trimmed(wcs_->lngtyp)), system(trimmed(wcs_->radesys));
    if (axis != "RA" && axis != "ELON") return axis;
    return text(axis, " ", system, system == "ICRS" ? "" : text(" ", wcs_->equinox));
}

Matrix2 Astrometry::linear_part() const
{
    const double *pc = wcs_->pc, *step = wcs_->cdelt;
    return {step[0] * pc[0], step[0] * pc[1], step[1] * pc[2], step[1] * pc[3]};
}

double Astrometry::pixel_size() const
{
    return std::sqrt(std::abs(linear_part().determinant()));
}

Cards Astrometry::cards_for(Point origin, const Matrix2 &step) const
{
    Cards cards = cards_;
    const Matrix2 back = step.inverse(), linear = linear_part() * step;
    const double x = wcs_->crpix[0] - 0.5 - origin.x, y = wcs_->crpix[1] - 0.5 - origin.y;
    set_card(cards, exact_card("CRPIX1", back.xx * x + back.xy * y + 0.5));
    set_card(cards, exact_card("CRPIX2", back.yx * x + back.yy * y + 0.5));
    std::erase_if(cards, [](const std::string &card) {
        return is_sip_card(card) || card.starts_with("CD") || card.starts_with("PC") || card.starts_with("CROTA");
    });
    for (const int axis : {1, 2}) {
        set_card(cards, text_card(text("CTYPE", axis), card_value(cards, text("CTYPE", axis)).substr(0, 8)));
        set_card(cards, text_card(text("CUNIT", axis), "deg"));
        set_card(cards, exact_card(text("CRVAL", axis), wcs_->crval[axis - 1]));
    }
    cards.insert(cards.end(), {exact_card("CD1_1", linear.xx), exact_card("CD1_2", linear.xy),
                               exact_card("CD2_1", linear.yx), exact_card("CD2_2", linear.yy)});
    return cards;
}

PixelMap map_between(const std::shared_ptr<const Astrometry> &from, const std::shared_ptr<const Astrometry> &to)
{
    const bool is_same = from->frame() == to->frame();
    const std::optional<Rotation> old = from_icrs(from->frame()), now = from_icrs(to->frame());
    require(is_same || (old && now),
            text(from->label_, " is in ", printable(from->frame()), " and ", to->label_, " is in ",
                 printable(to->frame()),
                 "; only ICRS, FK5 J2000 and Galactic are converted, so give both a WCS in one of those"));
    return [=](Points &points) {
        from->to_sky(points);
        if (!is_same && old && now) change_frame(points, *old, *now);
        to->to_pixels(points);
    };
}

} // namespace trifid::reduction
