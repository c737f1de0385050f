// trifid example: writes input to try Trifid on.
#include <iostream>
#include <trifid/request.hpp>

#include "bin/command.hpp"
#include "bin/terminal.hpp"

namespace cli {
namespace {

void add_co(Command &example)
{
    const auto output = std::make_shared<std::string>("-");
    Command co = example.subcommand("co", "A carbon monoxide line list near 4.7 um, modelled from molecular constants",
                                    "  trifid example co -o co.par");
    co.option({"-o,--output", "FILE", "Where to write it [standard output]"}, *output);
    co.on_run([output] {
        const DeferredSignals deferred;
        trifid::call(trifid_example_co, *output == "-" ? nullptr : output->c_str(), write_to_stdout, nullptr);
        std::cerr << "trifid: these lines are modelled, not measured; for real work, get a list from hitran.org\n";
        return 0;
    });
}

void add_field(Command &example)
{
    struct Arguments {
        std::string output = "field.fits", seed = "1";
        std::vector<std::string> size;
    };
    const auto given = std::make_shared<Arguments>();
    Command field = example.subcommand("field", "A modelled star field, with noise and blank pixels, as a FITS image",
                                       "  trifid example field -o field.fits --size 2048,1024");
    field.option({"-o,--output", "FILE", "Where to write it [field.fits]"}, given->output);
    field.list({"--size", "WIDTH[,HEIGHT]", "In pixels [512]"}, given->size);
    field.option({"--seed", "N", "Each number gives another field [1]"}, given->seed);
    field.on_run([given] {
        if (given->size.size() > 2) throw Misuse("--size has too many numbers; give a width, or a width and a height");
        if (given->size.empty()) given->size = {"512"};
        const int seed = whole_number(given->seed, "--seed", 0);
        const auto array = trifid::Array::made_by(trifid_example_field, whole_number(given->size.front(), "--size", 1),
                                                  whole_number(given->size.back(), "--size", 1), seed);
        const DeferredSignals deferred;
        array.save_fits(given->output == "-" ? "/dev/stdout" : given->output,
                        "A modelled star field, not an observation; seed " + std::to_string(seed));
        return 0;
    });
}

/// One of the sets of files that the manual's tasks begin from.
void add_measurement(Command &example, const char *name, const char *summary)
{
    const auto folder = std::make_shared<std::string>("example");
    const std::string usage = std::string("  trifid example ") + name + " -o example";
    Command command = example.subcommand(name, summary, usage.c_str());
    command.option({"-o,--output", "FOLDER", "Where to write the files [example]"}, *folder);
    command.on_run([name, folder] {
        const DeferredSignals deferred;
        print_warnings(trifid::call(trifid_example_save, name, folder->c_str()));
        std::cerr << "trifid: the files in " << *folder << " are modelled, not measured\n";
        return 0;
    });
}

} // namespace

void add_example(Command &parent)
{
    Command example = parent.subcommand("example", "Write input to try Trifid on",
                                        "  trifid example co -o co.par\n  trifid example field -o field.fits");
    add_co(example);
    add_field(example);
    add_measurement(example, "scan", "A laser's scan of CO in a flame: scan.csv and co.par");
    add_measurement(example, "star", "A star's spectrum through the Earth's CO: star.csv and co.par");
    add_measurement(example, "cube", "A radio cube with a beam for each channel: cube.fits");
    add_measurement(example, "psfs",
                    "A field in two seeings: sharp.fits, blurry.fits, sharp-psf.fits and blurry-psf.fits");
    add_measurement(example, "frames", "Five dithered exposures with cosmic rays: frame1.fits to frame5.fits");
}

} // namespace cli
