// Compiles every kernel for one instruction set and precision, into the table that the build names TF_TABLE.
// The table is constant: no code here may run before the processor has been checked.
#include "backends/cpu/kernels.hpp"

#include <utility>

namespace {

#include "kernels-common/generated/headers.h"

template <auto kernel> struct Entry;

template <class... Parameter, void (*kernel)(const tf_index *, Parameter...)> struct Entry<kernel> {
    template <class Value> static Value read(const void *address)
    {
        Value value;
        __builtin_memcpy(&value, address, sizeof value); // NOLINT(bugprone-sizeof-expression): Value may be a pointer
        return value;
    }

    template <std::size_t... index>
    static void call(const tf_index *group, const void *const *arguments, std::index_sequence<index...>)
    {
        kernel(group, read<Parameter>(arguments[index])...);
    }

    static void run(const tf_index *group, const void *const *arguments)
    {
        call(group, arguments, std::index_sequence_for<Parameter...>{});
    }

    // NOLINTNEXTLINE(bugprone-sizeof-expression): a Parameter may be a pointer
    static constexpr std::size_t bytes[] = {(std::is_pointer_v<Parameter> ? 0 : sizeof(Parameter))...};
    static constexpr trifid::cpu::CompiledKernel compiled = {run, sizeof...(Parameter), bytes};
};

} // namespace

constinit const trifid::cpu::CompiledKernel trifid::cpu::TF_TABLE[] = {
#define TF_LISTED(name, header) Entry<name>::compiled,
#include "kernels-common/generated/list.h"
};
