// Gathers the options that the library interprets, as they were typed.
#include "bin/arguments.hpp"

#include <omp.h>

#include <algorithm>
#include <filesystem>
#include <set>

namespace cli {

Arguments::Given &Arguments::add(const std::string &names)
{
    const std::size_t dashes = names.rfind("--");
    return given_.emplace_back(Given{dashes == std::string::npos ? lower_case(names) : names.substr(dashes + 2)});
}

void Arguments::option(Command &command, const Option &option)
{
    command.option(option, add(option.names).value);
}

void Arguments::repeated(Command &command, const Option &option)
{
    command.repeated(option, add(option.names).values);
}

void Arguments::words(Command &command, const Option &option, int count)
{
    command.words(option, add(option.names).values, count);
}

void Arguments::flag(Command &command, const char *names, const char *help)
{
    command.flag(names, add(names).flag, help);
}

void Arguments::set(const std::string &name, const std::string &value)
{
    given_.remove_if([&](const Given &given) { return given.name == name; });
    given_.push_back({name, {}, value});
}

std::vector<std::string> Arguments::values(const std::string &name) const
{
    const auto given = std::ranges::find(given_, name, &Given::name);
    if (given == given_.end()) return {};
    return given->flag || !given->value.empty() ? std::vector{given->value} : given->values;
}

std::string Arguments::value(const std::string &name) const
{
    const std::vector<std::string> all = values(name);
    return all.empty() ? "" : all[0];
}

trifid::Request Arguments::request(trifid_progress_fn progress, void *progress_user) const
{
    trifid::RequestOptions options;
    options.spelling = TRIFID_SPELLING_OPTIONS;
    options.progress = progress;
    options.progress_user = progress_user;
    trifid::Request request(options);
    for (const Given &given : given_)
        for (const std::string &value : values(given.name))
            request.set(given.name, given.name == "image" && value == "-" ? "/dev/stdin" : value);
    return request;
}

void limit_threads(const std::string &threads)
{
    if (threads.empty() || threads == "0") return; // to astconvolve, 0 means all
    omp_set_num_threads(std::min(whole_number(threads, "--numthreads", 1), omp_get_num_procs()));
}

void check_distinct(const std::vector<std::string> &outputs)
{
    std::set<std::filesystem::path> seen;
    for (const std::string &path : outputs)
        if (!path.empty() && !seen.insert(std::filesystem::weakly_canonical(std::filesystem::absolute(path))).second)
            throw Misuse(path + " is already an input or an output of this run; choose another name");
}

void PlotOptions::declare(Command &command, const char *help)
{
    command.option({"--plot", "FILE", help}, path);
    command.flag("--log", is_log, "Give the plot's values a logarithmic scale");
}

void check_spectrum_outputs(const Arguments &arguments, const std::string &output, const char *format,
                            const PlotOptions &options)
{
    const std::string &plot = options.path;
    if (options.is_log && plot.empty()) throw Misuse("--log is the scale of a plot; add --plot FILE.svg");
    if (!plot.empty() && !lower_case(plot).ends_with(".svg"))
        throw Misuse("--plot writes SVG; end " + plot + " in .svg");
    if (!output.empty()) trifid::call(trifid_spectrum_check_output, output.c_str(), format);
    check_distinct({output, plot});
    for (const std::string &path : {output, plot})
        if (!path.empty()) arguments.request().check_output(path);
}

} // namespace cli
