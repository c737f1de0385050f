// The files that a request reads, which none of its outputs may replace.
#include "request/inputs.hpp"

#include "fetch/fetch.hpp"
#include "lines/sources.hpp"
#include "request/continuum_settings.hpp"
#include "request/instrument.hpp"
#include "request/kernel_settings.hpp"

namespace trifid {

std::vector<std::string> files_named(const Settings &settings)
{
    std::vector<std::string> files;
    for (const std::string_view name : {"data", "points", "bins", "slit", "layers", "populations", "partition", "image",
                                        "kernel", "mask", "to", "source", "target", "atmosphere"})
        for (const Settings::Value &value : settings.peek(name)) {
            if (value.layer) std::ranges::copy(files_named(*value.layer), std::back_inserter(files));
            if (value.numbers || value.layer || (name == "slit" && is_slit_shape(value.words)) ||
                (name == "kernel" && is_profile(value.words)))
                continue;
            files.push_back(absolute_path(name == "slit" ? slit_file(value.words).first
                                          : name == "populations" || name == "partition"
                                              ? keyed_file(value.words).second
                                              : value.words));
        }
    return files;
}

std::vector<std::string> files_read(const Settings &settings)
{
    std::vector<std::string> files = files_named(settings), paths;
    for (const Settings::Value &value : settings.peek("lines")) {
        Table table;
        if (value.lines) value.lines->describe(table);
        if (!value.lines && names_in(value.words).empty()) paths.push_back(value.words);
        files.insert(files.end(), table.inputs.begin(), table.inputs.end());
    }
    files.insert(files.end(), paths.begin(), paths.end());
    for (const Settings::Value &value : settings.peek("continuum"))
        for (const std::string &word : split_at(value.words, ','))
            std::ranges::copy(continuum_files(word), std::back_inserter(files));
    Warnings repeated;
    if (!paths.empty()) std::ranges::copy(with_companions(files_of_lines(paths, repeated)), std::back_inserter(files));
    return files;
}

} // namespace trifid
