// Finds the devices of every backend, and turns a user's name for one into a choice.
#pragma once

#include <functional>
#include <string_view>

#include "backends/backend.hpp"

namespace trifid {

struct DeviceEntry {
    Backend backend;
    int index;
    std::string id; ///< "cpu", "cuda:0"
    DeviceInfo info;
};

struct BackendSurvey {
    std::string name;
    std::vector<DeviceEntry> devices;
    std::string absence;
};

/// In the order that "auto" prefers their GPUs, after the CPU.
std::span<const Backend> built_backends();

/// Starts the backend's driver. A driver that fails is an absence, not an error.
BackendSurvey survey(const Backend &backend);

/// `name` if there is one, else TRIFID_DEVICE, else "auto"; trimmed and in lower case.
std::string requested_device(const char *name);

/// Starts only the drivers that it must. `request` is from requested_device.
DeviceEntry choose_device(const std::string &request, std::span<const Backend> backends = built_backends());

/// What "all", or a list with commas, names: each card once, and GPUs first. For any other request, its one device.
std::vector<DeviceEntry> choose_team(const std::string &request, std::span<const Backend> backends = built_backends());

/// The devices with these names or, given none, all but the check device.
std::vector<DeviceEntry> choose_devices(std::span<const char *const> names);

} // namespace trifid
