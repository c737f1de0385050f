// Describes an array in the host's memory, whatever its type and layout, and copies between such arrays.
#pragma once

#include <trifid/operations.h>

#include <cstddef>
#include <string>
#include <vector>

namespace trifid {

using Shape = std::vector<std::int64_t>; ///< in C's order

/// Throws unless the shape is within the limits of <trifid/array.h>.
void check_shape(const Shape &shape, const char *name);
/// Throws unless `shape`, which is `name`'s, is the one expected.
void check_same_shape(const Shape &shape, const Shape &expected, const char *name);
std::int64_t element_count(const Shape &shape);
/// Such as "640 x 480", in FITS's order.
std::string shape_text(const Shape &shape);
/// Such as "(480, 640)", in C's order.
std::string tuple_text(const Shape &shape);

std::size_t element_bytes(trifid_type type);
const char *type_name(trifid_type type);
bool is_real(trifid_type type);
bool is_complex(trifid_type type);
bool is_integer(trifid_type type);
bool is_unsigned(trifid_type type);
/// float32 if that holds every value of `type`, or both its parts; else float64.
trifid_type real_type_for(trifid_type type);
trifid_type complex_type_for(trifid_type type);
template <class Real> constexpr trifid_type type_of = sizeof(Real) == 4 ? TRIFID_TYPE_FLOAT32 : TRIFID_TYPE_FLOAT64;

struct View {
    std::byte *data = nullptr;
    trifid_type type = TRIFID_TYPE_AUTO;
    Shape shape;
    std::vector<std::int64_t> strides; ///< in bytes
    bool swapped = false;              ///< its byte order is not the host's
};

/// A C array.
View dense_view(const void *data, trifid_type type, const Shape &shape);
/// Whether it is an aligned C array of `type`, in the host's byte order.
bool is_dense(const View &view, trifid_type type);
/// A complex view as real, with a last axis of 2.
View parts_of(View view);
bool may_overlap(const View &a, const View &b);

/// The shapes are equal, and the views do not overlap. Throws if `to` is an integer type other than
/// `from`'s, or would drop imaginary parts.
void copy(const View &from, const View &to);
/// Writes 1 for each element that is not 0, and else 0.
void copy_nonzero(const View &from, std::byte *to);
std::vector<double> as_doubles(const View &view);
/// Up to about a thousand elements, from all over it.
std::vector<double> sample_of(View view);

} // namespace trifid
