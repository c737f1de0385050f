#!/bin/sh
# The conformance suite and the program, on the real CUDA host code with an emulated runtime.
. "$TOP_SOURCE/tests/scripts/common.sh"
unset TRIFID_CUFFT TRIFID_NVRTC

# These only try the kernels' arithmetic on more cases, which is slow here. OpenCL runs them in the same shape.
long='*UnlikeLinesAndWideRanges*:*Contract.RandomConditions*:*EveryPublicImage*:*AtATightTolerance*'
[ -z "${TRIFID_TEST_SEEDS:-}" ] || long=''
TRIFID_TEST_DEVICES=cuda tests/emulated_tests --gtest_filter="-$long"
TRIFID_TEST_DEVICES=cuda TRIFID_EMULATOR_MULTIPROCESSORS=4 tests/emulated_tests --gtest_filter='*EveryKernel*'
# An FFT that rounds badly, and is not wrong, is trusted the less.
TRIFID_TEST_DEVICES=cuda TRIFID_EMULATOR_FAULT=rough tests/emulated_tests --gtest_filter='*ConvolveContract*'

tests/emulated_trifid example co -o "$scratch/co.par"
set -- spectrum "$scratch/co.par" --range 2100 2120 -T 1500 -x 0.01
tests/emulated_trifid compare --devices cpu,cuda "$@" --method matrix
expect_same_stages() {
    tests/emulated_trifid compare --devices cpu,cuda --stages "$@" | grep 'cuda:0 agrees with cpu at all' ||
        fail "the stages of a sound device differ, with $*"
}
expect_same_stages "$@" --method matrix
expect_same_stages "$@" -L 1 --quantity radiance --slit gaussian:0.5 --gradient T
expect_same_stages "$@" --quantity transit-depth --planet-radius 1Rjup --gravity 10m/s2 --star-radius 1Rsun \
    --fallback air --level-count 6 --step 0.1

# A slit with long wings is applied by the device's FFT.
set -- "$@" -L 1 --quantity transmittance --slit sinc:0.2
expect_same_stages "$@"
status=0
TRIFID_EMULATOR_FAULT=late tests/emulated_trifid compare --devices cpu,cuda "$@" --method matrix >"$scratch/out" || status=$?
[ $status = 1 ] || fail "compare exited with $status on a faulty device"
grep '^cuda:0 .* 0\.0[23][0-9]* at 21[0-9.]* cm-1' "$scratch/out" || fail "compare did not place the difference"

status=0
TRIFID_EMULATOR_FAULT=late tests/emulated_trifid compare --devices cpu,cuda --stages "$@" --method matrix >"$scratch/out" || status=$?
[ $status = 1 ] || fail "compare --stages exited with $status on a faulty device"
grep '^cuda:0 first differs at stage [0-9]*, forward_fft: data\[[0-9]*\] .* on cuda:0 and .* on cpu' "$scratch/out" ||
    fail "compare --stages did not name the FFT"

# Trifid's own FFT stands in for a cuFFT that is absent, cannot plan or is wrong.
expect_stand_in() {
    for fault in TRIFID_CUFFT="$scratch/absent.so" TRIFID_EMULATOR_FAULT=plan TRIFID_EMULATOR_FAULT=wrong; do
        env "$fault" tests/emulated_trifid compare --devices cpu,cuda "$@" 2>"$scratch/out"
        grep 'another FFT stands in for cuFFT' "$scratch/out" || fail "there was no warning with $fault"
    done
}
expect_stand_in "$@" --method matrix
TRIFID_EMULATOR_FAULT=wrong tests/emulated_trifid "$@" --method matrix --device cuda --timing -o "$scratch/k.txt" 2>&1 |
    grep 'FFTs by Trifid' || fail "the report does not name the FFT that stood in"

tests/emulated_trifid example field --size 96 -o "$scratch/field.fits"
set -- convolve "$scratch/field.fits" --kernel moffat:9
expect_stand_in "$@" --method fft
tests/emulated_trifid compare --devices cpu,cuda "$@" --method fft
status=0
TRIFID_EMULATOR_FAULT=late tests/emulated_trifid compare --devices cpu,cuda "$@" --method fft >"$scratch/out" || status=$?
[ $status = 1 ] || fail "compare exited with $status on a faulty device"
grep '^cuda:0 .* at pixel [0-9]*,[0-9]* ' "$scratch/out" || fail "compare did not place the difference"
