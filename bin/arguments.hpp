// Gathers the options that the library interprets, as they were typed.
#pragma once

#include <list>
#include <trifid/request.hpp>

#include "bin/command.hpp"
#include "bin/terminal.hpp"

namespace cli {

class Arguments {
public:
    // As a Command's. An option's last name is its setting's.
    void option(Command &command, const Option &option);
    void repeated(Command &command, const Option &option);
    void words(Command &command, const Option &option, int count);
    void flag(Command &command, const char *names, const char *help);

    /// Replaces what was typed.
    void set(const std::string &name, const std::string &value);
    [[nodiscard]] std::vector<std::string> values(const std::string &name) const;
    /// Empty if it was not given.
    [[nodiscard]] std::string value(const std::string &name) const;

    [[nodiscard]] trifid::Request request(trifid_progress_fn progress, void *progress_user) const;
    [[nodiscard]] trifid::Request request() const { return request(nullptr, nullptr); }

    /// Calls `use` with the request, under a progress bar.
    template <class Use> auto run(Use use, trifid_progress_fn progress = ProgressBar::callback()) const
    {
        ProgressBar bar;
        return use(request(progress, &bar));
    }

private:
    struct Given {
        std::string name;
        std::vector<std::string> values = {};
        std::string value = {};
        bool flag = false;
    };

    Given &add(const std::string &names);

    std::list<Given> given_;
};

// The groups of options that commands share.
void declare_lines(Arguments &arguments, Command &command, bool packs = false);
void declare_profiles(Arguments &arguments, Command &command);
void declare_partitions(Arguments &arguments, Command &command);
/// With the lines. A fit's data bring the points.
void declare_spectrum(Arguments &arguments, Command &command, bool for_fit = false);
/// All but the image.
void declare_convolution(Arguments &arguments, Command &command, std::string &threads);

/// For --numthreads.
void limit_threads(const std::string &threads);

/// --plot, and --log for its scale.
struct PlotOptions {
    void declare(Command &command, const char *help);
    [[nodiscard]] const char *format() const { return is_log ? "svg-log" : "svg"; }

    std::string path;
    bool is_log = false;
};

/// Throws if two of these paths lead to one file. Any may be empty.
void check_distinct(const std::vector<std::string> &outputs);
/// Throws unless a spectrum can be saved there, and plotted, without replacing an input. Either path may be empty.
void check_spectrum_outputs(const Arguments &arguments, const std::string &output, const char *format,
                            const PlotOptions &options);

} // namespace cli
