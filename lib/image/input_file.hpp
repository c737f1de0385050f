// The images of a FITS file that are convolved together, and their masks and beams.
#pragma once

#include <map>

#include "image/beams.hpp"
#include "image/contents.hpp"
#include "image/observation.hpp"

namespace trifid {

/// What makes pixels blank, besides their own values.
struct Blanking {
    std::shared_ptr<const FitsFile> mask; ///< or null
    std::string mask_hdu;
    std::optional<std::uint64_t> bad_bits;
};

class InputFile {
public:
    /// A science image and its companions, by their HDUs' numbers.
    struct Group {
        int science;
        int like;      ///< the science image whose blanks it shares: itself, unless it is a model of another
        int only = -1; ///< the companion that was chosen, if one was; nothing else is then written
        std::vector<int> companions = {};

        [[nodiscard]] bool writes(int number) const
        {
            return only >= 0 ? number == only : number == science || like == science;
        }
    };

    /// With all of the file's science images, unless `image` was chosen.
    explicit InputFile(const FitsImage &image);

    [[nodiscard]] const std::shared_ptr<const FitsFile> &file() const { return file_; }
    [[nodiscard]] const std::vector<Member> &members() const { return members_; }
    [[nodiscard]] const std::vector<Group> &groups() const { return groups_; }
    [[nodiscard]] bool is_whole() const { return is_whole_; }
    [[nodiscard]] std::unique_ptr<FitsImage> open(int number) const
    {
        return std::make_unique<FitsImage>(file_, members_[number].hdu);
    }
    /// How many images the choice of an HDU fits. It takes the first.
    [[nodiscard]] std::ptrdiff_t images_named() const { return images_named_; }
    [[nodiscard]] Beams beams_of(const FitsImage &image) const;
    /// One for each group; null if there is no mask.
    [[nodiscard]] std::vector<std::unique_ptr<FitsImage>> masks(const Blanking &blanking) const;

private:
    std::shared_ptr<const FitsFile> file_;
    std::vector<Member> members_;
    std::vector<Group> groups_;
    bool is_whole_;
    std::ptrdiff_t images_named_ = 0;
};

/// The type whose words hold the image's flags.
trifid_type word_type(const FitsImage &image);

/// The readers of one group's images. The input and the mask, which may be null, must outlast it.
class FileObservation {
public:
    FileObservation(const InputFile &input, const InputFile::Group &group, const FitsImage *mask,
                    const Blanking &blanking);
    FileObservation(const FileObservation &) = delete;
    FileObservation &operator=(const FileObservation &) = delete;

    [[nodiscard]] const Observation &observation() const { return observation_; }
    [[nodiscard]] const FitsImage &science() const { return *images_[0]; }
    /// Those of one of the group's HDUs, so that they can be given a writer.
    Pixels &pixels_in(int number) { return *by_number_.at(number); }

private:
    std::vector<std::unique_ptr<FitsImage>> images_;
    Observation observation_;
    std::map<int, Pixels *> by_number_;
};

} // namespace trifid
