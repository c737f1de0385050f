// The commands that take frames to sources, as trifid compare also needs them.
#pragma once

#include <span>
#include <trifid/reduction.hpp>

#include "bin/arguments.hpp"

namespace cli {

struct Reduction {
    /// Its images, and the options that change its result.
    void declare(Arguments &arguments, Command &command) const;

    const char *name, *description, *examples, *suffix;
    decltype(trifid_stack) *function;
    void (*declare_own)(Arguments &, Command &);
};

std::span<const Reduction> reductions();

} // namespace cli
