#!/bin/sh
# Whichever FFT is used, nothing is printed; and a compiler that reorders sums is caught, and its code is not kept.
. "$TOP_SOURCE/tests/scripts/common.sh"
bin/trifid devices | grep '^opencl:0.*Portable' || skip "the first OpenCL device is not PoCL's"
bin/trifid example co -o "$scratch/co.par"
# A slit with long wings is applied by the device's FFT.
set -- spectrum "$scratch/co.par" --range 2100 2120 -T 1500 -x 0.01 -L 1 --quantity transmittance --slit sinc:0.2

for library in VkFFT clFFT Trifid; do
    TRIFID_FFT=$library bin/trifid "$@" --method matrix --device opencl --timing -o "$scratch/k.txt" >"$scratch/out" 2>&1
    head -n 1 "$scratch/out" | grep "FFTs by $library" || fail "$(cat "$scratch/out")"
    TRIFID_FFT=$library bin/trifid compare --devices cpu,opencl "$@" --method matrix
done
TRIFID_FFT=clFFT TRIFID_CLFFT="$scratch/absent.so" bin/trifid compare --devices cpu,opencl "$@" --method matrix 2>&1 |
    grep 'another FFT stands in for clFFT' || fail "there was no warning of the missing clFFT"

set -- spectrum "$scratch/co.par" --range 2100 2120 -T 1500 -x 0.01
export TRIFID_CACHE_DIR="$scratch/cache"
status=0
POCL_EXTRA_BUILD_FLAGS=-cl-fast-relaxed-math bin/trifid compare --devices cpu,opencl "$@" --method direct >"$scratch/out" 2>&1 || status=$?
grep "driver's code gets .* wrong" "$scratch/out" || fail "fast maths went unnoticed, with status $status"
[ ! -e "$scratch/cache" ] || fail "a program that failed its test was cached"
