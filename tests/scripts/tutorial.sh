#!/bin/sh
# The tutorial works as written, against an installed copy; and its kernels compile ahead of time.
. "$TOP_SOURCE/tests/scripts/common.sh"
command -v gdb >/dev/null || skip "gdb is not installed"
[ -e lib/.libs/libtrifid.so ] || skip "there is no shared library"
bin/trifid devices | grep -q '^opencl:0' || skip "there is no OpenCL device"
find_python re

install_copy
cd "$scratch"
unset TRIFID_DEVICE
PATH="$build/bin:$PATH" "$python" -B "$TOP_SOURCE/tests/peers/tutorial.py" "$TOP_SOURCE/doc/tutorial.md"
cd tutorial

include=$(pkg-config --cflags trifid)
# shellcheck disable=SC2086
$CXX -std=c++17 -x c++ -Wall -Wextra -Wno-unused-function -Werror $include -DTF_DOUBLE=1 -c julia.tf -o julia.o
# shellcheck disable=SC2086
[ -z "$NVCC" ] || "$NVCC" -x cu $include -c julia.tf -o julia.o
