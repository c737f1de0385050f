// The arguments that say which lines are wanted, shared by the commands that read a list.
#pragma once

#include <trifid/trifid.hpp>

#include "bin/command.hpp"

namespace cli {

/// A formula, or HITRAN's number.
int molecule_number(const std::string &word, const char *option);

class LineArguments {
public:
    /// A command that packs may name several broadeners.
    void declare(Command &command, bool packs = false);

    /// The paths named, and the files in those that are folders.
    [[nodiscard]] std::vector<std::string> inputs() const;
    [[nodiscard]] trifid::Lines load() const;
    [[nodiscard]] trifid::Lines pack(const std::string &path, bool with_quanta) const;
    [[nodiscard]] std::uint64_t memory_limit_bytes() const;

private:
    /// They point into `isotopologues`.
    [[nodiscard]] trifid::LoadOptions options(std::vector<int> &isotopologues) const;

    std::vector<std::string> files_, isotopologues_, line_range_, broadeners_;
    std::string molecule_, broadener_, memory_limit_;
};

} // namespace cli
