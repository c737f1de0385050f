// Views are read as they are described or else refused, and so are a convolution's other arguments.
#include "tests/support/images.hpp"

namespace {

using trifid::Array;
using trifid::View;

template <class Element> void expect_converted(trifid_type type)
{
    const std::vector<Element> values = {std::numeric_limits<Element>::lowest(), 1,
                                         std::numeric_limits<Element>::max()};
    std::vector<std::byte> bytes(1 + sizeof(Element) * 3); // not aligned, backwards, and in the other byte order
    std::ranges::reverse_copy(std::as_bytes(std::span(values)), bytes.begin() + 1);
    View view(&bytes[1 + 2 * sizeof(Element)], type, {3});
    view.strides[0] = -view.strides[0];
    view.byte_order = std::endian::native == std::endian::big ? TRIFID_BYTE_ORDER_LITTLE : TRIFID_BYTE_ORDER_BIG;
    const Array array(view);
    std::vector<Element> same(3);
    std::vector<double> wide(3);
    array.download(View(same.data(), type, {3}));
    array.download(View(wide.data(), {3}));
    EXPECT_EQ(same, values);
    EXPECT_EQ(wide, std::vector<double>(values.begin(), values.end()));
}

TEST(Arrays, EveryTypeIsConverted)
{
    expect_converted<float>(TRIFID_TYPE_FLOAT32);
    expect_converted<double>(TRIFID_TYPE_FLOAT64);
    expect_converted<std::int8_t>(TRIFID_TYPE_INT8);
    expect_converted<std::uint8_t>(TRIFID_TYPE_UINT8);
    expect_converted<std::int16_t>(TRIFID_TYPE_INT16);
    expect_converted<std::uint16_t>(TRIFID_TYPE_UINT16);
    expect_converted<std::int32_t>(TRIFID_TYPE_INT32);
    expect_converted<std::uint32_t>(TRIFID_TYPE_UINT32);
    expect_converted<std::int64_t>(TRIFID_TYPE_INT64);
    expect_converted<std::uint64_t>(TRIFID_TYPE_UINT64);
}

TEST(Arrays, AnArrayCanBeFilledFromItself)
{
    Array array(oracle::row_of({1, 2, 3}).view());
    trifid_view backwards = array.view();
    backwards.data = static_cast<double *>(backwards.data) + 2;
    backwards.strides[0] = -8;
    array.upload(backwards);
    const auto *values = static_cast<const double *>(array.view().data);
    EXPECT_EQ(std::vector(values, values + 3), (std::vector<double>{3, 2, 1}));
}

TEST(Arrays, BadViewsAreRefused)
{
    const float one = 1;
    EXPECT_ERROR(Array(View(&one, {})), TRIFID_ERROR_ARGUMENT, "0 axes");
    EXPECT_ERROR(Array(View(&one, oracle::Shape(9, 1))), TRIFID_ERROR_ARGUMENT, "9 axes");
    EXPECT_ERROR(Array(View(&one, {3, 0})), TRIFID_ERROR_ARGUMENT, "0 x 3");
    EXPECT_ERROR(Array(View(&one, {1LL << 40, 1LL << 40})), TRIFID_ERROR_ARGUMENT, "2^48");
    EXPECT_ERROR(Array(View(&one, TRIFID_TYPE_AUTO, {1})), TRIFID_ERROR_ARGUMENT, "no type");
    EXPECT_ERROR(Array(View(nullptr, TRIFID_TYPE_INT8, {1})), TRIFID_ERROR_ARGUMENT, "NULL");
    float spare = 0;
    View repeated(&spare, {2});
    repeated.strides[0] = 0;
    EXPECT_ERROR(Array(repeated).download(repeated), TRIFID_ERROR_ARGUMENT, "overlap");
    EXPECT_ERROR(Array(TRIFID_TYPE_FLOAT64, {1 << 24, 1 << 23}), TRIFID_ERROR_MEMORY, "no room");
}

TEST(Arrays, BadConvolutionsAreRefused)
{
    oracle::Image image = oracle::filled({3, 4, 5, 6}, 1);
    const auto run = [&](const oracle::Image &kernel, auto change) {
        trifid::ConvolveOptions options;
        change(options);
        return trifid::convolve(image.view(), kernel.view(), image.view(), options, trifid::Device("cpu"));
    };
    const oracle::Image row = oracle::row_of({1, 2}), skew = {{2, 2}, {1, 2, 3, 5}};
    const auto nothing = [](auto &) {};
    EXPECT_ERROR(run(oracle::filled({2, 2, 2, 2}, 1), nothing), TRIFID_ERROR_ARGUMENT, "more than three axes");
    EXPECT_ERROR(run(oracle::filled({2, 2, 2, 2, 2}, 1), nothing), TRIFID_ERROR_ARGUMENT, "more axes than");
    EXPECT_ERROR(run(oracle::filled({40000, 1}, 1), nothing), TRIFID_ERROR_ARGUMENT, "limit is 32767");
    EXPECT_ERROR(run(oracle::row_of({1, INFINITY}), nothing), TRIFID_ERROR_ARGUMENT, "infinite");
    EXPECT_ERROR(run(row, [](auto &options) { options.fits_axis = 5; }), TRIFID_ERROR_ARGUMENT, "no axis 5");
    EXPECT_ERROR(run(row, [](auto &options) { options.fits_channels[1] = 2; }), TRIFID_ERROR_ARGUMENT, "axis 2 has 5");
    EXPECT_ERROR(run(row, [](auto &options) { options.fill_value = INFINITY; }), TRIFID_ERROR_ARGUMENT, "fill value");
    EXPECT_ERROR(run(row, [](auto &options) { options.precision = TRIFID_TYPE_INT16; }), TRIFID_ERROR_ARGUMENT,
                 "int16");
    EXPECT_ERROR(run(skew, [](auto &options) { options.method = TRIFID_CONVOLVE_SEPARABLE; }), TRIFID_ERROR_ARGUMENT,
                 "not a product");
    EXPECT_TRUE(support::mentions(support::all_of(run(oracle::row_of({NAN, 2}), nothing).warnings()), {"1 blank"}));
    EXPECT_EQ(image.values, oracle::filled(image.shape, 1).values);
}

} // namespace
