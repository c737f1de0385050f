// The tests of the dialect's maths, in float32.
#undef TF_DOUBLE
#define TF_DOUBLE 0
#include "tests/unit/maths_tests.hpp"
