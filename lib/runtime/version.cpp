// The release, apart from the rest of what configure found, so that no layer is rebuilt for that.
#include "config.h"

#include "runtime/version.hpp"

const char trifid::library_version[] = PACKAGE_VERSION;
