/* Trifid: compute kernels for astronomy and spectroscopy, on CPUs and GPUs. This header is the whole C API. */
#ifndef TRIFID_TRIFID_H
#define TRIFID_TRIFID_H

#include <trifid/array.h>
#include <trifid/convolve.h>
#include <trifid/core.h>
#include <trifid/cosmology.h>
#include <trifid/device.h>
#include <trifid/grid.h>
#include <trifid/kernel.h>
#include <trifid/lines.h>
#include <trifid/model.h>
#include <trifid/operations.h>
#include <trifid/reduction.h>
#include <trifid/request.h>
#include <trifid/speclines.h>
#include <trifid/spectrum.h>
#include <trifid/table.h>

#endif
