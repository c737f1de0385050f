/* What the kernel that the library writes for a one-line formula starts from. */
#ifndef TF_ARRAY_FORMULA_H
#define TF_ARRAY_FORMULA_H

#include "user.h"

#include "array/walk.h"

#endif
