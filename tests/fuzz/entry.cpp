// libFuzzer's entry points, for the target that TRIFID_FUZZ names. Its seeds go into the folder of that name.
#include <algorithm>
#include <cstdint>
#include <cstdlib>
#include <filesystem>
#include <fstream>

#include "tests/fuzz/targets.hpp"

namespace {

const fuzz::Target *target = nullptr;

} // namespace

/// It keeps a buffer when a tile is damaged.
extern "C" const char *__lsan_default_suppressions()
{
    return "leak:libcfitsio.so";
}

/// CFITSIO asks for whatever a header claims, and copes with a refusal.
extern "C" const char *__asan_default_options()
{
    return "allocator_may_return_null=1:max_allocation_size_mb=1024";
}

extern "C" int LLVMFuzzerInitialize(int *, char ***)
{
    const char *name = std::getenv("TRIFID_FUZZ");
    const auto found = std::ranges::find(fuzz::targets(), name != nullptr ? name : "", &fuzz::Target::name);
    if (found == fuzz::targets().end()) throw std::invalid_argument("set TRIFID_FUZZ to a target's name");
    target = &*found;
    std::filesystem::create_directory(target->name);
    int number = 0;
    for (const std::string &seed : target->seeds())
        std::ofstream(target->name + "/seed-" + std::to_string(number++), std::ios::binary) << seed;
    return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *bytes, std::size_t count)
{
    static_cast<void>(target->accepts({reinterpret_cast<const char *>(bytes), count}));
    return 0;
}
