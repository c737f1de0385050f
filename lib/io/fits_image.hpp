// Reads an image from a FITS file, a run of pixels at a time.
#pragma once

#include <cmath>
#include <memory>

#include "io/fits_header.hpp"

namespace trifid {

class FitsImage {
public:
    /// `hdu` is a number from 0, an EXTNAME, or empty for the first that has an image.
    FitsImage(const std::string &path, const std::string &hdu);
    FitsImage(const FitsImage &) = delete;
    FitsImage &operator=(const FitsImage &) = delete;
    ~FitsImage();

    [[nodiscard]] const std::string &path() const { return path_; }
    /// The path and the HDU, for messages.
    [[nodiscard]] const std::string &label() const { return label_; }
    [[nodiscard]] const std::vector<std::int64_t> &shape() const { return shape_; } ///< in C's order
    [[nodiscard]] const FitsHeader &header() const { return header_; }
    /// Whether float32 would lose some of its values' digits.
    [[nodiscard]] bool is_wide() const { return bitpix_ > 16 || bitpix_ == -64; }

    /// Physical values, with NaN for blanks, as float32 or float64. Pixels are counted from 0.
    void read(std::int64_t first, std::int64_t count, void *to, std::size_t pixel_bytes) const;

private:
    class File;

    void choose_hdu(const std::string &hdu);
    void describe_hdu();

    std::string path_, label_;
    std::unique_ptr<File> file_;
    std::vector<std::int64_t> shape_;
    FitsHeader header_;
    double missed_blank_ = NAN; ///< a physical value
    int bitpix_ = 0;
    bool compressed_ = false, marks_blanks_ = false;
};

} // namespace trifid
