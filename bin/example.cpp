// trifid example: writes input to try Trifid on.
#include <iostream>
#include <trifid/trifid.hpp>

#include "bin/command.hpp"
#include "bin/terminal.hpp"

namespace cli {

void add_example(Command &parent)
{
    const char *examples = "  trifid example co -o co.par";
    const auto output = std::make_shared<std::string>("-");
    Command example = parent.subcommand("example", "Write input to try Trifid on", examples);
    Command co = example.subcommand("co", "A carbon monoxide line list near 4.7 um, modelled from molecular constants",
                                    examples);
    co.option({"-o,--output", "FILE", "Where to write it [standard output]"}, *output);
    co.on_run([output] {
        const DeferredSignals deferred;
        trifid::call(trifid_example_co, *output == "-" ? nullptr : output->c_str(), write_to_stdout, nullptr);
        std::cerr << "trifid: these lines are modelled, not measured; for real work, get a list from hitran.org\n";
        return 0;
    });
}

} // namespace cli
