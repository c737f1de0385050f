// trifid devices: lists every device, and says why a backend has none.
#include <iostream>
#include <nlohmann/json.hpp>
#include <trifid/trifid.hpp>

#include "bin/command.hpp"
#include "bin/terminal.hpp"

namespace cli {
namespace {

/// The device that a run would get, or why it would get none.
struct Default {
    std::string id, problem;
};

Default default_device()
{
    try {
        return {trifid::Device("").info()->id, ""};
    } catch (const trifid::Error &error) {
        return {"", error.what()};
    }
}

const char *kind_name(trifid_device_kind kind)
{
    return kind == TRIFID_DEVICE_CPU ? "cpu" : kind == TRIFID_DEVICE_GPU ? "gpu" : "other";
}

void print_json(const trifid::DeviceList &list, const Default &chosen)
{
    using Json = nlohmann::ordered_json;
    Json devices = Json::array(), backends = Json::array();
    for (const trifid_device_info &device : list.devices())
        devices.push_back({{"id", device.id},
                           {"backend", device.backend},
                           {"name", device.name},
                           {"details", device.details},
                           {"kind", kind_name(device.kind)},
                           {"compute_units", device.compute_units},
                           {"memory_bytes", device.memory_bytes},
                           {"float64", device.has_float64 != 0},
                           {"default", chosen.id == device.id}});
    for (const trifid_backend_info &backend : list.backends())
        backends.push_back(
            {{"name", backend.name}, {"absence", backend.absence != nullptr ? Json(backend.absence) : Json()}});
    const Json all = {{"version", trifid_version()}, {"devices", devices}, {"backends", backends}};
    std::cout << all.dump(2, ' ', true, Json::error_handler_t::replace) << '\n';
}

void print_text(const trifid::DeviceList &list, const Default &chosen)
{
    std::vector<std::vector<std::string>> rows = {{"device", "kind", "memory", "float64", "name"}};
    for (const trifid_device_info &device : list.devices())
        rows.push_back({std::string(device.id) + (chosen.id == device.id ? " (default)" : ""), kind_name(device.kind),
                        significant(static_cast<double>(device.memory_bytes) / (1 << 30), 3) + " GiB",
                        device.has_float64 != 0 ? "yes" : "no", std::string(device.name) + "; " + device.details});
    print_table(std::cout, rows);
    for (const trifid_backend_info &backend : list.backends())
        if (backend.absence != nullptr) std::cout << backend.name << " has no device: " << backend.absence << '\n';
}

} // namespace

void add_devices(Command &parent)
{
    const auto json = std::make_shared<bool>(false);
    Command command = parent.subcommand("devices", "List the devices, and say why a backend has none",
                                        "  trifid devices\n  trifid devices --json");
    command.flag("--json", *json, "Write JSON");
    command.on_run([json] {
        const trifid::DeviceList list;
        const Default chosen = default_device();
        (*json ? print_json : print_text)(list, chosen);
        if (chosen.id.empty()) print_warnings({chosen.problem});
        return 0;
    });
}

} // namespace cli
