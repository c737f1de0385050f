// Declares a command's options. Only command.cpp includes CLI11, which is slow to compile.
#pragma once

#include <strings.h>

#include <functional>
#include <stdexcept>
#include <string>
#include <vector>

namespace CLI {
class App;
}

namespace cli {

/// The command line makes no sense; the program exits with 2.
class Misuse : public std::runtime_error {
public:
    using std::runtime_error::runtime_error;
};

/// The value that `word` names, in any letter case.
template <class Value>
Value choose(const std::string &word, const char *option, std::initializer_list<std::pair<const char *, Value>> choices)
{
    std::string names;
    for (const auto &[name, value] : choices) {
        if (strcasecmp(word.c_str(), name) == 0) return value;
        names += std::string(" ") + name;
    }
    throw Misuse(std::string(option) + " cannot be '" + word + "'; use one of:" + names);
}

/// The parts between separators; at least one.
std::vector<std::string> split(const std::string &word, char separator);
std::string lower_case(std::string word);

/// For the program's own options. Throws unless it is from `least` on.
int whole_number(const std::string &word, const char *option, int least);

struct Option {
    const char *names;      ///< "-o,--output", or one bare word for a positional argument
    const char *value_name; ///< as --help shows it
    const char *help;
    bool required = false;
};

constexpr Option device_option = {
    "--device", "NAME",
    "auto, cpu, gpu, cuda[:N], opencl[:N], check[:nan], part of a name, a list, or all [TRIFID_DEVICE]"};

using Action = std::function<int()>; ///< returns the exit status

/// The variables given to it must live until its action has run.
class Command {
public:
    Command(CLI::App &app, Action &chosen) : app_(&app), chosen_(&chosen) {}

    Command subcommand(const char *name, const char *description, const char *examples);
    /// Leaves only --help for help, so that -h can mean something else.
    void free_h();
    void flag(const char *names, bool &value, const char *help);
    void option(const Option &option, std::string &value);
    /// A comma-separated list; the option may also be repeated.
    void list(const Option &option, std::vector<std::string> &values);
    /// One value each time the option is given.
    void repeated(const Option &option, std::vector<std::string> &values);
    /// Exactly `count` words or, with zero, any number.
    void words(const Option &option, std::vector<std::string> &values, int count);
    void on_run(Action action);

private:
    CLI::App *app_;
    Action *chosen_;
};

/// Lets `declare` add the subcommands, parses the arguments, and runs the one they name.
int run_program(int argc, char **argv, const std::function<void(Command &)> &declare);

void add_batch(Command &parent);
void add_bench(Command &parent);
void add_compare(Command &parent);
void add_convolve(Command &parent);
void add_fetch(Command &parent);
void add_match(Command &parent);
void add_devices(Command &parent);
void add_example(Command &parent);
void add_fit(Command &parent);
void add_grid(Command &parent);
void add_lines(Command &parent);
void add_pack(Command &parent);
void add_reductions(Command &parent);
void add_spectrum(Command &parent);

} // namespace cli
