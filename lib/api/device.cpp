// C entry points for <trifid/device.h>.
#include <deque>

#include "api/boundary.hpp"
#include "api/handles.hpp"
#include "array/steps.hpp"

using namespace trifid;
using namespace trifid::api;

struct trifid_device_list {
    std::deque<DeviceView> devices;
    std::deque<std::string> absences;
    std::vector<trifid_backend_info> backends;
};

namespace {

trifid_device_kind public_kind(DeviceKind kind)
{
    return kind == DeviceKind::cpu   ? TRIFID_DEVICE_CPU
           : kind == DeviceKind::gpu ? TRIFID_DEVICE_GPU
                                     : TRIFID_DEVICE_OTHER;
}

} // namespace

DeviceView::DeviceView(DeviceEntry entry)
    : entry_(std::move(entry)), info_{entry_.id.c_str(),
                                      entry_.backend.name,
                                      entry_.info.name.c_str(),
                                      entry_.info.details.c_str(),
                                      public_kind(entry_.info.kind),
                                      entry_.info.compute_units,
                                      entry_.info.has_float64 ? 1 : 0,
                                      entry_.info.memory_bytes}
{
}

trifid_device::trifid_device(std::shared_ptr<Device> opened) : device(std::move(opened))
{
    members.emplace_back(device->entry());
    for (const std::shared_ptr<Device> &partner : device->partners()) members.emplace_back(partner->entry());
}

trifid_status trifid_device_list_create(trifid_device_list **list, trifid_error *error)
{
    return create(list, error, [](Warnings &) {
        auto made = std::make_unique<trifid_device_list>();
        for (const Backend &backend : built_backends()) {
            const BackendSurvey found = survey(backend);
            for (const DeviceEntry &device : found.devices) made->devices.emplace_back(device);
            made->backends.push_back(
                {backend.name, found.devices.empty() ? made->absences.emplace_back(found.absence).c_str() : nullptr});
        }
        return made;
    });
}

void trifid_device_list_destroy(trifid_device_list *list)
{
    destroy(list);
}

const trifid_device_info *trifid_device_list_device(const trifid_device_list *list, size_t index)
{
    return list != nullptr && index < list->devices.size() ? list->devices[index].info() : nullptr;
}

const trifid_backend_info *trifid_device_list_backend(const trifid_device_list *list, size_t index)
{
    return list != nullptr ? element_or_null(list->backends, index) : nullptr;
}

trifid_status trifid_device_open(const char *name, trifid_device **device, trifid_error *error)
{
    return create(device, error,
                  [&](Warnings &warnings) { return std::make_unique<trifid_device>(open_device(name, warnings)); });
}

void trifid_device_destroy(trifid_device *device)
{
    destroy(device);
}

const trifid_device_info *trifid_device_describe(const trifid_device *device)
{
    return trifid_device_member(device, 0);
}

const trifid_device_info *trifid_device_member(const trifid_device *device, size_t index)
{
    if (device == nullptr || index >= device->members.size()) return nullptr;
    return std::next(device->members.begin(), static_cast<std::ptrdiff_t>(index))->info();
}

trifid_status trifid_device_wait(trifid_device *device, trifid_error *error)
{
    return guarded(error, [&](Warnings &) {
        const auto lock = required(device, "device").device->lock();
        device->device->queue().wait();
    });
}

void trifid_pair_options_init(trifid_pair_options *options, size_t size)
{
    initialise(options, size, {});
}

trifid_status trifid_device_open_pair(const char *reference, const char *other, const trifid_pair_options *options,
                                      trifid_device **device, trifid_error *error)
{
    return create(device, error, [&](Warnings &) {
        const trifid_pair_options wanted = read_sized_or(options, {}, TRIFID_END_OF(trifid_pair_options, folder));
        const DeviceEntry first = choose_device(requested_device(reference)),
                          second = choose_device(requested_device(other));
        const auto log = std::make_shared<StepLog>(wanted.tolerance, wanted.folder != nullptr ? wanted.folder : "",
                                                   first.id, second.id);
        auto made = std::make_unique<trifid_device>(
            open_in_lockstep(first, second, [log](const StepOutput &output) { log->observe(output); }));
        made->steps = log;
        return made;
    });
}

const trifid_step *trifid_device_step(const trifid_device *device, size_t index)
{
    if (device == nullptr || !device->steps) return nullptr;
    const auto lock = device->device->lock();
    return device->steps->row(index);
}

trifid_comparison::trifid_comparison(std::span<const DeviceResult> results, double tolerance)
{
    for (const auto &[report, setup_seconds, worst] : results)
        rows.push_back({&reports.emplace_back(report), setup_seconds, results[0].report.seconds / report.seconds,
                        worst.size, worst.index, worst.value, worst.reference, worst.size <= tolerance ? 1 : 0});
}

const trifid_comparison_row *trifid_comparison_device(const trifid_comparison *comparison, size_t index)
{
    return comparison != nullptr ? element_or_null(comparison->rows, index) : nullptr;
}

void trifid_comparison_destroy(trifid_comparison *comparison)
{
    destroy(comparison);
}
