// The release, apart from the rest of what configure found, so that no layer is rebuilt for that.
#pragma once

namespace trifid {

extern const char library_version[];

} // namespace trifid
