/* The kernel dialect, for compiling kernels ahead of time as C++17, CUDA or OpenCL C 1.2. Define TF_DOUBLE as 1 to make
 * `real` a double. Only the names in Trifid's doc/kernels.md are public. */
#ifndef TRIFID_DIALECT_H
#define TRIFID_DIALECT_H

#include "dialect/user.h"

#endif
