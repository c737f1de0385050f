// The backend interface on each device: arrays, launches, FFTs and events.
#include <complex>
#include <numbers>
#include <numeric>
#include <random>

#include "array/extents.hpp"
#include "runtime/error.hpp"
#include "runtime/kernel_types.hpp"
#include "tests/conformance/devices.hpp"

namespace trifid {
namespace {

class Runtime : public conformance::OnDevice {
protected:
    Warnings warnings;
    std::shared_ptr<Device> device = open_device(GetParam().c_str(), warnings);

    template <class Real> void check_fft(std::int64_t length, std::int64_t batch, double tolerance)
    {
        std::mt19937 random(1); // NOLINT(cert-msc32-c,cert-msc51-cpp)
        std::vector<std::complex<Real>> input(static_cast<std::size_t>(length * batch)), output(input.size());
        for (auto &value : input)
            value = {static_cast<Real>(random() % 2001) / 1000 - 1, static_cast<Real>(random() % 2001) / 1000 - 1};
        DeviceArray<std::complex<Real>> array(*device);
        for (const auto &[direction, sign] :
             {std::pair(FftDirection::forward, -1.0), std::pair(FftDirection::inverse, 1.0)}) {
            array.upload(input);
            device->transform({precision_of<Real>, length, batch}, array.memory(), direction);
            array.download(output);
            for (std::int64_t at = 0; at < length * batch; at += 37) {
                std::complex<double> sum;
                for (std::int64_t k = 0; k < length; k++)
                    sum += std::complex<double>(input[at / length * length + k]) *
                           std::polar(1.0, sign * 2 * std::numbers::pi * static_cast<double>(at * k % length) /
                                               static_cast<double>(length));
                ASSERT_LT(std::abs(std::complex<double>(output[at]) - sum), tolerance * std::sqrt(length)) << at;
            }
        }
    }
};

TEST_P(Runtime, ArraysKeepWhatIsUploaded)
{
    std::vector<int> values(100'003), back(values.size());
    std::iota(values.begin(), values.end(), -7);
    DeviceArray<int> array(*device);
    array.upload(values);
    array.download(back);
    EXPECT_EQ(back, values);

    device->queue().fill_zero(array.memory(), 3 * sizeof(int), 2 * sizeof(int));
    back.resize(6);
    array.download(back);
    EXPECT_EQ(back, (std::vector{-7, -6, -5, 0, 0, -2}));

    DeviceArray<int>::mirror(*device, values).download(back);
    EXPECT_EQ(back, (std::vector{-7, -6, -5, -4, -3, -2}));
}

TEST_P(Runtime, AnArrayTooLargeIsAnErrorThatLeavesItUsable)
{
    DeviceArray<double> array(*device);
    EXPECT_ERROR(array.reserve(std::int64_t{1} << 50), TRIFID_ERROR_MEMORY, "no room");
    std::vector<double> back(2);
    array.upload(std::vector{1.5, 2.5});
    array.download(back);
    EXPECT_EQ(back, (std::vector{1.5, 2.5}));
}

TEST_P(Runtime, FftsMatchTheDefinition)
{
    check_fft<float>(Float32::TILE_CELLS, 3, 2e-6);
    if (device->info().has_float64) check_fft<double>(Float64::TILE_CELLS, 3, 1e-14);
}

TEST_P(Runtime, AKernelReducesRaggedSpans)
{
    std::vector<float> values(5000);
    for (std::size_t at = 0; at < values.size(); at++) values[at] = static_cast<float>(at * 7919 % 1013) - 300;
    values[4990] = NAN;
    const std::vector<Float32::index_span> spans = {{0, 1}, {1, 15}, {3, 17}, {100, 4097}, {4989, 1}, {4980, 20}};
    DeviceArray<float> array(*device);
    array.upload(values);
    Stopwatch watch(*device);
    const auto extents = ExtentFinder<Float32>(*device).measure(array, spans, watch);
    for (std::size_t k = 0; k + 1 < spans.size(); k++) {
        const auto part = std::span(values).subspan(static_cast<std::size_t>(spans[k].first),
                                                    static_cast<std::size_t>(spans[k].count));
        const auto [least, greatest] = std::ranges::minmax(part);
        const double magnitude = std::max(-least, greatest),
                     squares = std::inner_product(part.begin(), part.end(), part.begin(), 0.0);
        EXPECT_EQ(extents[k].least, least);
        EXPECT_EQ(extents[k].greatest, greatest);
        EXPECT_NEAR(extents[k].mean_square, squares / static_cast<double>(part.size()) / magnitude / magnitude, 1e-5);
    }
    EXPECT_TRUE(std::isnan(extents.back().mean_square));
}

TEST_P(Runtime, WrongArgumentsAreRefused)
{
    DeviceArray<Float32::tree_node> nodes(*device);
    nodes.reserve(4);
    EXPECT_THROW(device->launch<float>(Kernel::tree_merge, {1}, 1, nodes, tf_index{1}), BackendError);
    EXPECT_THROW(device->launch<float>(Kernel::tree_merge, {1}, 1, nodes, tf_index{1}, 2), BackendError);
}

TEST_P(Runtime, EventsTimeStagesAndCountTransfersApart)
{
    DeviceArray<std::complex<float>> array(*device);
    const FftShape shape = {Precision::float32, Float32::TILE_CELLS, 256};
    const std::vector<std::complex<float>> values(static_cast<std::size_t>(shape.length * shape.batch), 1);
    Stopwatch watch(*device);
    for (int round = 0; round < 2; round++) {
        watch.upload();
        array.upload(values);
        watch.stage("fft");
        device->transform(shape, array.memory(), FftDirection::forward);
    }
    const Report report = watch.finish();
    ASSERT_EQ(report.stages.size(), 2U);
    EXPECT_EQ(report.stages[1].name, "fft");
    EXPECT_GT(report.stages[0].seconds, 0);
    EXPECT_GT(report.stages[1].seconds, 0);
    EXPECT_EQ(transfer_seconds(report), report.stages[0].seconds);
    EXPECT_LT(report.stages[0].seconds + report.stages[1].seconds, 1.05 * report.seconds + 1e-3);
}

ON_EVERY_DEVICE(Runtime);

} // namespace
} // namespace trifid
