// The tests of the dialect's maths, in float64.
#undef TF_DOUBLE
#define TF_DOUBLE 1
#include "tests/unit/maths_tests.hpp"
