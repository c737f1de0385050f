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
#elif defined(__aarch64__)
class FlushSubnormals {
public:
    FlushSubnormals()
    {
        __asm__ volatile("mrs %0, fpcr" : "=r"(saved_));
        set(flushing_mode);
    }
    FlushSubnormals(const FlushSubnormals &) = delete;
    FlushSubnormals &operator=(const FlushSubnormals &) = delete;
    ~FlushSubnormals() { set(saved_); }

private:
    static void set(unsigned long mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }

    static constexpr unsigned long flushing_mode = 1UL << 24; ///< with rounding to nearest, and no traps
    unsigned long saved_ = 0;
};
#else
class [[maybe_unused]] FlushSubnormals {};
#endif

} // namespace trifid::cpu
