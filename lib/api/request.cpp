// C entry points for <trifid/request.h>, but for its convolutions and matches.
#include "api/boundary.hpp"
#include "api/handles.hpp"
#include "request/calculation.hpp"
#include "request/examples.hpp"
#include "request/fetch_settings.hpp"
#include "request/inputs.hpp"

using namespace trifid;
using namespace trifid::api;

struct trifid_request_plan {
    Calculation calculation;
};

namespace {

/// Each use takes from its own copy.
Settings settings_of(const trifid_request *request)
{
    return required(request, "request").settings;
}

std::shared_ptr<Device> device_if_any(const trifid_device *device)
{
    return device != nullptr ? device->device : nullptr;
}

trifid_status add_setting(trifid_request *request, const char *name, trifid_error *error,
                          const std::function<Settings::Value()> &make)
{
    return guarded(error,
                   [&](Warnings &) { required(request, "request").settings.add(&required(name, "name"), make()); });
}

} // namespace

void trifid_request_options_init(trifid_request_options *options, size_t size)
{
    initialise(options, size, {});
}

trifid_status trifid_request_create(const trifid_request_options *options, trifid_request **request,
                                    trifid_error *error)
{
    return create(request, error, [&](Warnings &) {
        const trifid_request_options given =
            read_sized_or(options, {}, TRIFID_END_OF(trifid_request_options, progress_user));
        check_enum(given.spelling, TRIFID_SPELLING_KEYWORDS, "trifid_spelling");
        return std::make_unique<trifid_request>(Settings(given.spelling),
                                                Progress(given.progress, given.progress_user, ""));
    });
}

void trifid_request_destroy(trifid_request *request)
{
    destroy(request);
}

trifid_status trifid_request_set(trifid_request *request, const char *name, const char *value, trifid_error *error)
{
    return add_setting(request, name, error, [&] { return Settings::Value{value != nullptr ? value : ""}; });
}

trifid_status trifid_request_set_numbers(trifid_request *request, const char *name, const char *key,
                                         const double *numbers, size_t count, const char *unit, trifid_error *error)
{
    return add_setting(request, name, error, [&] {
        const std::span given = elements_at(numbers, count, "numbers");
        return Settings::Value{unit != nullptr ? unit : "", key != nullptr ? key : "",
                               std::make_shared<std::vector<double>>(given.begin(), given.end())};
    });
}

trifid_status trifid_request_add_lines(trifid_request *request, const trifid_lines *lines, trifid_error *error)
{
    return add_setting(request, "lines", error, [&] {
        return Settings::Value{.lines = std::make_shared<Absorber>(required(lines, "lines").absorber)};
    });
}

trifid_status trifid_request_add_layer(trifid_request *request, const trifid_request *layer, trifid_error *error)
{
    return add_setting(request, "layers", error, [&] {
        return Settings::Value{.layer = std::make_shared<Settings>(required(layer, "layer").settings)};
    });
}

trifid_status trifid_request_check_output(const trifid_request *request, const char *path, trifid_error *error)
{
    return guarded(error, [&](Warnings &) {
        check_unclaimed(&required(path, "path"), files_read(required(request, "request").settings));
        check_writable(path);
    });
}

trifid_status trifid_request_lines(const trifid_request *request, trifid_lines **lines, trifid_error *error)
{
    return create(lines, error, [&](Warnings &warnings) {
        Settings settings = settings_of(request);
        return std::make_unique<trifid_lines>(load_requested(settings, request->progress, warnings));
    });
}

trifid_status trifid_request_pack(const trifid_request *request, trifid_lines **lines, trifid_error *error)
{
    return create(lines, error, [&](Warnings &warnings) {
        Settings settings = settings_of(request);
        return std::make_unique<trifid_lines>(Absorber::of(pack_requested(settings, request->progress, warnings)));
    });
}

trifid_status trifid_request_fetch(const trifid_request *request, trifid_write_fn write, void *user,
                                   trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        Settings settings = settings_of(request);
        callback_sink(write, user)(fetch_requested(settings, request->progress, warnings));
    });
}

trifid_status trifid_example_save(const char *name, const char *folder, trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        save_example(&required(name, "name"), &required(folder, "folder"), warnings);
    });
}

trifid_status trifid_packer_add_request(trifid_packer *packer, const trifid_request *request, trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        Settings settings = settings_of(request);
        const LineSource source(settings, TRIFID_AXIS_CM1);
        settings.finish();
        source.add_to(required(packer, "packer").packing, request->progress, warnings);
    });
}

trifid_status trifid_request_spectrum(trifid_device *device, const trifid_request *request, trifid_spectrum **spectrum,
                                      trifid_error *error)
{
    return create(spectrum, error, [&](Warnings &warnings) {
        Settings settings = settings_of(request);
        Calculation calculation(device_if_any(device), settings, false, request->progress, warnings);
        return std::make_unique<trifid_spectrum>(calculation.run(settings, warnings));
    });
}

trifid_status trifid_request_fit(trifid_device *device, const trifid_request *request, trifid_fit **fit,
                                 trifid_error *error)
{
    return create(fit, error, [&](Warnings &warnings) {
        Settings settings = settings_of(request);
        Calculation calculation(device_if_any(device), settings, true, request->progress, warnings);
        return std::make_unique<trifid_fit>(calculation.fit(settings, warnings));
    });
}

trifid_status trifid_request_compare(const char *const *devices, size_t device_count, const trifid_request *request,
                                     trifid_comparison **comparison, trifid_spectrum **reference, trifid_error *error)
{
    if (reference != nullptr) *reference = nullptr;
    return create(comparison, error, [&](Warnings &warnings) {
        Settings settings = settings_of(request);
        const std::vector<DeviceEntry> chosen = choose_devices(elements_at(devices, device_count, "devices"));
        Calculation calculation(open_host(), settings, false, request->progress, warnings);
        return compared(calculation.compare(chosen, settings, warnings), calculation.tolerance(), reference);
    });
}

trifid_status trifid_request_plan_create(trifid_device *device, const trifid_request *request,
                                         trifid_request_plan **plan, trifid_error *error)
{
    return create(plan, error, [&](Warnings &warnings) {
        Settings settings = settings_of(request);
        auto made = std::make_unique<trifid_request_plan>(
            Calculation(device != nullptr ? device->device : open_device(nullptr, warnings), settings, false,
                        request->progress, warnings));
        settings.finish();
        return made;
    });
}

trifid_status trifid_request_plan_run(trifid_request_plan *plan, const trifid_request *gas, trifid_spectrum **spectrum,
                                      trifid_error *error)
{
    return create(spectrum, error, [&](Warnings &warnings) {
        Settings settings = settings_of(gas);
        return std::make_unique<trifid_spectrum>(required(plan, "plan").calculation.run(settings, warnings));
    });
}

trifid_status trifid_request_plan_prepare(trifid_request_plan *plan, const trifid_request *gas,
                                          trifid_preparation *preparation, trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        Settings settings = settings_of(gas);
        const std::size_t size = read_sized_or(preparation, {}, TRIFID_END_OF(trifid_preparation, seconds)).size;
        const Preparation done = required(plan, "plan").calculation.prepare(settings, warnings);
        initialise(preparation, size, {0, done.merged_lines, static_cast<std::uint64_t>(done.bytes), done.seconds});
    });
}

trifid_status trifid_request_plan_group(trifid_request_plan *plan, const trifid_request *gas, int *groups, size_t count,
                                        trifid_error *error)
{
    return guarded(error, [&](Warnings &warnings) {
        Settings settings = settings_of(gas);
        const std::vector<std::size_t> found = required(plan, "plan").calculation.groups(settings, warnings);
        require(found.size() == count,
                text("there are ", found.size(), " conditions, and room for ", count, "; give as much"));
        std::ranges::transform(found, &required(groups, "groups"),
                               [](std::size_t group) { return static_cast<int>(group); });
    });
}

void trifid_request_plan_destroy(trifid_request_plan *plan)
{
    destroy(plan);
}
