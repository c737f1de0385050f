#!/bin/sh
# The conformance suite on OpenCL drivers other than the system's, and every kernel through Clang for real GPUs.
. "$TOP_SOURCE/tests/scripts/common.sh"
filter='*'
[ -z "$QUICK" ] || filter='*Runtime*'
[ -n "$QUICK" ] || EVERY_TARGET=yes "$TOP_SOURCE/tests/scripts/opencl-compilers.sh"
bin/trifid example co -o "$scratch/co.par"
bin/trifid example field --size 128 -o "$scratch/field.fits"

for package in ${DRIVERS:-pocl-cpu=7 intel-opencl-rt}; do
    folder=$build/drivers/${package%=*}
    "$TOP_SOURCE/build-aux/install-conda-packages.sh" "$folder" "$package"
    (
        export OCL_ICD_VENDORS="$folder/etc/OpenCL/vendors" POCL_CACHE_DIR="$build/cache/${package%=*}"
        [ ! -d "$folder/lib/intel-ocl-cpu" ] || export LD_LIBRARY_PATH="$folder/lib/intel-ocl-cpu:$folder/lib"
        bin/trifid devices | grep opencl
        # With the defaults, they are right, and print nothing but that one FFT stands in for another.
        bin/trifid compare --devices cpu,opencl spectrum "$scratch/co.par" --range 2000 2300 -T 1500 -x 0.01 2>"$scratch/err"
        bin/trifid compare --devices cpu,opencl convolve "$scratch/field.fits" --kernel moffat:9 --method fft 2>>"$scratch/err"
        if grep -v 'another FFT stands in' "$scratch/err"; then fail "$package printed that"; fi
        TRIFID_TEST_DEVICES=opencl tests/conformance_tests --gtest_brief=1 --gtest_filter="$filter"
    )
done
