// What each HDU of a file is, and which science image it goes with.
#include "image/contents.hpp"

#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t most_hdus = 20000;

constexpr std::pair<std::string_view, Role> roles_by_name[] = {
    {" sci science data flux image ", Role::science},
    {" err errs error errors sigma stddev stdev unc uncert uncertainty noise rms ", Role::deviation},
    {" var variance stat ", Role::variance},
    {" wht wgt weight weights ivar invvar ", Role::weight},
    {" dq pixeldq groupdq flag flags qual quality mask msk bpm ", Role::flags},
    {" psf psfimage epsf ", Role::psf},
    {" seg segmap segmentation con ctx area exp exptime exposure time samp coverage count labels significance nhits "
     "hits wave wavelength wmap ",
     Role::map},
    {" wcsdvarr d2imarr wcs-tab ", Role::distortion}};

/// As Astropy's UTYPE and ESO's HDUCLAS2 and HDUCLAS3 state them.
constexpr std::pair<std::string_view, Role> roles_by_class[] = {
    {" stddevuncertainty error/rmse ", Role::deviation},
    {" varianceuncertainty error/mse ", Role::variance},
    {" inversevariance error/invmse ", Role::weight},
    {" quality/flag32bit quality/flag16bit quality/maskzero ", Role::flags}};

Role role_in(std::span<const std::pair<std::string_view, Role>> roles, const std::string &word)
{
    const auto found =
        std::ranges::find_if(roles, [&](const auto &one) { return !word.empty() && is_among(word, one.first); });
    return found == roles.end() ? Role::other_image : found->second;
}

/// The role may come last or first, as in "chip1.err", "err_2" and "var_poisson".
void classify(Member &member)
{
    const Cards &cards = member.hdu.cards;
    const std::string &name = member.name;
    member.role =
        name.empty() || name == "primary" || name == "compressed_image" ? Role::science : role_in(roles_by_name, name);
    const std::size_t last = name.find_last_of("._- "), first = name.find_first_of("._- 0123456789");
    if (member.role == Role::other_image && last != std::string::npos) {
        member.role = role_in(roles_by_name, name.substr(last + 1));
        member.stem = name.substr(0, last);
    }
    if (member.role == Role::other_image && first != std::string::npos) {
        member.role = role_in(roles_by_name, name.substr(0, first));
        member.stem = name.substr(first + (is_digit(name[first]) ? 0 : 1));
    }
    if (member.role == Role::other_image) member.stem = name;
    for (const std::string &stated :
         {card_value(cards, "UTYPE"), card_value(cards, "HDUCLAS2") + "/" + card_value(cards, "HDUCLAS3")})
        if (const Role role = role_in(roles_by_class, lower_case(stated)); role != Role::other_image)
            member.role = role;
    if (!member.shape.empty() || member.role == Role::distortion) return;
    const bool is_constant = member.is_companion() && !card_value(cards, "PIXVALUE").empty(); // as HST stores them
    if (name == "beams" && card_value(cards, "XTENSION") == "BINTABLE")
        member.role = Role::beams;
    else if (!is_constant)
        member.role = Role::other;
}

using Members = std::vector<const Member *>;

/// Keeps those that pass, unless none does.
template <class Test> void narrow(Members &members, Test test)
{
    if (std::ranges::any_of(members, test)) std::erase_if(members, std::not_fn(test));
}

bool is_same_version(const Member &one, const Member &other)
{
    return (std::isnan(one.version) ? 1 : one.version) == (std::isnan(other.version) ? 1 : other.version);
}

/// Whether their names have one chip's in them, as "chip1.int1" and "chip1.err" do.
bool is_same_chip(const Member &one, const Member &other)
{
    const auto has_stem = [](const Member &whole, const Member &part) {
        return !part.stem.empty() && whole.name.size() > part.stem.size() && whole.name.starts_with(part.stem) &&
               std::string_view("._- ").find(whole.name[part.stem.size()]) != std::string_view::npos;
    };
    return one.name == other.name || one.stem == other.stem || has_stem(one, other) || has_stem(other, one);
}

std::ptrdiff_t place_among(const Members &members, const Member &one)
{
    return std::ranges::find(members, &one) - members.begin();
}

/// By size, version and name. Where several fit, they go in order if each has one, and else to the nearest before.
int science_for(const Member &companion, Members sciences, const std::vector<Member> &all)
{
    std::erase_if(sciences, [&](const Member *one) {
        return (!companion.shape.empty() && one->shape != companion.shape) ||
               (!std::isnan(companion.version) && !std::isnan(one->version) && one->version != companion.version);
    });
    const std::string stated = lower_case(card_value(companion.hdu.cards, "SCIDATA"));
    narrow(sciences, [&](const Member *one) { return !stated.empty() && one->name == stated; });
    narrow(sciences, [&](const Member *one) { return is_same_chip(*one, companion); });
    if (sciences.size() < 2) return sciences.empty() ? -1 : sciences[0]->hdu.number;
    Members alike;
    for (const Member &one : all)
        if (one.name == companion.name && one.shape == companion.shape && is_same_version(one, companion))
            alike.push_back(&one);
    if (alike.size() == sciences.size()) return sciences[place_among(alike, companion)]->hdu.number;
    const auto after =
        std::ranges::upper_bound(sciences, companion.hdu.number, {}, [](const Member *one) { return one->hdu.number; });
    return (after == sciences.begin() ? *after : after[-1])->hdu.number;
}

/// The HDUs that could be masks. "DQ" also names "CHIP1.DQ".
Members masks_named(const std::vector<Member> &members, const std::string &word, bool is_own)
{
    Members found;
    for (const Member &one : members) {
        const bool is_flags = one.role == Role::flags;
        const bool is_named = word.empty() ? is_flags || !is_own
                                           : names_hdu(word, one.hdu) || (is_flags && !one.stem.empty() &&
                                                                          one.name.ends_with(lower_case(word)));
        if (is_named && (!one.shape.empty() || (is_flags && card_number(one.hdu.cards, "PIXVALUE", NAN) == 0)))
            found.push_back(&one);
    }
    if (word.empty()) narrow(found, [](const Member *one) { return one->role == Role::flags; });
    return found;
}

} // namespace

std::string Member::label() const
{
    return text(hdu.number, name.empty() ? "" : text(" (", printable(card_value(hdu.cards, "EXTNAME")), ")"));
}

std::vector<Member> contents_of(const FitsFile &file)
{
    std::vector<Member> members;
    for (std::optional<Hdu> hdu = file.first(); hdu; hdu = file.after(*hdu)) {
        if (members.size() == most_hdus)
            file.refuse(text("has more than ", most_hdus, " HDUs, which is the limit; split it"));
        classify(
            members.emplace_back(Member{*hdu, lower_case(card_value(hdu->cards, "EXTNAME")), "",
                                        card_number(hdu->cards, "EXTVER", NAN), image_shape(file, *hdu), Role::other}));
    }
    // A camera that names no HDU as science names them after its chips.
    const bool names_science = std::ranges::any_of(members, [](const Member &one) {
        return one.role == Role::science && !one.name.empty() && one.name != "primary";
    });
    std::vector<const Member *> sciences;
    for (Member &member : members) {
        if (member.role == Role::other_image && !names_science) member.role = Role::science;
        if (member.role == Role::science) sciences.push_back(&member);
    }
    for (Member &member : members) {
        if (member.is_companion()) member.science = science_for(member, sciences, members);
        if (member.role != Role::other_image) continue;
        // A model or a background is subtracted from the science image, so it must be smoothed alike.
        const int like = science_for(member, sciences, members);
        const std::string unit = card_value(member.hdu.cards, "BUNIT");
        if (like >= 0 && !unit.empty() && unit == card_value(members[like].hdu.cards, "BUNIT")) {
            member.role = Role::science;
            member.science = like;
        }
    }
    return members;
}

std::optional<Hdu> mask_among(const std::shared_ptr<const FitsFile> &file, const std::vector<Member> &members,
                              const std::string &word, const std::vector<Member> &images, const Member &science)
{
    const bool is_own = &members == &images;
    Members found = masks_named(members, word, is_own), sciences;
    if (found.empty() && (!is_own || !word.empty())) return FitsImage(file, word).hdu(); // which says what is wrong
    for (const Member &one : images)
        if (one.role == Role::science && one.science < 0) sciences.push_back(&one);
    const std::size_t named = found.size();
    narrow(found, [&](const Member *one) { return is_own && one->science == science.hdu.number; });
    narrow(found, [&](const Member *one) { return is_same_chip(*one, science); });
    narrow(found, [&](const Member *one) { return is_same_version(*one, science); });
    if (found.size() > 1 && found.size() == sciences.size() && place_among(sciences, science) < std::ssize(found))
        found = {found[place_among(sciences, science)]};
    const std::string name = printable(file->path());
    const bool is_anothers = is_own && !found.empty() && found[0]->science >= 0 &&
                             found[0]->science != science.hdu.number && (named > 1 || word.empty());
    require(!found.empty() && found[0] != &science && !is_anothers,
            text(name, " is the image's own file, and has no flags for its HDU ", science.label(),
                 "; name the HDU that is the mask, or another file"));
    require(found.size() == 1 || sciences.size() < 2 || found[0]->science == science.hdu.number,
            text(name, " has ", named, " masks, and neither EXTNAME nor EXTVER shows which is for HDU ",
                 science.label(), "; choose that image and its mask by their HDUs"));
    require(!found[0]->is_companion() || found[0]->role == Role::flags,
            text("HDU ", found[0]->label(), " of ", name,
                 " holds uncertainties or weights, and a mask is 0 where pixels are good; leave it out, since a file's "
                 "own weights of 0 make pixels blank"));
    return found[0]->shape.empty() ? std::nullopt : std::optional(found[0]->hdu);
}

} // namespace trifid
