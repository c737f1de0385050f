/* What every built-in kernel starts from: the dialect, its maths, and the structs shared with the host. */
#ifndef TF_COMMON_H
#define TF_COMMON_H

#include "maths.h"

#include "array/types.h"
#include "spectrum/types.h"

#endif
