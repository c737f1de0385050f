// What the handles of <trifid/array.h> hold, and how a caller's view is read.
#pragma once

#include "array/array.hpp"
#include "io/fits_image.hpp"

namespace trifid::api {

Shape read_shape(int rank, const std::int64_t *shape, const char *name);
trifid_type read_type(const trifid_type &type);
std::shared_ptr<Device> device_or_host(const trifid_device *device);

/// Checks everything but its data.
View read_layout(const trifid_view *view, const char *name);
View read_view(const trifid_view *view, const char *name);

} // namespace trifid::api

struct trifid_array {
    explicit trifid_array(trifid::Array made);
    trifid::Array array;
    trifid_view view;
};

struct trifid_fits {
    trifid_fits(const std::string &path, const std::string &hdu);
    trifid::FitsImage image;
    trifid_view view;
};
