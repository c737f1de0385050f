// The images of a FITS file that are convolved together, and their masks and beams.
#include "image/input_file.hpp"

#include "array/fits.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

/// A mask of one plane repeats.
Pixels pixels_of(const FitsImage &image)
{
    return {natural_type(image), [&image, period = element_count(image.shape())](std::int64_t first, std::int64_t count,
                                                                                 std::byte *to, trifid_type type) {
                for (std::int64_t done = 0, part = 0; done < count; done += part) {
                    const std::int64_t at = (first + done) % period;
                    part = std::min(count - done, period - at);
                    image.read(at, part, to + done * element_bytes(type), element_bytes(type));
                }
            }};
}

/// A mask of bytes, as Astropy's CCDData saves one, is all bad bits.
std::uint64_t bad_bits_of(const Member &member, const FitsImage &image, const Blanking &blanking)
{
    return blanking.bad_bits.value_or(is_among(member.name, " mask bpm ") && image.word_bytes() == 1 ? UINT64_MAX : 0);
}

} // namespace

InputFile::InputFile(const FitsImage &image)
    : file_(image.file()), members_(contents_of(*file_)), is_whole_(image.choice().empty())
{
    const auto add = [&](int science) {
        groups_.push_back({science, members_[science].science >= 0 ? members_[science].science : science});
    };
    for (const Member &member : members_)
        if (is_whole_ && member.role == Role::science) add(member.hdu.number);
    images_named_ = std::ranges::count_if(members_, [&](const Member &one) {
        return !is_whole_ && !one.shape.empty() && names_hdu(image.choice(), one.hdu);
    });
    if (groups_.empty()) {
        Member &chosen = members_[image.hdu().number];
        const bool is_lone_mask = chosen.name == "mask" && chosen.science < 0; // which people smooth to soften its edge
        if (!chosen.is_companion() || is_lone_mask) chosen.role = Role::science;
        if (chosen.role != Role::science && chosen.science < 0) chosen.science = chosen.hdu.number;
        add(chosen.role == Role::science ? chosen.hdu.number : chosen.science);
        if (chosen.role != Role::science) groups_[0].only = chosen.hdu.number;
    }
    std::vector<std::vector<int>> companions(members_.size());
    for (const Member &member : members_)
        if (member.is_companion() && member.science >= 0) companions[member.science].push_back(member.hdu.number);
    for (Group &group : groups_) group.companions = companions[group.like];
}

Beams InputFile::beams_of(const FitsImage &image) const
{
    const auto table = std::ranges::find(members_, Role::beams, &Member::role);
    const Beams own = beam_in(image.header());
    const bool uses_table =
        own.each.empty() || inherited_value(image.header(), "CASAMBM") == "T" || image.shape().size() > 2;
    return table != members_.end() && uses_table ? beams_in(*file_, table->hdu, image.header()) : own;
}

std::vector<std::unique_ptr<FitsImage>> InputFile::masks(const Blanking &blanking) const
{
    std::vector<std::unique_ptr<FitsImage>> found(groups_.size());
    if (!blanking.mask) return found;
    const bool is_own = blanking.mask == file_ || same_file(blanking.mask->path(), file_->path());
    const std::vector<Member> others = is_own ? std::vector<Member>() : contents_of(*blanking.mask);
    for (std::size_t k = 0; k < groups_.size(); k++) {
        const Member *science = &members_[groups_[k].like];
        std::optional<Hdu> hdu =
            mask_among(blanking.mask, is_own ? members_ : others, blanking.mask_hdu, members_, *science);
        if (!hdu) continue;
        found[k] = std::make_unique<FitsImage>(blanking.mask, std::move(*hdu));
        Shape whole = science->shape, part = found[k]->shape();
        std::erase(whole, 1);
        std::erase(part, 1);
        const bool is_plane =
            part.size() == 2 && whole.size() > 2 && std::equal(part.rbegin(), part.rend(), whole.rbegin());
        if (part != whole && !is_plane)
            check_same_shape(found[k]->shape(), science->shape, text("the mask ", found[k]->label()).c_str());
    }
    return found;
}

trifid_type word_type(const FitsImage &image)
{
    constexpr trifid_type types[] = {TRIFID_TYPE_UINT8, TRIFID_TYPE_UINT16, TRIFID_TYPE_UINT32, TRIFID_TYPE_UINT64};
    return types[std::countr_zero(image.word_bytes())];
}

FileObservation::FileObservation(const InputFile &input, const InputFile::Group &group, const FitsImage *mask,
                                 const Blanking &blanking)
{
    const auto open = [&](int number) { return pixels_of(*images_.emplace_back(input.open(number))); };
    observation_.science = open(group.science);
    by_number_[group.science] = &observation_.science;
    if (mask != nullptr) observation_.mask = pixels_of(*mask);
    observation_.uncertainties.reserve(group.companions.size());
    observation_.flags.reserve(group.companions.size());
    for (const int number : group.companions) {
        const Member &member = input.members()[number];
        if (member.shape.empty()) continue;
        Pixels pixels = open(number);
        if (member.role != Role::flags) {
            observation_.uncertainties.push_back(
                {pixels, member.role == Role::deviation  ? TRIFID_UNCERTAINTY_STANDARD_DEVIATION
                         : member.role == Role::variance ? TRIFID_UNCERTAINTY_VARIANCE
                                                         : TRIFID_UNCERTAINTY_INVERSE_VARIANCE});
            by_number_[number] = &observation_.uncertainties.back().pixels;
            continue;
        }
        const FitsImage &image = *images_.back();
        pixels.type = word_type(image);
        pixels.read = [&image](std::int64_t first, std::int64_t count, std::byte *to, trifid_type) {
            image.read_words(first, count, to);
        };
        observation_.flags.push_back({pixels, bad_bits_of(member, image, blanking)});
        by_number_[number] = &observation_.flags.back().pixels;
    }
}

} // namespace trifid
