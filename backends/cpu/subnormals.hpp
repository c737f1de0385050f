// Flushes subnormal numbers to zero on this thread, for a scope. On x86 each one otherwise costs over 100 cycles.
#pragma once

#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace trifid::cpu {

#ifdef __x86_64__
class FlushSubnormals {
public:
    FlushSubnormals() : saved_(_mm_getcsr()) { _mm_setcsr(flushing_mode); }
    FlushSubnormals(const FlushSubnormals &) = delete;
    FlushSubnormals &operator=(const FlushSubnormals &) = delete;
    ~FlushSubnormals() { _mm_setcsr(saved_); }

private:
    /// Also rounds to nearest and masks every trap, whatever the caller has set.
    static constexpr unsigned flushing_mode = 0x9FC0;
    unsigned saved_;
};
#else
class [[maybe_unused]] FlushSubnormals {};
#endif

} // namespace trifid::cpu
