// The trifid program: lists its commands, and turns their failures into messages and exit statuses.
#include <csignal>
#include <iostream>

#include "bin/command.hpp"
#include "bin/terminal.hpp"

int main(int argc, char **argv)
{
    std::signal(SIGXFSZ, SIG_IGN); // a file size limit is then an error like a full disk, and is cleaned up after
    try {
        const int status = cli::run_program(argc, argv, [](cli::Command &root) {
            cli::add_spectrum(root);
            cli::add_fit(root);
            cli::add_grid(root);
            cli::add_fetch(root);
            cli::add_lines(root);
            cli::add_pack(root);
            cli::add_convolve(root);
            cli::add_match(root);
            cli::add_reductions(root);
            cli::add_batch(root);
            cli::add_compare(root);
            cli::add_devices(root);
            cli::add_bench(root);
            cli::add_example(root);
        });
        if (std::cout.flush()) return status;
        std::cerr << "trifid: the output could not be written; check that its disk has space\n";
    } catch (const std::exception &error) {
        return cli::print_failure(error);
    }
    return 1;
}
