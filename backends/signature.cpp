// Checks a launch's arguments against its kernel's parameters.
#include "backends/signature.hpp"

#include <algorithm>

#include "backends/backend.hpp"

namespace trifid {

void check_arguments(const Launch &launch, const Signature &signature)
{
    const std::span<const std::size_t> expected(signature.bytes, signature.count);
    if (!std::ranges::equal(launch.arguments, expected, {}, &Argument::bytes))
        throw BackendError(BackendError::Kind::failed, std::string("the arguments given to kernel ") +
                                                           source_of(launch.kernel).name +
                                                           " do not fit its parameters");
}

} // namespace trifid
