// The devices that the conformance suite runs on: those in TRIFID_TEST_DEVICES, or else all but the check device.
#include "tests/conformance/devices.hpp"

#include <sstream>
#include <trifid/trifid.hpp>

namespace conformance {

std::vector<std::string> device_ids()
{
    std::vector<std::string> ids;
    if (const char *chosen = std::getenv("TRIFID_TEST_DEVICES")) {
        std::istringstream names(chosen);
        for (std::string name; std::getline(names, name, ',');) ids.push_back(name);
        return ids;
    }
    const trifid::DeviceList list;
    for (const trifid_device_info &device : list.devices())
        if (std::string(device.backend) != "check") ids.emplace_back(device.id);
    return ids;
}

std::string test_name(const testing::TestParamInfo<std::string> &info)
{
    std::string name = info.param;
    std::erase_if(name, [](char letter) { return std::isalnum(static_cast<unsigned char>(letter)) == 0; });
    return name;
}

} // namespace conformance
