// The arguments that say which lines are wanted, shared by the commands that read a list.
#pragma once

#include <trifid/trifid.hpp>

#include "bin/command.hpp"

namespace cli {

using trifid::detail::c_strings;

/// A formula, or HITRAN's number.
int molecule_number(const std::string &word, const char *option);

class LineArguments {
public:
    /// A command that packs may name several broadeners.
    void declare(Command &command, bool packs = false);
    void declare_partitions(Command &command);

    /// The paths named, and the files in those that are folders.
    [[nodiscard]] std::vector<std::string> inputs() const;
    /// The choices that change a spectrum, and that a count of the lines would not show.
    [[nodiscard]] std::string selection() const;
    [[nodiscard]] trifid::Lines load() const;
    /// With these gases' widths. Packed files stay apart, if they `may_part`, so that each is read in place.
    [[nodiscard]] std::vector<trifid::Lines> load_for(const std::vector<std::string> &gases, bool with_levels,
                                                      bool may_part) const;
    [[nodiscard]] trifid::Lines pack(const std::string &path, bool with_quanta) const;
    [[nodiscard]] std::uint64_t memory_limit_bytes() const;

private:
    /// They point into `isotopologues`.
    [[nodiscard]] trifid::LoadOptions options(std::vector<int> &isotopologues) const;

    std::vector<std::string> files_, isotopologues_, line_range_, broadeners_, partitions_;
    std::string molecule_, broadener_, fallback_, memory_limit_;
};

} // namespace cli
