// Where output goes: to a callback, or to a file that appears whole or not at all.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace trifid {

/// Takes the next bytes, or throws.
using Sink = std::function<void(std::string_view)>;

/// Throws unless a file could be written at `path`.
void check_writable(const std::string &path);

/// Writes under a temporary name and renames, so that a failure leaves an existing file whole. A device or a pipe is
/// written in place.
void save_file(const std::string &path, const std::function<void(const Sink &)> &write);

} // namespace trifid
