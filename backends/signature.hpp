// Describes a compiled kernel's parameters, so that a backend can refuse a launch with the wrong arguments.
// Kernel objects include this, so it defines nothing that could become a shared symbol.
#pragma once

#include <cstddef>
#include <type_traits>

namespace trifid {

struct Signature {
    std::size_t count;
    const std::size_t *bytes; ///< of each value parameter; zero for a buffer
};

namespace {

template <class... Parameter> struct SignatureOf {
    static constexpr std::size_t bytes[] = {(std::is_pointer_v<Parameter> ? 0 : sizeof(Parameter))...};
    static constexpr Signature value = {sizeof...(Parameter), bytes};
};

} // namespace

struct Launch;

/// Throws BackendError unless the launch's arguments fit.
void check_arguments(const Launch &launch, const Signature &signature);

} // namespace trifid
