// Describes an array in the host's memory, whatever its type and layout, and copies between such arrays.
#include "array/view.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "runtime/error.hpp"
#include "runtime/text.hpp"

namespace trifid {
namespace {

constexpr std::int64_t most_elements = std::int64_t{1} << 48;

/// Calls `use` with a zero of the type.
template <class Use> auto with_type(trifid_type type, Use use)
{
    switch (type) {
    case TRIFID_TYPE_FLOAT32:
        return use(float{});
    case TRIFID_TYPE_FLOAT64:
        return use(double{});
    case TRIFID_TYPE_INT8:
        return use(std::int8_t{});
    case TRIFID_TYPE_UINT8:
        return use(std::uint8_t{});
    case TRIFID_TYPE_INT16:
        return use(std::int16_t{});
    case TRIFID_TYPE_UINT16:
        return use(std::uint16_t{});
    case TRIFID_TYPE_INT32:
        return use(std::int32_t{});
    case TRIFID_TYPE_UINT32:
        return use(std::uint32_t{});
    case TRIFID_TYPE_INT64:
        return use(std::int64_t{});
    case TRIFID_TYPE_UINT64:
        return use(std::uint64_t{});
    case TRIFID_TYPE_COMPLEX64:
    case TRIFID_TYPE_COMPLEX128:
        throw Error(TRIFID_ERROR_ARGUMENT,
                    "complex values would lose their imaginary parts; take one part with trifid_array_part");
    default:
        throw Error(TRIFID_ERROR_ARGUMENT, "an array has no type; give one, such as TRIFID_TYPE_FLOAT32");
    }
}

template <class Element> Element byte_swapped(Element value)
{
    if constexpr (sizeof value == 2)
        return std::bit_cast<Element>(__builtin_bswap16(std::bit_cast<std::uint16_t>(value)));
    else if constexpr (sizeof value == 4)
        return std::bit_cast<Element>(__builtin_bswap32(std::bit_cast<std::uint32_t>(value)));
    else if constexpr (sizeof value == 8)
        return std::bit_cast<Element>(__builtin_bswap64(std::bit_cast<std::uint64_t>(value)));
    else
        return value;
}

using CopyRun = void (*)(const View &from, const std::byte *source, const View &to, std::byte *target, std::int64_t);

template <class From, class To>
void copy_run(const View &from, const std::byte *source, const View &to, std::byte *target, std::int64_t count)
{
    const std::int64_t source_step = from.strides.back(), target_step = to.strides.back();
    const bool swap_source = from.swapped, swap_target = to.swapped;
    for (std::int64_t at = 0; at < count; at++) {
        From value;
        std::memcpy(&value, source + at * source_step, sizeof value);
        const auto converted = static_cast<To>(swap_source ? byte_swapped(value) : value);
        const To stored = swap_target ? byte_swapped(converted) : converted;
        std::memcpy(target + at * target_step, &stored, sizeof stored);
    }
}

void copy_rows(const View &from, const View &to, CopyRun run)
{
    // Where a row's elements are far apart, narrow bands use each cache line many times before it is evicted.
    constexpr std::int64_t cache_line = 64, narrow_band = 32;
    const std::int64_t width = from.shape.back(), rows = element_count(from.shape) / width;
    const bool scattered = std::max(std::abs(from.strides.back()), std::abs(to.strides.back())) > cache_line;
    const std::int64_t band = scattered ? narrow_band : width;
    for (std::int64_t left = 0; left < width; left += band) {
        for (std::int64_t row = 0; row < rows; row++) {
            std::int64_t source = left * from.strides.back(), target = left * to.strides.back(), rest = row;
            for (std::size_t axis = from.shape.size() - 1; axis-- > 0; rest /= from.shape[axis]) {
                source += rest % from.shape[axis] * from.strides[axis];
                target += rest % from.shape[axis] * to.strides[axis];
            }
            run(from, from.data + source, to, to.data + target, std::min(band, width - left));
        }
    }
}

View part_of(View view, int part)
{
    view.type = real_type_for(view.type);
    view.data += part * element_bytes(view.type);
    return view;
}

/// The addresses of its first byte, and of the one after its last.
std::pair<std::uintptr_t, std::uintptr_t> bounds(const View &view)
{
    auto low = reinterpret_cast<std::uintptr_t>(view.data), high = low + element_bytes(view.type);
    for (std::size_t axis = 0; axis < view.shape.size(); axis++)
        (view.strides[axis] < 0 ? low : high) +=
            static_cast<std::uintptr_t>(view.strides[axis]) * (view.shape[axis] - 1);
    return {low, high};
}

} // namespace

void check_shape(const Shape &shape, const char *name)
{
    std::int64_t count = 1;
    for (const std::int64_t length : shape) {
        if (length < 1 || length > most_elements / count)
            throw Error(TRIFID_ERROR_ARGUMENT,
                        text(name, " is ", shape_text(shape),
                             "; each length must be at least 1, and their product at most 2^48"));
        count *= length;
    }
}

void check_same_shape(const Shape &shape, const Shape &expected, const char *name)
{
    if (shape != expected)
        throw Error(TRIFID_ERROR_ARGUMENT,
                    text(name, " is ", shape_text(shape), "; it must be ", shape_text(expected)));
}

std::int64_t element_count(const Shape &shape)
{
    std::int64_t count = 1;
    for (const std::int64_t length : shape) count *= length;
    return count;
}

std::string shape_text(const Shape &shape)
{
    std::vector<std::string> lengths;
    for (std::size_t axis = shape.size(); axis-- > 0;) lengths.push_back(text(shape[axis]));
    return joined(lengths, " x ");
}

std::string tuple_text(const Shape &shape)
{
    std::vector<std::string> lengths(shape.size());
    std::ranges::transform(shape, lengths.begin(), [](std::int64_t length) { return text(length); });
    return "(" + joined(lengths, ", ") + ")";
}

std::size_t element_bytes(trifid_type type)
{
    if (is_complex(type)) return type == TRIFID_TYPE_COMPLEX64 ? 8 : 16;
    return with_type(type, [](auto zero) { return sizeof zero; });
}

const char *type_name(trifid_type type)
{
    constexpr std::array names = {"auto",  "float32", "float64", "int8",   "uint8",     "int16",     "uint16",
                                  "int32", "uint32",  "int64",   "uint64", "complex64", "complex128"};
    return names.at(type);
}

bool is_real(trifid_type type)
{
    return type == TRIFID_TYPE_FLOAT32 || type == TRIFID_TYPE_FLOAT64;
}

bool is_complex(trifid_type type)
{
    return type == TRIFID_TYPE_COMPLEX64 || type == TRIFID_TYPE_COMPLEX128;
}

bool is_integer(trifid_type type)
{
    return type >= TRIFID_TYPE_INT8 && type <= TRIFID_TYPE_UINT64;
}

bool is_unsigned(trifid_type type)
{
    return is_integer(type) && (type - TRIFID_TYPE_UINT8) % 2 == 0;
}

trifid_type real_type_for(trifid_type type)
{
    const bool fits = type == TRIFID_TYPE_FLOAT32 || type == TRIFID_TYPE_COMPLEX64 || element_bytes(type) <= 2;
    return fits ? TRIFID_TYPE_FLOAT32 : TRIFID_TYPE_FLOAT64;
}

trifid_type complex_type_for(trifid_type type)
{
    return real_type_for(type) == TRIFID_TYPE_FLOAT32 ? TRIFID_TYPE_COMPLEX64 : TRIFID_TYPE_COMPLEX128;
}

View dense_view(const void *data, trifid_type type, const Shape &shape)
{
    View view = {static_cast<std::byte *>(const_cast<void *>(data)), type, shape, shape};
    auto stride = static_cast<std::int64_t>(element_bytes(type));
    for (std::size_t axis = shape.size(); axis-- > 0; stride *= shape[axis]) view.strides[axis] = stride;
    return view;
}

bool is_dense(const View &view, trifid_type type)
{
    if (view.type != type || view.swapped || reinterpret_cast<std::uintptr_t>(view.data) % element_bytes(type) != 0)
        return false;
    const View dense = dense_view(nullptr, type, view.shape);
    for (std::size_t axis = 0; axis < view.shape.size(); axis++)
        if (view.shape[axis] > 1 && view.strides[axis] != dense.strides[axis]) return false;
    return true;
}

View parts_of(View view)
{
    view.type = real_type_for(view.type);
    view.shape.push_back(2);
    view.strides.push_back(static_cast<std::int64_t>(element_bytes(view.type)));
    return view;
}

bool may_overlap(const View &a, const View &b)
{
    return bounds(a).first < bounds(b).second && bounds(b).first < bounds(a).second;
}

void copy(const View &from, const View &to)
{
    if (is_integer(to.type) && to.type != from.type)
        throw Error(TRIFID_ERROR_ARGUMENT, text("values of type ", type_name(from.type), " would not all fit in ",
                                                type_name(to.type), "; use float32 or float64"));
    for (std::size_t axis = 0; axis < to.shape.size(); axis++)
        if (to.shape[axis] > 1 && std::cmp_less(std::abs(to.strides[axis]), element_bytes(to.type)))
            throw Error(TRIFID_ERROR_ARGUMENT,
                        "the output's elements overlap each other; give it strides that keep them apart");
    if (is_complex(to.type)) {
        constexpr float zero = 0;
        const View zeros = {dense_view(&zero, TRIFID_TYPE_FLOAT32, {1}).data, TRIFID_TYPE_FLOAT32, to.shape,
                            Shape(to.shape.size())};
        copy(is_complex(from.type) ? part_of(from, 0) : from, part_of(to, 0));
        copy(is_complex(from.type) ? part_of(from, 1) : zeros, part_of(to, 1));
        return;
    }
    copy_rows(from, to, with_type(from.type, [&]<class From>(From) -> CopyRun {
                  return to.type == TRIFID_TYPE_FLOAT32   ? copy_run<From, float>
                         : to.type == TRIFID_TYPE_FLOAT64 ? copy_run<From, double>
                                                          : copy_run<From, From>;
              }));
}

void copy_nonzero(const View &from, std::byte *to)
{
    copy_rows(from, dense_view(to, TRIFID_TYPE_UINT8, from.shape),
              with_type(from.type, []<class From>(From) -> CopyRun { return copy_run<From, bool>; }));
}

std::vector<double> sample_of(View view)
{
    while (element_count(view.shape) > 1024) {
        const auto longest = std::ranges::max_element(view.shape);
        *longest = (*longest + 1) / 2;
        view.strides[longest - view.shape.begin()] *= 2;
    }
    return as_doubles(view);
}

std::vector<double> as_doubles(const View &view)
{
    std::vector<double> values(element_count(view.shape));
    copy(view, dense_view(values.data(), TRIFID_TYPE_FLOAT64, view.shape));
    return values;
}

} // namespace trifid
