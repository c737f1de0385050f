// What the workloads of trifid bench share.
#pragma once

#include <functional>
#include <trifid/trifid.hpp>

namespace cli {

class Bench {
public:
    /// It has at least one device. Workloads are cut by `scale`, which is at most 1.
    Bench(std::vector<trifid::Device> on, double by) : devices(std::move(on)), scale(by) {}

    /// The median of a few calls after the first. They are fewer if they are slow.
    static double seconds_of(const std::function<void()> &work);
    /// `error` is over the allowed one.
    void print(const std::string &workload, const std::string &device, double seconds, const std::string &rate,
               double error);
    [[nodiscard]] bool has_failed() const { return has_failed_; }

    const std::vector<trifid::Device> devices;
    const double scale;

private:
    bool has_failed_ = false;
};

void bench_spectra(Bench &bench);
void bench_convolution(Bench &bench);

} // namespace cli
