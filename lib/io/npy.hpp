// The header of NumPy's file format.
#pragma once

#include <bit>

#include "runtime/text.hpp"

namespace trifid {

/// For a C array of one or two axes, in the host's byte order. `kind` is NumPy's letter, such as 'f'.
inline std::string npy_header(char kind, std::size_t element_bytes, std::span<const std::int64_t> shape)
{
    constexpr std::size_t prefix_bytes = 10, header_bytes = 118; // together a multiple of 64
    std::string header = text("{'descr': '", std::endian::native == std::endian::little ? "<" : ">",
                              std::string(1, kind), element_bytes, "', 'fortran_order': False, 'shape': (", shape[0],
                              ",", shape.size() > 1 ? text(" ", shape[1]) : "", "), }");
    header.resize(header_bytes - 1, ' ');
    static_assert(header_bytes == 'v');
    return std::string("\x93NUMPY\x01\x00v\x00", prefix_bytes) + header + "\n";
}

} // namespace trifid
