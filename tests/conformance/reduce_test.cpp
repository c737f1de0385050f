// Statistics of arrays on each device, against two passes in long double.
#include <omp.h>

#include "tests/conformance/arrays.hpp"

namespace {

using namespace support;
using namespace trifid;

double statistic_of(Numbers values, trifid_statistic statistic, const ReduceOptions &options)
{
    const auto nans = std::erase_if(values, [](double value) { return std::isnan(value); });
    if (nans > 0 && options.skip_nan == 0) return NAN;
    const long double sum = std::accumulate(values.begin(), values.end(), 0.0L), count = std::ssize(values);
    if (statistic == TRIFID_STATISTIC_SUM) return static_cast<double>(sum);
    if (values.empty()) return NAN;
    if (statistic == TRIFID_STATISTIC_MEAN) return static_cast<double>(sum / count);
    if (statistic != TRIFID_STATISTIC_STD)
        return statistic == TRIFID_STATISTIC_MIN ? std::ranges::min(values) : std::ranges::max(values);
    long double squares = 0;
    for (const double value : values) squares += (value - sum / count) * (value - sum / count);
    return count > options.ddof ? static_cast<double>(std::sqrt(squares / (count - options.ddof))) : NAN;
}

class Reductions : public conformance::WithArrays {
protected:
    /// Every statistic over `axes`. The values are all of one sign, so that a sum's error is relative to itself.
    static void expect_all(const Array &array, const std::vector<int> &axes, const ReduceOptions &options = {})
    {
        const Lengths shape = shape_of(array);
        const Numbers values = numbers_of(array);
        std::vector<Numbers> groups;
        for (std::int64_t at = 0; at < std::ssize(values); at++) {
            const Lengths position = position_of(at, shape);
            std::size_t group = 0;
            for (int axis = 0; axis < std::ssize(shape) && !axes.empty(); axis++)
                if (std::ranges::count(axes, axis) == 0) group = group * shape[axis] + position[axis];
            if (group == groups.size()) groups.emplace_back();
            groups[group].push_back(values[at]);
        }
        for (int code = TRIFID_STATISTIC_SUM; code <= TRIFID_STATISTIC_STD; code++) {
            const auto statistic = static_cast<trifid_statistic>(code);
            Numbers expected(groups.size());
            std::ranges::transform(groups, expected.begin(),
                                   [&](const Numbers &group) { return statistic_of(group, statistic, options); });
            const Array found = reduce(array, statistic, axes, options);
            EXPECT_TRUE(are_near(numbers_of(found), expected,
                                 (statistic == TRIFID_STATISTIC_STD ? 16 : 4) * rounding(found.view().type)))
                << "statistic " << code << " of " << testing::PrintToString(shape) << " over "
                << testing::PrintToString(axes);
        }
    }

    Array random_array(const Lengths &shape, trifid_type type)
    {
        return array_of(random_numbers(count_of(shape), 1, 3, random), device, type, shape);
    }
};

TEST_P(Reductions, WholeAndAlongEachAxis)
{
    for (const trifid_type type : reals()) {
        for (const std::int64_t length : {1, 5, 67, 70'001}) expect_all(random_array({length}, type), {});
        const Array cube = random_array({3, 290, 75}, type),
                    view = transpose(slice(slice(cube, 1, 280, 3, -2), 2, 1, 70), {1, 2, 0});
        for (const std::vector<int> &axes : {std::vector<int>{}, {0}, {1}, {2}, {0, 2}}) {
            expect_all(cube, axes);
            expect_all(view, axes);
        }
        expect_all(random_array({6, 2100}, type), {0});
    }
}

TEST_P(Reductions, NanSpreadsOrIsSkipped)
{
    Numbers values = random_numbers(300 * 90, 1, 2, random);
    for (int at = 0; at < 300; at++) values[at * 90 + 7] = values[at] = values[random.below(300 * 90)] = NAN;
    values[90 * 200] = INFINITY;
    ReduceOptions options;
    for (options.skip_nan = 0; options.skip_nan < 2; options.skip_nan++, options.ddof = 1)
        for (const std::vector<int> &axes : {std::vector<int>{}, {0}, {1}})
            expect_all(array_of(values, device, TRIFID_TYPE_FLOAT32, {300, 90}), axes, options);
}

TEST_P(Reductions, ASpreadSurvivesOffsetsOutliersAndExtremeUnits)
{
    for (const double unit : {1e-30, 1.0, 1e28}) {
        Numbers values = random_numbers(9000 * 9, 1e5 * unit, (1e5 + 1) * unit, random);
        for (int at = 0; at < 9000; at++) {
            values[at * 9] = 3.3 * unit;                      // constant
            values[at * 9 + 1] = (at < 70 ? 1e6 : 1) * unit;  // the start is no sample of the rest
            values[at * 9 + 2] = (at == 0 ? 1e6 : at) * unit; // an outlier, then a ramp
        }
        const Array table = array_of(values, device, TRIFID_TYPE_FLOAT32, {9000, 9});
        expect_all(table, {0});
        expect_all(convert(transpose(table)), {1});
    }
}

TEST_P(Reductions, IntegersAreExact)
{
    const Array big = exactly<std::int64_t>({(1LL << 62) + 1, -3, (1LL << 62) - 1}, TRIFID_TYPE_INT64, device);
    EXPECT_EQ(elements_of<std::int64_t>(reduce(big, TRIFID_STATISTIC_SUM), TRIFID_TYPE_INT64)[0], INT64_MAX - 2);
    EXPECT_EQ(elements_of<std::int64_t>(reduce(big, TRIFID_STATISTIC_MAX), TRIFID_TYPE_INT64)[0], (1LL << 62) + 1);
    SKIP_WITHOUT_FLOAT64();
    const Array counts =
        convert(array_of(random_numbers(700 * 31, -30000, -1, random), device, TRIFID_TYPE_FLOAT32, {700, 31}),
                TRIFID_TYPE_INT16);
    for (const std::vector<int> &axes : {std::vector<int>{}, {0}, {1}}) expect_all(slice(counts, 1, 1, 30), axes);
    EXPECT_EQ(reduce(counts, TRIFID_STATISTIC_MIN).view().type, TRIFID_TYPE_INT16);
}

TEST_P(Reductions, ComplexNumbersAndKeptAxes)
{
    const Complexes values = {{1, 2}, {3, NAN}, {7, 10}};
    const Array z(View(values.data(), TRIFID_TYPE_COMPLEX128, {1, 3}), device, TRIFID_TYPE_COMPLEX64);
    ReduceOptions options;
    options.skip_nan = options.keep_axes = 1;
    EXPECT_EQ(complexes_of(reduce(z, TRIFID_STATISTIC_MEAN, {}, options)), (Complexes{{4, 6}}));
    EXPECT_TRUE(are_near(numbers_of(reduce(z, TRIFID_STATISTIC_STD, {-1}, options)), {5}, 1e-6));
    EXPECT_EQ(shape_of(reduce(z, TRIFID_STATISTIC_SUM, {}, options)), (Lengths{1, 1}));
    EXPECT_ERROR(reduce(z, TRIFID_STATISTIC_MAX), TRIFID_ERROR_ARGUMENT, "no order");
    EXPECT_ERROR(reduce(z, TRIFID_STATISTIC_SUM, {1, -1}), TRIFID_ERROR_ARGUMENT, "twice");
}

TEST_P(Reductions, TheBitsAreTheSameOnEveryRunAndThreadCount)
{
    const Array x = array_of(random_numbers(300'000, -1, 1, random), device);
    const auto statistics = [&] {
        return std::pair(numbers_of(reduce(x, TRIFID_STATISTIC_SUM)), numbers_of(reduce(x, TRIFID_STATISTIC_STD)));
    };
    const auto first = statistics();
    const int usual = omp_get_max_threads();
    for (const int threads : {1, 5, usual}) {
        omp_set_num_threads(threads);
        EXPECT_EQ(statistics(), first);
    }
}

ON_EVERY_DEVICE(Reductions);

} // namespace
