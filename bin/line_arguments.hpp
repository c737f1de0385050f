// The arguments that say which lines are wanted, shared by the commands that read a list.
#pragma once

#include <trifid/trifid.hpp>

#include "bin/command.hpp"

namespace cli {

/// A formula, or HITRAN's number.
int molecule_number(const std::string &word, const char *option);

class LineArguments {
public:
    void declare(Command &command);

    /// The paths named, and the files in those that are folders.
    [[nodiscard]] std::vector<std::string> inputs() const;
    [[nodiscard]] trifid::Lines load() const;

private:
    std::vector<std::string> files_, isotopologues_, line_range_;
    std::string molecule_, broadener_;
};

} // namespace cli
