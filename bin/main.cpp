// The trifid program: lists its commands, and turns their failures into messages and exit statuses.
#include <csignal>
#include <iostream>
#include <trifid/trifid.hpp>

#include "bin/command.hpp"

int main(int argc, char **argv)
{
    constexpr int failure = 1, misuse = 2;
    std::signal(SIGXFSZ, SIG_IGN); // a file size limit is then an error like a full disk, and is cleaned up after
    try {
        const int status = cli::run_program(argc, argv, [](cli::Command &root) {
            cli::add_spectrum(root);
            cli::add_fit(root);
            cli::add_lines(root);
            cli::add_pack(root);
            cli::add_convolve(root);
            cli::add_compare(root);
            cli::add_devices(root);
            cli::add_bench(root);
            cli::add_example(root);
        });
        if (std::cout.flush()) return status;
        std::cerr << "trifid: the output could not be written; check that its disk has space\n";
    } catch (const cli::Misuse &error) {
        std::cerr << "trifid: " << error.what() << '\n';
        return misuse;
    } catch (const trifid::Error &error) {
        std::cerr << "trifid: " << error.what() << '\n';
        for (const std::string &cause : error.causes()) std::cerr << "  because " << cause << '\n';
        if (error.code() == TRIFID_ERROR_ARGUMENT) return misuse;
    } catch (const std::exception &error) {
        std::cerr << "trifid: " << error.what() << '\n';
    }
    return failure;
}
