// Reads the members of a zip archive, through minizip.
#include <unzip.h>

#include <algorithm>
#include <filesystem>
#include <fstream>

#include "io/byte_source.hpp"
#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

using Archive = std::unique_ptr<void, decltype(&unzClose)>;

Archive open_archive(const std::string &path)
{
    Archive archive(unzOpen64(path.c_str()), unzClose);
    if (!archive) refuse_damaged(printable(path), "is a zip archive that is cut short or damaged");
    return archive;
}

class Member final : public ByteSource {
public:
    explicit Member(const FileRef &file) : name_(file.name()), archive_(open_archive(file.path))
    {
        constexpr int case_matters = 1, encrypted = 1;
        if (unzLocateFile(archive_.get(), file.member.c_str(), case_matters) != UNZ_OK ||
            unzGetCurrentFileInfo64(archive_.get(), &info_, nullptr, 0, nullptr, 0, nullptr, 0) != UNZ_OK)
            refuse_damaged(name_, "is damaged");
        if ((info_.flag & encrypted) != 0 || (info_.compression_method != 0 && info_.compression_method != Z_DEFLATED))
            throw Error(TRIFID_ERROR_FORMAT,
                        text(name_, " is encrypted, or packed by a method other than deflate; unpack it first"));
        if (unzOpenCurrentFile(archive_.get()) != UNZ_OK) refuse_damaged(name_, "is damaged");
    }

    std::size_t read_some(char *to, std::size_t bytes) override
    {
        if (closed_) return 0;
        const int count =
            unzReadCurrentFile(archive_.get(), to, static_cast<unsigned>(std::min<std::size_t>(bytes, 65535)));
        closed_ = count == 0;
        if (count < 0 ||
            (closed_ && (done_ != info_.uncompressed_size || unzCloseCurrentFile(archive_.get()) != UNZ_OK)))
            refuse_damaged(name_, "is damaged: it fails its checksum");
        done_ += static_cast<std::size_t>(count);
        return static_cast<std::size_t>(count);
    }

    [[nodiscard]] double fraction_read() const override
    {
        return static_cast<double>(done_) / static_cast<double>(info_.uncompressed_size + 1);
    }

private:
    std::string name_;
    Archive archive_;
    unz_file_info64 info_{};
    std::uint64_t done_ = 0;
    bool closed_ = false;
};

} // namespace

std::unique_ptr<ByteSource> open_zip_member(const FileRef &file)
{
    return std::make_unique<Member>(file);
}

std::vector<FileRef> members_of(const std::string &path)
{
    std::error_code error;
    std::string magic(4, '\0');
    if (path != "-" && std::filesystem::is_regular_file(path, error))
        std::ifstream(path).read(magic.data(), std::ssize(magic));
    if (magic != "PK\x03\x04") return {{path}};
    const Archive archive = open_archive(path);
    std::vector<FileRef> members;
    std::vector<char> name(1 << 16); // the format's limit
    for (int status = unzGoToFirstFile(archive.get()); status != UNZ_END_OF_LIST_OF_FILE;
         status = unzGoToNextFile(archive.get())) {
        if (status != UNZ_OK ||
            unzGetCurrentFileInfo64(archive.get(), nullptr, name.data(), name.size(), nullptr, 0, nullptr, 0) != UNZ_OK)
            refuse_damaged(printable(path), "is a zip archive whose index is cut short or damaged");
        if (const std::string member = name.data(); !member.empty() && !member.ends_with('/'))
            members.push_back({path, member});
    }
    std::ranges::stable_sort(members, {}, &FileRef::member); // as a folder's are, so that both give the same bits
    return members;
}

} // namespace trifid
