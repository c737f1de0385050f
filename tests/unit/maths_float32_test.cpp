// The tests of the dialect's maths, in float32.
#define TF_DOUBLE 0
#include "tests/unit/maths_tests.hpp"
