// Reads an image from a FITS file, a run of pixels at a time.
#include "io/fits_image.hpp"

#include <fcntl.h>
#include <trifid/array.h>

#include <cmath>

#include "io/fits_tiles.hpp"
#include "io/numbers.hpp"
#include "io/seekable_file.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {

/// A CFITSIO call does nothing once `status` is set, so one check covers several.
class FitsImage::File {
public:
    File(const std::string &path, bool must_copy) : name_(printable(path))
    {
        SeekableFile plain(path, "SIMPLE  =", fits_block, must_copy);
        if (!plain.has_signature()) refuse("is not a FITS file; give one that is, plain, gzipped or tile-compressed");
        size_ = plain.size();
        is_copy_ = plain.is_copy();
        raw_ = std::make_unique<Descriptor>(open(plain.name().c_str(), O_RDONLY | O_CLOEXEC));
        const auto lock = lock_cfitsio();
        fits_open_diskfile(&handle, plain.name().c_str(), READONLY, &status); // this one does not parse the name
        check("its first header");
    }
    File(const File &) = delete;
    File &operator=(const File &) = delete;
    ~File()
    {
        const auto lock = lock_cfitsio();
        fits_close_file(handle, &status);
    }

    [[noreturn]] void refuse(const std::string &complaint) const
    {
        throw Error(TRIFID_ERROR_FORMAT, text(name_, " ", complaint));
    }

    void check(const std::string &part)
    {
        if (status != 0)
            refuse(text("is truncated or damaged in ", part, " (", take_fits_error(std::exchange(status, 0)),
                        "); fetch it again, or examine it with fitsverify"));
    }

    void refuse_fault(const std::string &fault, int hdu) const
    {
        if (!fault.empty()) refuse(text("is damaged in HDU ", hdu, ": ", fault, "; fetch it again"));
    }

    /// The compression cards of the header at `offset`, read without CFITSIO.
    [[nodiscard]] Cards raw_cards(std::int64_t offset) const
    {
        constexpr std::size_t width = 80;
        Cards all;
        std::string block(fits_block, ' ');
        for (; std::cmp_equal(pread(raw_->number(), block.data(), fits_block, offset), fits_block);
             offset += fits_block) {
            if (all.empty() && !block.starts_with("XTENSION")) break;
            for (std::size_t at = 0; at < fits_block; at += width) {
                if (block.compare(at, 8, "END     ") == 0) return all;
                if (block[at] == 'Z' || all.empty()) all.push_back(block.substr(at, width));
            }
        }
        return all;
    }

    /// HDUs are visited in order. False if the file ends before that HDU.
    bool move_to(int hdu)
    {
        LONGLONG header = 0, data = 0, end = 0;
        fits_get_hduaddrll(handle, &header, &data, &end, &status);
        if (hdu > 0) refuse_fault(fault_in_tile_header(raw_cards(end)), hdu);
        fits_movabs_hdu(handle, hdu + 1, nullptr, &status);
        if (status == END_OF_FILE || status == READ_ERROR) {
            if (std::cmp_greater(end, size_ + fits_block - 1))
                refuse(text("is truncated before HDU ", hdu, "; fetch it again"));
            if (std::cmp_greater_equal(end, size_) || status == END_OF_FILE) {
                take_fits_error(std::exchange(status, 0));
                return false;
            }
        }
        check(text("the header of HDU ", hdu));
        return true;
    }

    Cards cards()
    {
        int count = 0;
        fits_get_hdrspace(handle, &count, nullptr, &status);
        Cards all;
        char card[FLEN_CARD];
        for (int at = 1; at <= count && fits_read_record(handle, at, card, &status) == 0; at++) all.emplace_back(card);
        check("a header");
        return all;
    }

    /// Of the present HDU, in C's order; empty for a table.
    std::vector<std::int64_t> shape()
    {
        int type = 0, rank = 0;
        fits_get_hdu_type(handle, &type, &status); // a tile-compressed image counts as an image
        if (type == IMAGE_HDU) fits_get_img_dim(handle, &rank, &status);
        std::vector<LONGLONG> lengths(rank);
        if (rank > 0) fits_get_img_sizell(handle, rank, lengths.data(), &status);
        check("a header");
        if (std::ranges::count(lengths, 0) > 0) lengths.clear();
        return {lengths.rbegin(), lengths.rend()};
    }

    /// Throws unless the file goes on for this many bytes after the present header.
    void check_holds(double bytes, int hdu)
    {
        LONGLONG header = 0, data = 0, end = 0;
        fits_get_hduaddrll(handle, &header, &data, &end, &status);
        const double present = std::max(static_cast<double>(size_) - static_cast<double>(data), 0.0);
        if (!(bytes >= 0 && bytes <= present))
            refuse(text("is truncated, or its header is wrong: HDU ", hdu, " claims ", number_text(bytes, 17),
                        " bytes of data, and the file holds ", present, "; fetch it again"));
    }

    /// Some cameras leave out the padding after the pixels, and CFITSIO cannot then read the last of them.
    bool lacks_padding()
    {
        LONGLONG header = 0, data = 0, end = 0;
        fits_get_hduaddrll(handle, &header, &data, &end, &status);
        return !is_copy_ && std::cmp_greater(end, size_);
    }

    fitsfile *handle = nullptr;
    int status = 0;

private:
    std::string name_;
    std::uint64_t size_ = 0;
    bool is_copy_ = false;
    std::unique_ptr<Descriptor> raw_;
};

FitsImage::FitsImage(const std::string &path, const std::string &hdu)
    : path_(path), file_(std::make_unique<File>(path, false))
{
    const auto lock = lock_cfitsio();
    header_.primary_cards = file_->cards();
    choose_hdu(hdu);
    describe_hdu();
    if (!file_->lacks_padding()) return;
    file_ = std::make_unique<File>(path, true);
    choose_hdu(hdu);
}

FitsImage::~FitsImage() = default;

void FitsImage::choose_hdu(const std::string &hdu)
{
    constexpr std::size_t most_listed = 12;
    const std::string wanted = lower_case(trimmed(hdu));
    std::vector<std::string> images;
    std::string complaint = wanted.empty() ? "has no image" : text("has no HDU '", printable(hdu), "'");
    bool seen = false;
    for (int at = 0; file_->move_to(at); at++) {
        const Cards cards = file_->cards();
        const std::string name = card_value(cards, "EXTNAME");
        shape_ = file_->shape();
        const bool named = !wanted.empty() && !seen && (wanted == text(at) || wanted == lower_case(name));
        if (!shape_.empty() && (named || wanted.empty())) return;
        if (!shape_.empty() && images.size() < most_listed)
            images.push_back(text(at, name.empty() ? "" : text(" (", printable(name), ")")));
        const bool is_table = shape_.empty() && card_value(cards, "XTENSION").ends_with("TABLE");
        if (named || (wanted.empty() && is_table && !seen)) {
            complaint = text("has ", is_table ? "a table, not an image," : "no image", " in HDU ", at);
            seen = true;
        }
    }
    file_->refuse(text(complaint, images.empty() ? "; give a file that has an image"
                                                 : text("; choose an HDU that has an image: ", joined(images, ", "))));
}

void FitsImage::describe_hdu()
{
    int number = 0;
    const int hdu = fits_get_hdu_num(file_->handle, &number) - 1;
    label_ = text(printable(path_), " (HDU ", hdu, ")");
    if (shape_.size() > TRIFID_MAX_RANK)
        file_->refuse(text("has ", shape_.size(), " axes, and the limit is ", int{TRIFID_MAX_RANK}, "; drop some"));
    Cards &cards = header_.cards = file_->cards();
    fits_get_img_type(file_->handle, &bitpix_, &file_->status);
    compressed_ = fits_is_compressed_image(file_->handle, &file_->status) != 0;
    file_->check("a header");
    header_.is_extension = hdu > 0 && !(compressed_ && card_value(cards, "ZSIMPLE") == "T");
    // Asked for blanks in floats, CFITSIO would count infinities too. Quantised floats are stored as integers.
    marks_blanks_ = bitpix_ > 0 || (compressed_ && std::ranges::any_of(cards, [](const std::string &card) {
                                        return card.find("ZSCALE") != std::string::npos;
                                    }));
    double bytes = std::abs(bitpix_) / 8.0;
    for (const std::int64_t length : shape_) bytes *= static_cast<double>(length);
    file_->check_holds(compressed_ ? card_number(cards, "NAXIS1", 0) * card_number(cards, "NAXIS2", 0) +
                                         card_number(cards, "PCOUNT", 0)
                                   : bytes,
                       hdu);
    for (const std::string_view card : cards) { // CFITSIO passes over these if it cannot read them
        const bool is_blank = bitpix_ > 0 && card.starts_with("BLANK   =");
        if (!is_blank && !card.starts_with("BSCALE  =") && !card.starts_with("BZERO   =")) continue;
        const std::string_view value = trimmed(card.substr(9, card.find('/') - 9));
        if (!value.empty() && (!is_number(value) || (is_blank && value.find_first_of(".ED") != std::string_view::npos)))
            file_->refuse(text("has the card \"", printable(card), "\", which should hold ",
                               is_blank ? "an integer" : "a number", "; correct it"));
    }
    if (!compressed_) return;
    const std::string compression = card_value(cards, "ZCMPTYPE");
    if (compression == "NOCOMPRESS")
        file_->refuse("has tiles that are not compressed, which CFITSIO misreads; save it as plain FITS");
    file_->refuse_fault(fault_in_tiles(file_->handle, cards, file_->status), hdu);
    file_->check("its tiles");
    if (compression.starts_with("PLIO") && !card_value(cards, "BLANK").empty()) // CFITSIO can miss these blanks
        missed_blank_ =
            card_number(cards, "BLANK", 0) * card_number(cards, "BSCALE", 1) + card_number(cards, "BZERO", 0);
    drop_compression_cards(cards);
}

void FitsImage::read(std::int64_t first, std::int64_t count, void *to, std::size_t pixel_bytes) const
{
    float narrow_blank = marks_blanks_ ? NAN : 0;
    double wide_blank = narrow_blank;
    void *blank = pixel_bytes == 4 ? static_cast<void *>(&narrow_blank) : &wide_blank;
    const int type = pixel_bytes == 4 ? TFLOAT : TDOUBLE;
    int any_blank = 0;
    const auto lock = lock_cfitsio();
    if (!compressed_) fits_read_img(file_->handle, type, first + 1, count, blank, to, &any_blank, &file_->status);
    // Compressed pixels are read as boxes: each is the longest run of whole rows, planes or cubes that comes next.
    while (compressed_ && count > 0 && file_->status == 0) {
        std::vector<long> low, high, step(shape_.size(), 1);
        std::int64_t stride = 1, taken = 1;
        for (std::size_t axis = shape_.size(); axis-- > 0; stride *= shape_[axis]) {
            const std::int64_t at = first / stride % shape_[axis];
            const std::int64_t length = taken == stride ? std::min(count / stride, shape_[axis] - at) : 1;
            low.push_back(at + 1);
            high.push_back(at + length);
            taken *= length;
        }
        fits_read_subset(file_->handle, type, low.data(), high.data(), step.data(), blank, to, &any_blank,
                         &file_->status);
        if (auto *pixels = static_cast<float *>(to); pixel_bytes == 4 && !std::isnan(missed_blank_))
            std::replace(pixels, pixels + taken, static_cast<float>(missed_blank_), narrow_blank);
        if (auto *pixels = static_cast<double *>(to); pixel_bytes == 8 && !std::isnan(missed_blank_))
            std::replace(pixels, pixels + taken, missed_blank_, wide_blank);
        to = static_cast<char *>(to) + taken * pixel_bytes;
        first += taken;
        count -= taken;
    }
    file_->check("its pixels");
}

} // namespace trifid
