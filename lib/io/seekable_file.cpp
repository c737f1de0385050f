// An input as a plain file that can be read in any order. A pipe or a gzipped file is first copied to a temporary one.
#include "io/seekable_file.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

#include <cstdlib>
#include <memory>
#include <system_error>

#include "io/byte_store.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {

SeekableFile::SeekableFile(const std::string &path, std::string_view signature, std::size_t padding, bool must_copy)
{
    const Descriptor input(open(path.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status {};
    if (!input.is_open() || fstat(input.number(), &status) != 0) refuse_unreadable(printable(path), errno);
    if (S_ISDIR(status.st_mode)) refuse_unreadable(printable(path), EISDIR);
    std::string start(signature.size(), '\0');
    if (S_ISREG(status.st_mode) && pread(input.number(), start.data(), start.size(), 0) < 0)
        refuse_unreadable(printable(path), errno);
    if (start == signature && !must_copy) {
        name_ = path.starts_with('/') ? path : "./" + path;
        size_ = static_cast<std::uint64_t>(status.st_size);
        has_signature_ = true;
        return;
    }
    try {
        spool(input, path, signature, padding);
    } catch (...) {
        forget_name();
        throw;
    }
}

void SeekableFile::spool(const Descriptor &input, const std::string &path, std::string_view signature,
                         std::size_t padding)
{
    constexpr unsigned chunk_bytes = 1U << 20;
    const std::unique_ptr<gzFile_s, int (*)(gzFile)> stream(gzdopen(fcntl(input.number(), F_DUPFD_CLOEXEC, 0), "rb"),
                                                            gzclose);
    if (!stream) refuse_unreadable(printable(path), errno);
    gzbuffer(stream.get(), chunk_bytes);
    std::string chunk(chunk_bytes, '\0');
    const auto next = [&] { // zlib passes on what is not gzip unchanged
        const int count = gzread(stream.get(), chunk.data(), chunk_bytes);
        int status = Z_OK;
        gzerror(stream.get(), &status);
        if (status == Z_ERRNO) refuse_unreadable(printable(path), errno);
        if (status != Z_OK)
            throw Error(TRIFID_ERROR_FORMAT, text(printable(path), " is a gzip file that is ",
                                                  status == Z_BUF_ERROR ? "truncated" : "damaged", "; fetch it again"));
        return std::string_view(chunk.data(), static_cast<std::size_t>(count));
    };
    std::string_view bytes = next();
    has_signature_ = bytes.starts_with(signature);
    if (!has_signature_) return;

    const std::string folder = temporary_folder();
    const auto refuse_copy = [&] {
        throw Error(TRIFID_ERROR_FILE,
                    text("cannot unpack ", printable(path), " into ", printable(folder), ": ",
                         std::generic_category().message(errno), "; set TMPDIR to a folder with room"));
    };
    name_ = text(folder.starts_with('/') ? "" : "./", folder, "/trifid-XXXXXX");
    const Descriptor copy(mkostemp(name_.data(), O_CLOEXEC));
    temporary_ = copy.is_open();
    if (!temporary_) refuse_copy();
    for (; !bytes.empty(); bytes = next()) {
        if (!copy.write(bytes)) refuse_copy();
        size_ += bytes.size();
    }
    if (!copy.write(std::string((padding - size_ % padding) % padding, '\0'))) refuse_copy();
}

void SeekableFile::forget_name()
{
    if (std::exchange(temporary_, false)) unlink(name_.c_str());
}

SeekableFile::~SeekableFile()
{
    forget_name();
}

} // namespace trifid
