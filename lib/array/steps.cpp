// Judges each output of two devices in lockstep, keeps the verdicts, and saves the outputs if asked.
#include "array/steps.hpp"

#include <cfloat>
#include <cmath>
#include <filesystem>
#include <utility>

#include "array/user_kernel.hpp"
#include "io/npy.hpp"
#include "io/output.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::int64_t neighbourhood = 4096; // elements whose size sets the scale of each other's rounding errors

/// The numbers in one element of a buffer, in order.
using Members = std::vector<trifid_type>;

/// Those of the built-in kernels' structs, whose layouts count the same members in both precisions.
std::map<std::string, Members> struct_layouts(trifid_type real_type)
{
    using real = float;
    std::map<std::string, Members> layouts;
    const auto add = [&](const char *name, int indices, int reals, int ints) {
        Members &members = layouts[name];
        members.insert(members.end(), indices, TRIFID_TYPE_INT64);
        members.insert(members.end(), reals, real_type);
        members.insert(members.end(), ints, TRIFID_TYPE_INT32);
    };
#undef TF_LAYOUT
#define TF_LAYOUT(type, indices, reals, ints) add((static_cast<void>(sizeof(type)), #type), indices, reals, ints)
#include "array/types.h"
#include "array/walk_types.h"
#include "convolve/types.h"
#include "spectrum/types.h"
    return layouts;
}

Members members_of(const StepOutput &output)
{
    static const std::map<std::string, Members> layouts[] = {struct_layouts(TRIFID_TYPE_FLOAT32),
                                                             struct_layouts(TRIFID_TYPE_FLOAT64)};
    if (const trifid_type type =
            declared_type(output.type == "complex_number" ? "tf_complex" : output.type, output.precision);
        type != TRIFID_TYPE_AUTO)
        return {type};
    for (int code = TRIFID_TYPE_FLOAT32; code <= TRIFID_TYPE_COMPLEX128; code++)
        if (output.type == type_name(static_cast<trifid_type>(code))) return {static_cast<trifid_type>(code)};
    return layouts[static_cast<int>(output.precision)].at(output.type);
}

/// A buffer's elements, member by member. The parts of a complex number are two members.
class Table {
public:
    Table(std::span<const std::byte> bytes, const Members &members) : bytes_(bytes)
    {
        for (const trifid_type type : members) {
            for (int part = 0; part < (is_complex(type) ? 2 : 1); part++) {
                columns_.emplace_back(is_complex(type) ? real_type_for(type) : type, stride_);
                stride_ += static_cast<std::int64_t>(element_bytes(columns_.back().first));
            }
        }
    }

    [[nodiscard]] std::int64_t rows() const { return std::ssize(bytes_) / stride_; }
    [[nodiscard]] std::int64_t columns() const { return std::ssize(columns_); }
    [[nodiscard]] std::span<const std::byte> bytes_of(std::int64_t row, std::int64_t column) const
    {
        return bytes_.subspan(row * stride_ + columns_[column].second, element_bytes(type(column)));
    }
    [[nodiscard]] trifid_type type(std::int64_t column) const { return columns_[column].first; }

    /// Up to `count` rows from `first`, with each row's members together.
    [[nodiscard]] std::vector<double> numbers(std::int64_t first, std::int64_t count) const
    {
        count = std::min(count, rows() - first);
        std::vector<double> found(count * columns());
        for (std::int64_t column = 0; column < columns(); column++) {
            View from = dense_view(&bytes_[first * stride_ + columns_[column].second], type(column), {count});
            View to = dense_view(&found[column], TRIFID_TYPE_FLOAT64, {count});
            from.strides = {stride_};
            to.strides = {8 * columns()};
            copy(from, to);
        }
        return found;
    }

private:
    std::span<const std::byte> bytes_;
    std::vector<std::pair<trifid_type, std::int64_t>> columns_; ///< with their offsets
    std::int64_t stride_ = 0;
};

/// How a reduction's sum is shared between its shift, sum and error is a matter of rounding, so only the total counts.
std::vector<double> comparable(std::vector<double> numbers, const std::string &type)
{
    for (std::size_t at = 0; type == "reduction" && at < numbers.size(); at += 5)
        numbers[at + 2] += numbers[at] * std::exchange(numbers[at + 1], 0) + std::exchange(numbers[at + 3], 0);
    return numbers;
}

/// Finds the first number that differs by more than the tolerance or, if none does, the one that differs most.
void judge(const StepOutput &output, const Members &members, double tolerance, trifid_step &step)
{
    const Table references(output.reference, members), others(output.other, members);
    const std::int64_t columns = references.columns(),
                       block = output.fft_length > 0 ? output.fft_length : neighbourhood;
    step.extent = references.rows();
    step.member_count = columns;
    step.agrees = 1;
    if (std::ranges::equal(output.reference, output.other)) return;
    for (std::int64_t first = 0; first < references.rows(); first += block) {
        const std::vector<double> reference = comparable(references.numbers(first, block), output.type),
                                  other = comparable(others.numbers(first, block), output.type);
        std::vector<double> sizes(members.size()); // the parts of a complex number share one
        for (std::size_t at = 0; at < reference.size(); at++)
            if (std::isfinite(reference[at]))
                sizes[at % sizes.size()] = std::max(sizes[at % sizes.size()], std::abs(reference[at]));
        for (std::size_t at = 0; at < reference.size(); at++) {
            const std::int64_t row = first + static_cast<std::int64_t>(at) / columns,
                               column = static_cast<std::int64_t>(at) % columns;
            const trifid_type type = references.type(column);
            if (is_real(type) ? other[at] == reference[at] || (std::isnan(other[at]) && std::isnan(reference[at]))
                              : std::ranges::equal(references.bytes_of(row, column), others.bytes_of(row, column)))
                continue;
            const double gap = std::abs(other[at] - reference[at]);
            const double least =
                (type == TRIFID_TYPE_FLOAT32 ? FLT_MIN : DBL_MIN) / tolerance; // a CPU flushes subnormals
            const double difference = std::isfinite(gap) ? gap / std::max(sizes[at % sizes.size()], least) : HUGE_VAL;
            step.agrees = is_real(type) && difference <= tolerance;
            if (step.agrees != 0 && difference <= step.difference) continue;
            step.index = row;
            step.member = column;
            step.value = other[at];
            step.reference = reference[at];
            step.difference = difference;
            if (step.agrees == 0) return;
        }
    }
}

void save(const std::string &path, std::span<const std::byte> bytes, const Members &members)
{
    const Table table(bytes, members);
    const std::vector<double> numbers = members.size() > 1 ? table.numbers(0, table.rows()) : std::vector<double>();
    const trifid_type type = members.size() > 1 ? TRIFID_TYPE_FLOAT64 : members[0];
    const Shape shape = members.size() > 1 ? Shape{table.rows(), table.columns()} : Shape{table.rows()};
    const char kind = is_complex(type) ? 'c' : is_real(type) ? 'f' : is_unsigned(type) ? 'u' : 'i';
    save_file(path, [&](const Sink &sink) {
        sink(npy_header(kind, element_bytes(type), shape));
        sink({static_cast<const char *>(members.size() > 1 ? static_cast<const void *>(numbers.data()) : bytes.data()),
              element_count(shape) * element_bytes(type)});
    });
}

} // namespace

StepLog::StepLog(double tolerance, std::string folder, std::string reference_id, std::string other_id)
    : tolerance_(tolerance), folder_(std::move(folder)), ids_{std::move(reference_id), std::move(other_id)}
{
    if (!(tolerance >= 0 && tolerance < 1))
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text("the tolerance is ", tolerance, "; give a fraction below 1, or 0 for the default"));
    if (ids_[0] == ids_[1]) ids_[1] += "-again";
    for (std::string &id : ids_) std::erase(id, ':');
    if (folder_.empty()) return;
    std::error_code error;
    std::filesystem::create_directories(folder_, error);
    if (error || !std::filesystem::is_empty(folder_, error))
        throw Error(TRIFID_ERROR_FILE,
                    text("cannot save arrays in ", printable(folder_), ": ",
                         error ? error.message() : "it is not empty", "; name a new or empty folder"));
}

void StepLog::observe(const StepOutput &output)
{
    const Members members = members_of(output);
    const bool is_narrow = output.precision == Precision::float32 || members[0] == TRIFID_TYPE_FLOAT32;
    Row &row = rows_.emplace_back(Row{output.kernel, output.argument, {}});
    row.step.number = output.step;
    row.step.kernel = row.kernel.c_str();
    row.step.argument = row.argument.c_str();
    judge(output, members, tolerance_ > 0 ? tolerance_ : is_narrow ? 1e-4 : 1e-10, row.step);
    if (folder_.empty()) return;
    const std::string number = text(output.step), padding(4 - std::min<std::size_t>(number.size(), 4), '0');
    for (const int side : {0, 1})
        save(text(folder_, "/", padding, number, "-", output.kernel, "-", output.argument, "-", ids_[side], ".npy"),
             side == 0 ? output.reference : output.other, members);
}

} // namespace trifid
