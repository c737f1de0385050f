// trifid compare --stages: names the first kernel or FFT whose output differs between two devices.
#include "bin/stages.hpp"

#include <algorithm>
#include <iostream>

#include "bin/command.hpp"
#include "bin/terminal.hpp"

namespace cli {
namespace {

std::string describe(const trifid_step &step, const std::string &reference, const std::string &other)
{
    const std::string member = step.member_count > 1 ? ", number " + std::to_string(step.member + 1) + " of its " +
                                                           std::to_string(step.member_count)
                                                     : "";
    return "stage " + std::to_string(step.number) + ", " + step.kernel + ": " + step.argument + "[" +
           std::to_string(step.index) + "] (extent " + std::to_string(step.extent) + ")" + member + ", is " +
           significant(step.value, 9) + " on " + other + " and " + significant(step.reference, 9) + " on " + reference +
           ", a difference of " + significant(step.difference, 2);
}

/// Returns whether they all agree.
bool conclude(const std::vector<trifid_step> &steps, const std::string &reference, const std::string &other)
{
    const auto first = std::ranges::find(steps, 0, &trifid_step::agrees);
    if (first != steps.end()) {
        std::cout << other << " first differs at " << describe(*first, reference, other) << '\n';
        return false;
    }
    std::cout << other << " agrees with " << reference << " at all " << (steps.empty() ? 0 : steps.back().number)
              << " stages";
    const auto worst = std::ranges::max_element(steps, {}, &trifid_step::difference);
    if (worst != steps.end() && worst->difference > 0)
        std::cout << "; the worst is " << describe(*worst, reference, other);
    std::cout << '\n';
    return true;
}

} // namespace

int compare_stages(std::vector<std::string> devices, const std::string &folder,
                   const std::function<std::vector<std::string>(const trifid::Device &)> &work)
{
    if (devices.empty()) {
        const trifid::DeviceList list;
        for (const trifid_device_info &device : list.devices())
            if (std::string(device.backend) != "check") devices.emplace_back(device.id);
    }
    if (devices.size() < 2)
        throw Misuse("stages are compared between two devices; name them, as in --devices cpu,check");
    if (devices.size() > 2 && !folder.empty())
        throw Misuse("--dump saves the stages of two devices; name them with --devices");
    int status = 0;
    for (std::size_t at = 1; at < devices.size(); at++) {
        trifid::PairOptions options;
        options.folder = folder.c_str();
        const trifid::Device pair(devices[0], devices[at], options);
        const std::string both = pair.info()->id, reference = both.substr(0, both.find('+')),
                          other = both.substr(reference.size() + 1);
        print_warnings(work(pair));
        if (!conclude(pair.steps(), reference, other)) status = 1;
    }
    return status;
}

} // namespace cli
