// Measures spans of an array on its device, so that checking a result does not mean fetching it.
#pragma once

#include "runtime/device_array.hpp"
#include "runtime/timing.hpp"

namespace trifid {

template <class Types> class ExtentFinder {
public:
    using Extent = typename Types::value_extent;

    explicit ExtentFinder(Device &device) : device_(device), spans_(device), extents_(device) {}

    std::vector<Extent> measure(const DeviceArray<typename Types::real> &values,
                                std::span<const typename Types::index_span> spans, Stopwatch &watch)
    {
        constexpr int items = 64;
        watch.upload();
        spans_.upload(spans);
        watch.stage("check");
        extents_.reserve(std::ssize(spans));
        device_.launch<typename Types::real>(Kernel::span_extent, {std::ssize(spans)}, items, values, spans_, extents_);
        watch.download();
        std::vector<Extent> extents(spans.size());
        extents_.download(extents);
        return extents;
    }

private:
    Device &device_;
    DeviceArray<typename Types::index_span> spans_;
    DeviceArray<Extent> extents_;
};

} // namespace trifid
