// Bytes that are appended once and then viewed in any order: in memory, in a nameless file, or in part of a named one.
#include "io/byte_store.hpp"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>

#include <cstring>

namespace trifid {
namespace {

[[noreturn]] void refuse_unwritable(const std::string &name)
{
    throw Error(TRIFID_ERROR_FILE, text("cannot write ", name, ": ", std::generic_category().message(errno),
                                        "; free some space there, or use another folder"));
}

[[noreturn]] void refuse_shortened(const std::string &name)
{
    throw Error(TRIFID_ERROR_FORMAT, text(name, " has been cut short since it was opened; open it again"));
}

std::uint64_t size_of(const Descriptor &file, const std::string &name)
{
    struct stat status {};
    if (!file.is_open() || fstat(file.number(), &status) != 0) refuse_unreadable(name, errno);
    return static_cast<std::uint64_t>(status.st_size);
}

} // namespace

std::string temporary_folder()
{
    const char *variable = std::getenv("TMPDIR");
    return variable != nullptr && *variable != '\0' ? variable : "/tmp";
}

ByteStore::ByteStore(const std::string &folder)
{
    if (folder.empty()) return;
    name_ = "a temporary file in " + printable(folder);
    std::string path = folder + "/.trifid-XXXXXX";
    Descriptor file(mkostemp(path.data(), O_CLOEXEC));
    if (!file.is_open()) refuse_unwritable(name_);
    unlink(path.c_str());
    file_ = std::make_shared<Descriptor>(std::move(file));
}

ByteStore ByteStore::of_file(const std::string &path)
{
    ByteStore store;
    store.name_ = printable(path);
    store.file_ = std::make_shared<Descriptor>(Descriptor(open(path.c_str(), O_RDONLY | O_CLOEXEC)));
    store.size_ = size_of(*store.file_, store.name_);
    return store;
}

ByteStore ByteStore::part(std::uint64_t offset, std::uint64_t bytes) const
{
    ByteStore store;
    store.file_ = file_;
    store.name_ = name_;
    store.start_ = start_ + offset;
    store.size_ = bytes;
    return store;
}

std::uint64_t ByteStore::extend(std::uint64_t bytes)
{
    reserve(bytes);
    return std::exchange(size_, size_ + bytes);
}

void ByteStore::reserve(std::uint64_t bytes)
{
    if (is_in_memory() && size_ + bytes > memory_.elements().size()) memory_.resize(size_ + bytes);
}

void ByteStore::write(std::uint64_t offset, std::span<const std::byte> bytes)
{
    if (bytes.empty()) return;
    if (is_in_memory())
        std::memcpy(memory_.elements().data() + offset, bytes.data(), bytes.size());
    else if (!file_->write({reinterpret_cast<const char *>(bytes.data()), bytes.size()}, static_cast<off_t>(offset)))
        refuse_unwritable(name_);
}

void ByteStore::read(std::uint64_t offset, std::span<std::byte> to) const
{
    while (!to.empty()) {
        const ssize_t count = pread(file_->number(), to.data(), to.size(), static_cast<off_t>(start_ + offset));
        if (count < 0 && errno == EINTR) continue;
        if (count < 0) refuse_unreadable(name_, errno);
        if (count == 0) refuse_shortened(name_);
        to = to.subspan(count);
        offset += count;
    }
}

ByteView ByteStore::view(std::uint64_t offset, std::uint64_t bytes) const
{
    if (bytes == 0) return {};
    if (is_in_memory()) return {memory_.elements().subspan(offset, bytes), nullptr};
    offset += start_;
    if (size_of(*file_, name_) < offset + bytes) refuse_shortened(name_);
    const std::uint64_t skipped = offset % static_cast<std::uint64_t>(sysconf(_SC_PAGESIZE)), length = skipped + bytes;
    void *address = mmap(nullptr, length, PROT_READ, MAP_SHARED, file_->number(), static_cast<off_t>(offset - skipped));
    if (address == MAP_FAILED && errno == ENOMEM) throw std::bad_alloc();
    if (address == MAP_FAILED) refuse_unreadable(name_, errno);
    const std::shared_ptr<void> mapping(address, [length](void *mapped) { munmap(mapped, length); });
#ifdef MADV_POPULATE_READ // a bad disk is then an error here, and not a signal later; older kernels say EINVAL
    if (madvise(address, length, MADV_POPULATE_READ) != 0 && errno == EFAULT) refuse_unreadable(name_, EIO);
#endif
    return {{static_cast<const std::byte *>(address) + skipped, bytes}, mapping};
}

} // namespace trifid
