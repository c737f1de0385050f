#!/bin/sh
# Every kernel runs clean on the check device. oclgrind.sh shows that the EveryKernel tests leave none out.
. "$TOP_SOURCE/tests/scripts/common.sh"

TRIFID_TEST_DEVICES=check tests/conformance_tests --gtest_filter='*EveryKernel*:*Runtime*:*Arrays.*:*Reductions.*:*UserKernels.*'
