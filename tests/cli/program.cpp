// A fixture that runs the trifid program, as TRIFID_PROGRAM names it, in a scratch folder.
#include "tests/cli/program.hpp"

#include <sys/wait.h>

#include <map>

namespace cli_test {

Outcome Program::trifid(const std::string &arguments, const std::string &prefix) const
{
    const support::Scratch streams;
    const std::string command = "cd '" + scratch.path() + "' && unset TRIFID_DEVICE && { " + prefix +
                                " \"$TRIFID_PROGRAM\" " + arguments + "; } >'" + streams.path("out") + "' 2>'" +
                                streams.path("err") + "'";
    const int status = std::system(command.c_str());
    return {WIFEXITED(status) ? WEXITSTATUS(status) : -1, support::read_file(streams.path("out")),
            support::read_file(streams.path("err"))};
}

testing::AssertionResult Program::refuses(const std::string &arguments, int status,
                                          std::initializer_list<std::string> phrases, const std::string &prefix) const
{
    const auto files = [&] {
        std::map<std::string, std::string> contents;
        for (const std::string &name : scratch.names()) contents[name] = support::read_file(scratch.path(name));
        return contents;
    };
    const auto before = files();
    const Outcome run = trifid(arguments, prefix);
    if (run.status != status) return testing::AssertionFailure() << "exit status " << run.status << ": " << run.err;
    if (files() != before || !run.out.empty()) return testing::AssertionFailure() << "it left output";
    return support::mentions(run.err, phrases);
}

} // namespace cli_test
