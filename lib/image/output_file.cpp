// The HDUs of a FITS file that is made from another, and where each lies.
#include "image/output_file.hpp"

#include "runtime/text.hpp"

namespace trifid {

void check_outputs(const FileOutput &output, std::vector<std::string> taken)
{
    for (const std::string &path : {output.path, output.plot_path}) {
        if (path.empty()) continue;
        check_unclaimed(path, taken);
        taken.push_back(path);
    }
    check_fits_output(output.path);
    if (!output.plot_path.empty()) check_writable(output.plot_path);
}

void OutputHdu::place(std::uint64_t &next, const InputFile *input)
{
    offset = next;
    next += writer ? writer->bytes() : bytes ? bytes->size() : FitsFile::stored_bytes(input->members()[number].hdu);
}

void OutputHdu::copy(const InputFile *input, const PlacedSink &sink, const Progress &progress) const
{
    if (bytes) return sink(offset, *bytes);
    input->file()->copy(input->members()[number].hdu, [&, next = sink_from(sink, offset)](std::string_view part) {
        progress.report(0);
        next(part);
    });
}

void warn_of_hdus(const InputFile &input, std::vector<std::string> labels, Warnings &warnings, const char *fate)
{
    constexpr std::size_t most_named = 8;
    if (labels.size() > most_named) labels.resize(most_named), labels.emplace_back("and more");
    if (!labels.empty())
        warnings.add(text("these HDUs of ", printable(input.file()->path()), fate, joined(labels, ", ")));
}

} // namespace trifid
