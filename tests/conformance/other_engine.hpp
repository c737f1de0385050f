// Opens a device so that it convolves the way that it otherwise would not: staged on the host, and fused elsewhere.
#pragma once

#include <trifid/trifid.h>

#include <memory>
#include <string>

namespace conformance {

std::shared_ptr<trifid_device> open_with_other_engine(const std::string &id);

} // namespace conformance
