// What every use of CFITSIO needs.
#pragma once

#include <fitsio.h>

#include <mutex>
#include <string>

#include "io/fits_header.hpp"

namespace trifid {

/// Held around every call, since CFITSIO is reentrant only if it was built so.
[[nodiscard]] std::unique_lock<std::recursive_mutex> lock_cfitsio();

/// What a status means. This also empties CFITSIO's global stack of messages.
std::string take_fits_error(int status);

} // namespace trifid
