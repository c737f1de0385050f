// Owns a file descriptor, and words the failure to read one.
#pragma once

#include <unistd.h>

#include <cerrno>
#include <optional>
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
    /// At an offset, or else where the last ended. False, with errno set, unless all of it was written.
    [[nodiscard]] bool write(std::string_view bytes, std::optional<off_t> offset = {}) const
    {
        for (std::size_t done = 0; done < bytes.size();) {
            const std::string_view rest = bytes.substr(done);
            const ssize_t count = offset ? pwrite(number_, rest.data(), rest.size(), *offset + static_cast<off_t>(done))
                                         : ::write(number_, rest.data(), rest.size());
            if (count < 0 && errno != EINTR) return false;
            if (count > 0) done += static_cast<std::size_t>(count);
        }
        return true;
    }
    /// False, with errno set, if data written earlier has been lost.
    bool close() { return !is_open() || ::close(std::exchange(number_, -1)) == 0; }

private:
    int number_;
};

} // namespace trifid
