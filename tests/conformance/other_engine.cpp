// Opens a device so that it convolves the way that it otherwise would not: staged on the host, and fused elsewhere.
#include "tests/conformance/other_engine.hpp"

#include "api/handles.hpp"

std::shared_ptr<trifid_device> conformance::open_with_other_engine(const std::string &id)
{
    trifid::DeviceEntry entry = trifid::choose_device(id);
    entry.info.is_host = !entry.info.is_host;
    return std::make_shared<trifid_device>(std::make_shared<trifid::Device>(entry));
}
