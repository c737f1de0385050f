// The bit patterns that stand in for an element that nothing wrote. As reals they are NaNs, whose marks survive sums.
#include "backends/check/poison.hpp"

#include <bit>
#include <cmath>
#include <cstdint>
#include <cstring>

namespace trifid::check {
namespace {

/// Signalling NaNs, but for the serial number in the low 12 bits. Arithmetic changes only their `volatile_bits`.
template <class Bits> constexpr Bits pattern = 0x7FB5A000;
template <> constexpr std::uint64_t pattern<std::uint64_t> = 0x7FF5A5A57FB5A000;
template <class Bits> constexpr Bits volatile_bits = 0x80400000;
template <> constexpr std::uint64_t volatile_bits<std::uint64_t> = 0x8008000000000000;
constexpr unsigned serial_bits = 0xFFF;

template <class Bits> Bits word_at(const void *address, int offset)
{
    Bits bits = 0;
    std::memcpy(&bits, static_cast<const char *>(address) + offset, sizeof bits);
    return bits;
}

template <class Bits> bool has_quieted_word(const tf_access &access)
{
    for (int at = 0; at < access.bytes; at += sizeof(Bits)) {
        const Bits change = word_at<Bits>(access.value, at) ^ word_at<Bits>(access.before, at);
        const bool was_poison = (word_at<Bits>(access.before, at) & ~Bits{serial_bits}) == pattern<Bits>;
        if (was_poison && change != 0 && (change & ~volatile_bits<Bits>) == 0) return true;
    }
    return false;
}

template <class Real, class Bits> bool has_other_nan(const tf_access &access)
{
    for (int at = 0; at < access.bytes; at += sizeof(Bits)) {
        const Bits bits = word_at<Bits>(access.value, at);
        if (std::isnan(std::bit_cast<Real>(bits)) && (bits & ~(volatile_bits<Bits> | serial_bits)) != pattern<Bits>)
            return true;
    }
    return false;
}

} // namespace

void poison(const tf_access &access, unsigned serial)
{
    const std::uint64_t narrow = pattern<std::uint32_t> | (serial & serial_bits);
    const std::uint64_t word =
        access.contents == TF_HOLDS_FLOATS ? narrow << 32 | narrow : pattern<std::uint64_t> | (serial & serial_bits);
    for (int at = 0; at < access.bytes; at++)
        static_cast<char *>(access.value)[at] = reinterpret_cast<const char *>(&word)[at % 8];
}

bool derives_from_poison(const tf_access &access)
{
    if (access.contents == TF_HOLDS_FLOATS) return has_quieted_word<std::uint32_t>(access);
    if (access.contents == TF_HOLDS_DOUBLES) return has_quieted_word<std::uint64_t>(access);
    constexpr std::uint64_t near = std::uint64_t{1} << 36; // a random value is this near once in 2^27
    return access.contents == TF_HOLDS_LONG &&
           word_at<std::uint64_t>(access.value, 0) - word_at<std::uint64_t>(access.before, 0) + near < 2 * near;
}

bool holds_nan(const tf_access &access)
{
    return (access.contents == TF_HOLDS_FLOATS && has_other_nan<float, std::uint32_t>(access)) ||
           (access.contents == TF_HOLDS_DOUBLES && has_other_nan<double, std::uint64_t>(access));
}

} // namespace trifid::check
