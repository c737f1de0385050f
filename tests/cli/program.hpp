// A fixture that runs the trifid program, as TRIFID_PROGRAM names it, in a scratch folder.
#pragma once

#include "tests/support/testing.hpp"

namespace cli_test {

struct Outcome {
    int status;
    std::string out, err;
};

class Program : public testing::Test {
protected:
    /// `arguments` are shell words. `prefix` stands before the program: variables, or commands ending in a semicolon.
    [[nodiscard]] Outcome trifid(const std::string &arguments, const std::string &prefix = "") const;

    /// That the run exits with `status`, says every phrase, and changes no file.
    [[nodiscard]] testing::AssertionResult refuses(const std::string &arguments, int status,
                                                   std::initializer_list<std::string> phrases,
                                                   const std::string &prefix = "") const;

    support::Scratch scratch;
};

} // namespace cli_test
