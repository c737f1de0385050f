// trifid pack: writes line lists as one .tfl file.
#include <filesystem>
#include <iostream>

#include "bin/line_arguments.hpp"
#include "bin/terminal.hpp"

namespace cli {
namespace {

struct PackCall {
    LineArguments lines;
    std::string output;
    bool with_quanta = false;
};

int run(const PackCall &arguments)
{
    if (!arguments.output.ends_with(".tfl"))
        throw Misuse("a packed list is a file that is read in place; end its name, " + arguments.output + ", in .tfl");
    check_unclaimed(arguments.output, arguments.lines.inputs());
    const std::size_t count = arguments.lines.pack(arguments.output, arguments.with_quanta).size();
    std::error_code unknown;
    const std::uintmax_t bytes = std::filesystem::file_size(arguments.output, unknown);
    std::cout << count << (count == 1 ? " line" : " lines");
    if (!unknown) std::cout << " in " << bytes << " bytes";
    std::cout << '\n';
    return 0;
}

} // namespace

void add_pack(Command &parent)
{
    const auto arguments = std::make_shared<PackCall>();
    Command command = parent.subcommand("pack", "Pack line lists into one file that opens at once",
                                        "  trifid pack 02_HITEMP2024.par.bz2 -o co2.tfl\n"
                                        "  trifid pack CO/12C-16O/Li2015 --broadener H2,He --quanta -o co.tfl");
    arguments->lines.declare(command, true);
    command.option({"-o,--output", "FILE", "A .tfl file", true}, arguments->output);
    command.flag("--quanta", arguments->with_quanta, "Also keep each line's quantum numbers");
    command.on_run([arguments] { return run(*arguments); });
}

} // namespace cli
