// The bytes of a file, a pipe or a member of a zip archive, in order, and decompressed if they are gzip or bzip2.
#include "io/byte_source.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <zlib.h>

#include "io/descriptor.hpp"

namespace trifid {
namespace {

using namespace std::string_view_literals;

class PlainFile final : public ByteSource {
public:
    explicit PlainFile(const FileRef &file)
        : name_(file.name()), file_(file.path == "-" ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
                                                     : open(file.path.c_str(), O_RDONLY | O_CLOEXEC))
    {
        struct stat status {};
        if (!file_.is_open() || fstat(file_.number(), &status) != 0) refuse_unreadable(name_, errno);
        if (S_ISREG(status.st_mode)) size_ = static_cast<double>(status.st_size);
    }

    std::size_t read_some(char *to, std::size_t bytes) override
    {
        ssize_t count = 0;
        while ((count = ::read(file_.number(), to, bytes)) < 0)
            if (errno != EINTR) refuse_unreadable(name_, errno);
        done_ += static_cast<double>(count);
        return static_cast<std::size_t>(count);
    }

    [[nodiscard]] double fraction_read() const override { return size_ > 0 ? done_ / size_ : 0; }

private:
    std::string name_;
    Descriptor file_;
    double size_ = 0, done_ = 0;
};

/// A source whose first bytes can be seen before they are read, even if it is a pipe.
class Previewed final : public ByteSource {
public:
    explicit Previewed(std::unique_ptr<ByteSource> source) : source_(std::move(source)), start_(8, '\0')
    {
        start_.resize(source_->read(start_.data(), start_.size()));
    }

    [[nodiscard]] bool starts_with(std::string_view magic) const { return start_.starts_with(magic); }

    std::size_t read_some(char *to, std::size_t bytes) override
    {
        if (start_.empty()) return source_->read_some(to, bytes);
        const std::size_t count = start_.copy(to, bytes);
        start_.erase(0, count);
        return count;
    }

    [[nodiscard]] double fraction_read() const override { return source_->fraction_read(); }

private:
    std::unique_ptr<ByteSource> source_;
    std::string start_;
};

class Gzip final : public ByteSource {
public:
    Gzip(std::unique_ptr<ByteSource> source, std::string name) : source_(std::move(source)), name_(std::move(name))
    {
        constexpr int gzip_header = 16;
        if (inflateInit2(&stream_, gzip_header + MAX_WBITS) != Z_OK) throw std::bad_alloc();
    }
    Gzip(const Gzip &) = delete;
    Gzip &operator=(const Gzip &) = delete;
    ~Gzip() override { inflateEnd(&stream_); }

    std::size_t read_some(char *to, std::size_t bytes) override
    {
        const auto room = static_cast<uInt>(std::min<std::size_t>(bytes, UINT_MAX));
        stream_.next_out = reinterpret_cast<Bytef *>(to);
        stream_.avail_out = room;
        while (stream_.avail_out == room && has_input()) {
            if (between_members_ && *stream_.next_in == 0) { // tapes and some servers pad with zeros
                stream_.next_in++, stream_.avail_in--;
                continue;
            }
            const int status = inflate(&stream_, Z_NO_FLUSH);
            between_members_ = status == Z_STREAM_END;
            if (between_members_)
                inflateReset(&stream_);
            else if (status != Z_OK)
                refuse_damaged(name_, text("is damaged: ", stream_.msg != nullptr ? stream_.msg : "zlib stopped"));
        }
        if (stream_.avail_out == room && !between_members_) refuse_damaged(name_, "is cut short");
        return room - stream_.avail_out;
    }

    [[nodiscard]] double fraction_read() const override { return source_->fraction_read(); }

private:
    bool has_input()
    {
        if (stream_.avail_in > 0) return true;
        stream_.next_in = reinterpret_cast<Bytef *>(input_.data());
        stream_.avail_in = static_cast<uInt>(source_->read_some(input_.data(), input_.size()));
        return stream_.avail_in > 0;
    }

    std::unique_ptr<ByteSource> source_;
    std::string name_;
    std::vector<char> input_ = std::vector<char>(std::size_t{1} << 16);
    z_stream stream_{};
    bool between_members_ = false;
};

} // namespace

std::string FileRef::name() const
{
    return path == "-" ? "the standard input" : printable(member.empty() ? path : path + "/" + member);
}

std::size_t ByteSource::read(char *to, std::size_t bytes)
{
    std::size_t done = 0;
    for (std::size_t count = 1; done < bytes && count > 0; done += count) count = read_some(to + done, bytes - done);
    return done;
}

void refuse_damaged(const std::string &name, const std::string &problem)
{
    throw Error(TRIFID_ERROR_FORMAT, text(name, " ", problem, "; fetch the file again"));
}

std::unique_ptr<ByteSource> open_bytes(const FileRef &file)
{
    auto source =
        std::make_unique<Previewed>(file.member.empty() ? std::make_unique<PlainFile>(file) : open_zip_member(file));
    if (source->starts_with("\x1F\x8B")) return std::make_unique<Gzip>(std::move(source), file.name());
    if (source->starts_with("BZh")) return decode_bzip2(std::move(source), file.name());
    if (source->starts_with("PK\x03\x04"))
        throw Error(
            TRIFID_ERROR_FORMAT,
            text(file.name(),
                 " is a zip archive, which can be read only as a file of line lists; name the file, or unpack it"));
    if (source->starts_with("\3757zXZ"sv) || source->starts_with("\x28\xB5\x2F\xFD"))
        throw Error(TRIFID_ERROR_FORMAT,
                    text(file.name(), " is compressed by xz or zstd; unpack it first, or into a pipe"));
    return source;
}

} // namespace trifid
