// Stacks, warps, the sky, filters, detection and deconvolution on every device, against plain loops and known answers.
#include <trifid/reduction.hpp>

#include "tests/conformance/devices.hpp"
#include "tests/support/arrays.hpp"

namespace conformance {
namespace {

using support::are_near, support::numbers_of, support::Numbers;

class Frames : public OnDevice {
protected:
    int width = 34, height = 9;

    template <class Value> Numbers pixels(Value value) const
    {
        Numbers all;
        for (int y = 0; y < height; y++)
            for (int x = 0; x < width; x++) all.push_back(value(x, y));
        return all;
    }

    /// With errors of 2, given as variances, and the flag 4 at (5, 3).
    trifid::Frame frame_of(const Numbers &values)
    {
        const auto keep = [&](trifid::Array array) { return arrays_.emplace_back(std::move(array)).get(); };
        keep(support::array_of(values, device_, TRIFID_TYPE_FLOAT32, {height, width}));
        trifid::Frame frame(arrays_.back());
        frame.uncertainty =
            keep(support::array_of(Numbers(values.size(), 4), device_, TRIFID_TYPE_FLOAT32, {height, width}));
        frame.uncertainty_kind = TRIFID_UNCERTAINTY_VARIANCE;
        std::vector<std::uint8_t> flags(values.size());
        flags[3 * width + 5] = 4;
        frame.flags = keep(trifid::Array(trifid::View(flags.data(), TRIFID_TYPE_UINT8, {height, width}), device_));
        return frame;
    }

    trifid::Product made(decltype(trifid_stack) *function, const trifid::Request &request, const Numbers &values)
    {
        return {function, request, {frame_of(values)}, device_};
    }

    static double total(const Numbers &values)
    {
        return std::accumulate(values.begin(), values.end(), 0.0,
                               [](double sum, double value) { return std::isnan(value) ? sum : sum + value; });
    }

    const trifid::Device device_{GetParam()};
    std::vector<trifid::Array> arrays_;
};

TEST_P(Frames, EveryKernelOfAStack)
{
    std::tie(width, height) = std::pair(6, 4);
    std::vector<trifid::Frame> frames;
    for (const double level : {11, 100, 10, 9, 10})
        frames.push_back(frame_of(pixels([&](int x, int y) { return x == 1 && level == 9 ? NAN : level + y; })));
    const trifid::Product stack(trifid_stack, {{"planes", "error,count,flags"}}, frames, device_);
    EXPECT_TRUE(
        are_near(numbers_of(stack.plane()), pixels([](int x, int y) { return y + (x == 1 ? 31.0 / 3 : 10); }), 1e-6));
    EXPECT_TRUE(are_near(numbers_of(stack.plane("error")),
                         pixels([](int x, int) { return 2 / std::sqrt(x == 1 ? 3 : 4); }), 1e-6));
    EXPECT_EQ(total(numbers_of(stack.plane("flags"))), 4);
    const trifid::Product rounds(trifid_stack, {{"like", "astropy"}, {"sigma", "2"}}, frames, device_);
    EXPECT_NEAR(numbers_of(rounds.plane())[0], 10, 1e-5);
}

TEST_P(Frames, EveryKernelOfAWarp)
{
    const Numbers image = pixels([](int x, int y) { return 1 + x * y % 7; });
    const trifid::Product turned =
        made(trifid_warp, {{"rotate", "10"}, {"planes", "coverage,error,flags"}, {"errors", "aperture"}}, image);
    EXPECT_NEAR(total(numbers_of(turned.plane())) / total(image), 1, 1e-6);
    EXPECT_NEAR(total(numbers_of(turned.plane("coverage"))), width * height, 1e-3);
    Numbers variances = numbers_of(turned.plane("error"));
    for (double &value : variances) value *= value;
    EXPECT_NEAR(total(variances), 4 * width * height, 1e-2);
    EXPECT_GE(total(numbers_of(turned.plane("flags"))), 8);
}

TEST_P(Frames, EveryKernelOfTheSky)
{
    const auto noise = [](int x, int y) { return x == 20 && y == 4 ? 500 : (x + y) % 3 - 1; };
    const trifid::Product flat = made(trifid_sky, {{"box", "17,9"}, {"subtract", ""}, {"planes", "noise"}},
                                      pixels([&](int x, int y) { return 100 + noise(x, y); }));
    EXPECT_TRUE(are_near(numbers_of(flat.plane()), pixels(noise), 0, 0.02));
    EXPECT_TRUE(are_near(numbers_of(flat.plane("noise")), Numbers(width * height, std::sqrt(2.0 / 3)), 0.01));
}

TEST_P(Frames, EveryKernelOfAFilter)
{
    const auto value = [](int x, int y) {
        return x == 30 && y == 2 ? NAN : static_cast<double>((x * 37 + y * y * 11) % 23);
    };
    for (const int reach : {1, 2}) {
        const auto ranked = [&](double share) {
            return pixels([&](int x, int y) {
                Numbers window;
                for (int j = std::max(y - reach, 0); j <= std::min(y + reach, height - 1); j++)
                    for (int i = std::max(x - reach, 0); i <= std::min(x + reach, width - 1); i++)
                        if (!std::isnan(value(i, j))) window.push_back(value(i, j));
                std::ranges::sort(window);
                const double rank = share * static_cast<double>(window.size() - 1);
                return value(x, y) * 0 +
                       (window[std::lround(std::floor(rank))] + window[std::lround(std::ceil(rank))]) / 2;
            });
        };
        const std::string window = std::to_string(2 * reach + 1);
        EXPECT_TRUE(
            are_near(numbers_of(made(trifid_filter, {{"window", window}}, pixels(value)).plane()), ranked(0.5)));
        if (reach == 2) continue;
        const trifid::Product most =
            made(trifid_filter, {{"method", "maximum"}, {"planes", "error,flags"}}, pixels(value));
        EXPECT_TRUE(are_near(numbers_of(most.plane()), ranked(1)));
        EXPECT_NEAR(numbers_of(most.plane("error"))[0], 2, 1e-5);
        EXPECT_EQ(total(numbers_of(most.plane("flags"))), 9 * 4);
    }
}

TEST_P(Frames, EveryKernelOfADetection)
{
    const auto label = [](int x, int y) { return y < 2 || y > 5 ? 0 : x >= 4 && x < 8 ? 1 : x >= 30 ? 2 : 0; };
    const trifid::Product found =
        made(trifid_detect, {{"kernel", "none"}, {"sky", "1"}, {"noise", "errors"}, {"erode", "1"}, {"dilate", "1"}},
             pixels([&](int x, int y) { return label(x, y) > 0 || (x == 15 && y == 4) ? 21 : 1; }));
    EXPECT_TRUE(are_near(numbers_of(found.plane()), pixels(label)));
    std::map<std::string, Numbers> table;
    for (const trifid_column &column : found.columns())
        table[column.name].assign(column.values, column.values + column.row_count);
    EXPECT_TRUE(are_near(table["x"], {5.5, 31.5}, 1e-6));
    EXPECT_TRUE(are_near(table["flux"], {320, 320}, 1e-6));
    EXPECT_TRUE(are_near(table["flux_error"], {8, 8}, 1e-6));
    EXPECT_TRUE(are_near(table["flags"], {4, 0}));
}

TEST_P(Frames, EveryKernelOfADeconvolution)
{
    const trifid::Product flat =
        made(trifid_deconvolve, {{"kernel", "box:3"}, {"rounds", "2"}, {"background", "2"}, {"bad-bits", "4"}},
             Numbers(width * height, 7));
    EXPECT_TRUE(
        are_near(numbers_of(flat.plane()), pixels([](int x, int y) { return x == 5 && y == 3 ? NAN : 5.0; }), 1e-5));
}

ON_EVERY_DEVICE(Frames);

} // namespace
} // namespace conformance
