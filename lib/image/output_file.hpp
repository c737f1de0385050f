// The HDUs of a FITS file that is made from another, and where each lies.
#pragma once

#include "array/fits.hpp"
#include "image/input_file.hpp"

namespace trifid {

struct FileOutput {
    std::string path, plot_path, history; ///< the last two may be empty
    std::uint64_t memory_limit;
};

/// Throws unless the outputs could be written, and none would replace another or one of `taken`.
void check_outputs(const FileOutput &output, std::vector<std::string> taken);

/// It is computed, made afresh, or copied from the input, which only then must not be null.
struct OutputHdu {
    /// Puts it at `next`, and moves that on.
    void place(std::uint64_t &next, const InputFile *input);
    /// Writes one that is not computed.
    void copy(const InputFile *input, const PlacedSink &sink, const Progress &progress) const;

    int number; ///< in the input
    std::unique_ptr<FitsWriter> writer = {};
    std::optional<std::string> bytes = {};
    std::uint64_t offset = 0;
};

/// Says what becomes of some of the input's HDUs, if there are any.
void warn_of_hdus(const InputFile &input, std::vector<std::string> labels, Warnings &warnings, const char *fate);

} // namespace trifid
