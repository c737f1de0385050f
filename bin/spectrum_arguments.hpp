// The arguments that say which spectrum is wanted, shared by `spectrum` and `compare spectrum`.
#pragma once

#include "bin/line_arguments.hpp"

namespace cli {

class SpectrumArguments {
public:
    void declare(Command &command);

    [[nodiscard]] trifid::SpectrumOptions options() const;
    [[nodiscard]] std::vector<trifid::Conditions> conditions() const;
    /// Every file that will be read.
    [[nodiscard]] std::vector<std::string> inputs() const;

    /// Has the library judge the numbers and the device, before a long list is read.
    void rehearse(const trifid::Device &device) const;
    [[nodiscard]] trifid::Lines load() const;

private:
    LineArguments lines_;
    std::vector<std::string> range_, temperatures_, pressures_, fractions_, partitions_;
    std::string step_, tolerance_, method_ = "auto", sampling_ = "point";
};

} // namespace cli
