// Owns a file descriptor, and words the failure to read one.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <string_view>
#include <system_error>
#include <utility>

#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {

/// `name` is printable, and `number` is an errno.
[[noreturn]] inline void refuse_unreadable(const std::string &name, int number)
{
    throw Error(TRIFID_ERROR_FILE, text("cannot read ", name, ": ", std::generic_category().message(number),
                                        "; check the path and its permissions"));
}

class Descriptor {
public:
    explicit Descriptor(int number) : number_(number) {}
    Descriptor(Descriptor &&from) noexcept : number_(std::exchange(from.number_, -1)) {}
    Descriptor &operator=(const Descriptor &) = delete;
    ~Descriptor() { close(); }

    [[nodiscard]] bool is_open() const { return number_ >= 0; }
    [[nodiscard]] int number() const { return number_; }
    /// False, with errno set, unless all of it was written.
    [[nodiscard]] bool write(std::string_view bytes) const
    {
        while (!bytes.empty()) {
            const ssize_t count = ::write(number_, bytes.data(), bytes.size());
            if (count < 0 && errno != EINTR) return false;
            if (count > 0) bytes.remove_prefix(static_cast<std::size_t>(count));
        }
        return true;
    }
    /// False, with errno set, if data written earlier has been lost.
    bool close() { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

private:
    int number_;
};

} // namespace trifid
