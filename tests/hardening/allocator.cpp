// This program's allocator, which can be made to refuse.
#include "tests/hardening/allocator.hpp"

#include <cerrno>
#include <cstdlib>
#include <new>

#include "tests/hardening/countdown.hpp"

namespace {

Countdown countdown;
std::atomic<std::size_t> live, asked;

bool refuses(std::size_t bytes)
{
    asked += bytes;
    return countdown.strikes();
}

} // namespace

long allocator::fail_call(long after)
{
    return countdown.restart(after);
}

std::size_t allocator::live_objects()
{
    return live;
}

std::size_t allocator::bytes_asked()
{
    return asked;
}

void *operator new(std::size_t bytes, const std::nothrow_t &) noexcept
{
    void *address = refuses(bytes) ? nullptr : std::malloc(bytes > 0 ? bytes : 1);
    live += address != nullptr ? 1 : 0;
    return address;
}

void *operator new(std::size_t bytes)
{
    void *address = operator new(bytes, std::nothrow);
    if (address == nullptr) throw std::bad_alloc();
    return address;
}

[[gnu::noinline]] void operator delete(void *address) noexcept
{
    live -= address != nullptr ? 1 : 0;
    std::free(address);
}

void operator delete(void *address, std::size_t) noexcept
{
    operator delete(address);
}

// The linker's --wrap gives these names.
extern "C" {
void *__real_realloc(void *, std::size_t);
void *__real_fftw_alloc_complex(std::size_t);
void *__real_fftwf_alloc_complex(std::size_t);
int __real_posix_memalign(void **, std::size_t, std::size_t);

void *__wrap_realloc(void *address, std::size_t bytes)
{
    return refuses(bytes) ? nullptr : __real_realloc(address, bytes);
}

void *__wrap_fftw_alloc_complex(std::size_t count)
{
    return refuses(16 * count) ? nullptr : __real_fftw_alloc_complex(count);
}

void *__wrap_fftwf_alloc_complex(std::size_t count)
{
    return refuses(8 * count) ? nullptr : __real_fftwf_alloc_complex(count);
}

int __wrap_posix_memalign(void **address, std::size_t alignment, std::size_t bytes)
{
    return refuses(bytes) ? ENOMEM : __real_posix_memalign(address, alignment, bytes);
}
}
