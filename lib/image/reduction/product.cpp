// Runs reductions on a device, into memory or into a FITS file, and sets several devices against each other.
#include "image/reduction/product.hpp"

#include "image/reduction/product_file.hpp"
#include "runtime/team.hpp"
#include "runtime/text.hpp"
#include "runtime/version.hpp"

namespace trifid::reduction {
namespace {

/// Of the values that are finite and not 0; 1 if there are none.
double median_size(std::vector<double> values)
{
    std::erase_if(values, [](double value) { return !std::isnormal(value); });
    if (values.empty()) return 1;
    const auto middle = values.begin() + std::ssize(values) / 2;
    std::ranges::nth_element(values, middle, {}, [](double value) { return std::abs(value); });
    return std::abs(*middle);
}

/// Variances and weights are squares, which float32 cannot hold for values such as 1e-20.
trifid_type working_precision(const Task &task, const Device &device)
{
    constexpr double most_decades = 11;
    const bool is_extreme =
        task.type == TRIFID_TYPE_FLOAT32 && std::abs(std::log10(median_size(task.inputs[0].sample()))) > most_decades;
    if (device.info().has_float64) return is_extreme ? TRIFID_TYPE_FLOAT64 : task.type;
    if (task.type == TRIFID_TYPE_FLOAT64 || is_extreme)
        throw Error(TRIFID_ERROR_DEVICE,
                    text(task.inputs[0].label, " needs float64, which ", device.id(), " lacks; choose another device",
                         is_extreme ? ", or scale the values to near 1" : ", or ask for float32"));
    return task.type;
}

std::array<Preview::Caption, 2> captions_of(const Task &task)
{
    const Preview::Caption before = {task.inputs.size() > 1 ? "First frame" : "Before", task.inputs[0].unit()};
    if (task.makes_labels) return {before, {"Sources", "", "Share of the pixel in a source"}};
    const std::map<std::string_view, const char *> titles = {{"stack", "Stacked"},
                                                             {"warp", "Warped"},
                                                             {"sky", task.extension.empty() ? "Sky subtracted" : "Sky"},
                                                             {"filter", "Filtered"},
                                                             {"deconvolve", "Deconvolved"}};
    const auto title = titles.find(task.name);
    return {before, {title != titles.end() ? title->second : "After", inherited_value(task.header, "BUNIT")}};
}

void show_input(const InputImage &image, const Workspace &work, Preview &preview)
{
    for (Region region : work.cut({image.size[0], image.size[1], 1}, {}, 8, Tiling::rows_first)) {
        region.start[2] = image.size[2] / 2;
        const Array pixels = image.read(work, region).values.on_host();
        for_each_run(region, image.size, [&](std::int64_t first, std::int64_t at, std::int64_t count) {
            preview.add(Preview::Side::before, first, count, pixels.view().data + at * element_bytes(pixels.type()),
                        pixels.type());
        });
    }
}

/// The rows of several images, each with its HDU's number.
void append_rows(Catalog &all, Catalog part, const Task &task, bool is_one_of_several)
{
    if (part.columns.empty()) return;
    if (is_one_of_several)
        part.columns.push_back({"hdu", "", "the image's, in the input",
                                std::vector<double>(part.columns[0].values.size(), task.inputs[0].number)});
    const std::size_t before = all.columns.empty() ? 0 : all.columns[0].values.size();
    for (Catalog::Column &column : part.columns) {
        auto known = std::ranges::find(all.columns, column.name, &Catalog::Column::name);
        if (known == all.columns.end())
            known =
                all.columns.insert(known, {column.name, column.unit, column.label, std::vector<double>(before, NAN)});
        known->values.insert(known->values.end(), column.values.begin(), column.values.end());
    }
    for (Catalog::Column &column : all.columns) column.values.resize(all.columns[0].values.size(), NAN);
}

Difference worst_apart(const std::vector<double> &values, const std::vector<double> &reference, double least_size)
{
    Difference worst = {0, 0, values[0], reference[0]};
    for (std::size_t at = 0; at < values.size(); at++) {
        if (values[at] == reference[at] || (std::isnan(values[at]) && std::isnan(reference[at]))) continue;
        const double gap = std::abs(values[at] - reference[at]),
                     size = std::isfinite(gap) ? gap / std::max(std::abs(reference[at]), least_size) : HUGE_VAL;
        if (size > worst.size) worst = {size, at, values[at], reference[at]};
    }
    return worst;
}

} // namespace

Product run_tasks(std::shared_ptr<Device> device, std::span<const Task> tasks, const Destination &to,
                  const Progress &progress, Warnings &warnings)
{
    double seconds = 0;
    for (const Task &task : tasks) {
        seconds += task.cpu_seconds;
        for (const InputImage &image : task.inputs)
            if (!device && image.home && image.home->id() != "cpu") device = image.home;
    }
    if (!device) device = open_device_for(seconds, warnings);
    warn_of_partners(*device, "a reduction", warnings);
    const auto preview =
        to.plot_path.empty() ? nullptr : std::make_unique<Preview>(tasks[0].inputs[0].shape, tasks[0].shape);
    Product product = {{}, tasks[0].header.cards, {}, {}};
    drop_cards(product.cards, " BLANK BSCALE BZERO DATAMIN DATAMAX CHECKSUM DATASUM ");
    const auto lock = device->lock();
    Stopwatch watch(*device);
    const auto run = [&](std::size_t k, const Outputs::Write &write) {
        const Task &task = tasks[k];
        const Workspace work(device, working_precision(task, *device), to.memory_limit, watch, warnings);
        Outputs outputs(task, work, write, k == 0 ? preview.get() : nullptr);
        task.run(task, work, outputs, progress.share(k, tasks.size()));
        if (k == 0 && preview) show_input(task.inputs[0], work, *preview);
        append_rows(product.catalog, std::move(outputs.catalog), task, tasks.size() > 1);
        if (write) return;
        product.planes.emplace(Plane::image, outputs.kept(Plane::image));
        for (const Plane plane : task.planes) product.planes.emplace(plane, outputs.kept(plane));
    };
    if (to.path.empty())
        run(0, {});
    else
        write_product(tasks, to, device->id(), run, product.catalog, progress, warnings);
    product.report = watch.finish();
    if (!to.catalog_path.empty())
        save_file(to.catalog_path, [&](const Sink &sink) {
            write_catalog(product.catalog, tasks[0], table_writer(nullptr, to.catalog_path), sink);
        });
    if (preview) preview->save(to.plot_path, captions_of(tasks[0]), tasks[0].history[0]);
    progress.report(1);
    return product;
}

double tolerance_of(const Task &task)
{
    return task.makes_labels ? 0 : task.type == TRIFID_TYPE_FLOAT32 ? 1e-3 : 1e-9;
}

std::vector<DeviceResult> compare_task(std::span<const DeviceEntry> devices, const Task &task, Product &reference,
                                       const Progress &progress, Warnings &warnings)
{
    check_comparable(devices, warnings);
    const double least_size = task.makes_labels ? 1 : median_size(task.inputs[0].sample());
    std::vector<DeviceResult> results;
    std::vector<double> expected;
    for (std::size_t k = 0; k < devices.size(); k++) {
        const auto start = std::chrono::steady_clock::now();
        const auto device = std::make_shared<Device>(devices[k]);
        const auto run = [&](std::size_t turn) {
            return run_tasks(device, {&task, 1}, {}, progress.share(2 * k + turn, 2 * devices.size()), warnings);
        };
        run(0);
        const std::chrono::duration<double> setup = std::chrono::steady_clock::now() - start;
        const Product product = run(1);
        const std::vector<double> values = as_doubles(product.planes.at(Plane::image).on_host().view());
        if (k == 0) std::tie(expected, reference) = std::tie(values, product);
        results.push_back({product.report, setup.count(), worst_apart(values, expected, least_size)});
    }
    return results;
}

} // namespace trifid::reduction
