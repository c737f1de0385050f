// The arguments that say which convolution is wanted, shared by `convolve` and `compare convolve`.
#pragma once

#include <trifid/trifid.hpp>

#include "bin/command.hpp"

namespace cli {

class ConvolveArguments {
public:
    void declare(Command &command);
    /// All but the image.
    void declare_options(Command &command);
    [[nodiscard]] ConvolveArguments for_image(const std::string &path) const;

    [[nodiscard]] trifid::ConvolveOptions options() const;
    /// Every file that will be read, the image first.
    [[nodiscard]] std::vector<std::string> inputs() const;
    /// The kernel as it was named.
    [[nodiscard]] std::string kernel_name() const;
    /// The image's name, with no folder and another ending.
    [[nodiscard]] std::string output_name(const char *suffix) const;
    /// Differs if anything but a file's contents would change the result.
    [[nodiscard]] std::string choices() const;
    void limit_threads() const;

    [[nodiscard]] trifid::Fits open_image() const;
    /// Null if there is none.
    [[nodiscard]] std::unique_ptr<trifid::Fits> open_mask() const;
    /// Only the image's shape is read.
    [[nodiscard]] trifid::Array kernel(const trifid_view &image) const;

private:
    [[nodiscard]] bool kernel_is_built_in() const;
    [[nodiscard]] trifid_convolve_method method() const;

    std::string image_, hdu_, kernel_, kernel_hdu_, kernel_axes_, axis_, mask_, mask_hdu_,
        like_ = "gnuastro", boundary_, blanks_, fill_value_, infinity_, domain_ = "auto", method_ = "auto",
        type_ = "auto", threads_;
    std::vector<std::string> channels_;
    bool no_edge_correction_ = false, no_flip_ = false, no_norm_ = false, convolve_blanks_ = false,
         keep_blanks_ = false, over_channels_ = false;
};

} // namespace cli
