// A device's FFTs. Each shape goes to the fastest library that is right for it, and its plan is kept.
#include "runtime/ffts.hpp"

#include <chrono>
#include <cmath>

#include "backends/disk_cache.hpp"
#include "backends/self_test.hpp"
#include "runtime/device_array.hpp"
#include "runtime/own_fft.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::size_t fft_plans_kept = 32;
constexpr double most_fft_error = 16; // times FFTW's
constexpr double clear_lead = 1.5;    // so that noise in the times seldom changes the choice, and so the last bits

const char *name_of(FftLibrary library)
{
    return fft_library_names[static_cast<std::size_t>(library)];
}

std::string shape_text(const FftShape &shape)
{
    return text(shape.batch, shape.batch == 1 ? " transform of " : " transforms of ", shape.length,
                shape.height > 1 ? text(" x ", shape.height) : "", shape.depth > 1 ? text(" x ", shape.depth) : "",
                " in ", shape.precision == Precision::float32 ? "float32" : "float64");
}

/// What `find` gave when this process first asked for that key.
template <class Find> auto remembered(const std::string &key, Find find)
{
    static std::mutex mutex;
    static std::map<std::string, decltype(find())> known;
    std::unique_lock lock(mutex);
    if (const auto found = known.find(key); found != known.end()) return found->second;
    lock.unlock();
    const auto value = find();
    lock.lock();
    return known.emplace(key, value).first->second;
}

std::optional<FftLibrary> library_asked_for()
{
    const char *name = std::getenv("TRIFID_FFT");
    if (name == nullptr || *name == '\0') return std::nullopt;
    const auto *found = std::ranges::find(fft_library_names, lower_case(name), lower_case);
    if (found == std::end(fft_library_names))
        throw Error(TRIFID_ERROR_ARGUMENT, text("TRIFID_FFT is '", printable(name),
                                                "'; set it to cuFFT, VkFFT, clFFT or Trifid, or unset it"));
    return static_cast<FftLibrary>(found - fft_library_names);
}

} // namespace

/// FFTW is what the others are checked against.
Ffts::Plan Ffts::checked_plan(FftLibrary library, const FftShape &shape)
{
    Plan plan = {shape, library};
    if (library == FftLibrary::trifid ? !has_own_fft(shape) : !device_.queue().has_fft(shape)) return plan;
    try {
        if (library == FftLibrary::trifid)
            plan.run = plan_own_fft(device_, shape);
        else
            plan.run = [this, own = std::shared_ptr(device_.queue().plan_fft(library, shape))](
                           Memory &data, FftDirection direction) { device_.queue().run_fft(*own, data, direction); };
        if (library == FftLibrary::fftw) return plan;
        // A library may choose other kernels for each size of batch, and Trifid's own are the same for all.
        FftShape tried = shape;
        if (library == FftLibrary::trifid) tried.batch = std::min<std::int64_t>(shape.batch, 2);
        plan.error = remembered(text(device_.id(), name_of(library), shape_text(tried)), [&] {
            return fft_error_of(device_, tried, tried.batch == shape.batch ? plan.run : plan_own_fft(device_, tried));
        });
    } catch (const BackendError &error) {
        if (library == FftLibrary::fftw || library == FftLibrary::trifid) throw;
        return {shape, library, nullptr, 0, error.what()};
    }
    if (plan.error <= most_fft_error) return plan;
    plan.fault =
        text(name_of(library), " gets a known transform wrong, by ", number_text(plan.error, 2), " times its rounding");
    plan.run = nullptr;
    return plan;
}

double Ffts::seconds_of(FftLibrary library, Precision precision)
{
    const FftShape shape = {precision, 2048, std::max(32L * device_.info().compute_units, 64L)};
    const Plan plan = checked_plan(library, shape);
    if (!plan.run) return HUGE_VAL;
    DeviceArray<double> zeros(device_);
    zeros.reserve(2 * shape.cells() * shape.batch);
    double least = HUGE_VAL;
    for (int trial = 0; trial < 5; trial++) {
        device_.queue().wait();
        const auto start = std::chrono::steady_clock::now();
        plan.run(zeros.memory(), FftDirection::forward);
        device_.queue().wait();
        least = std::min(least, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count());
    }
    return least;
}

/// The winner is kept on disk, so that later processes get the same bits.
std::vector<FftLibrary> Ffts::by_speed(std::vector<FftLibrary> libraries, Precision precision)
{
    if (libraries.size() < 2) return libraries;
    const std::string key =
        text("the faster FFT\n", device_.info().name, "\n", device_.info().details, precision_flag(precision));
    const std::string winner = remembered(key, [&] {
        const DiskCacheEntry entry(key);
        std::string name = entry.read();
        if (!name.empty()) return name;
        double least = HUGE_VAL;
        for (const FftLibrary library : libraries)
            if (const double seconds = seconds_of(library, precision); clear_lead * seconds < least)
                std::tie(least, name) = std::pair(seconds, name_of(library));
        entry.write(name);
        return name;
    });
    std::ranges::stable_partition(libraries, [&](FftLibrary library) { return name_of(library) == winner; });
    return libraries;
}

std::vector<FftLibrary> Ffts::preferred(Precision precision)
{
    const std::optional<FftLibrary> asked = library_asked_for();
    std::vector<FftLibrary> libraries = device_.queue().fft_libraries();
    if (!asked) libraries = by_speed(std::move(libraries), precision);
    libraries.push_back(FftLibrary::trifid);
    if (const auto found = std::ranges::find(libraries, asked); found != libraries.end())
        std::rotate(libraries.begin(), found, found + 1);
    return libraries;
}

const Ffts::Plan &Ffts::plan_for(const FftShape &shape)
{
    if (const auto known = std::ranges::find(plans_, shape, &Plan::shape); known != plans_.end()) {
        plans_.splice(plans_.begin(), plans_, known);
        return plans_.front();
    }
    if (plans_.size() == fft_plans_kept) plans_.pop_back();
    Plan plan = {shape, FftLibrary::trifid};
    std::vector<Plan> passed_over;
    for (const FftLibrary library : preferred(shape.precision)) {
        plan = checked_plan(library, shape);
        if (plan.run) break;
        if (!plan.fault.empty() && faults_[static_cast<std::size_t>(library)]++ == 0) passed_over.push_back(plan);
    }
    for (const Plan &faulty : passed_over)
        note_driver_fault(
            text("on ", device_.id(), ", another FFT stands in for ", name_of(faulty.library), " at ",
                 shape_text(shape), ": ", faulty.fault,
                 plan.run ? text("; ", name_of(plan.library), "'s passed the check, so the result is sound") : ""));
    return plans_.emplace_front(std::move(plan));
}

void Ffts::run(const FftShape &shape, Memory &data, FftDirection direction)
{
    const Plan &plan = plan_for(shape);
    if (!plan.run)
        throw Error(TRIFID_ERROR_DEVICE, text("no FFT on ", device_.id(), " is right for ", shape_text(shape),
                                              "; update its driver, or choose another device"));
    plan.run(data, direction);
    uses_[static_cast<std::size_t>(plan.library)]++;
}

} // namespace trifid
