#!/bin/sh
# The conformance suite and the program, on the real CUDA host code with an emulated runtime.
. "$TOP_SOURCE/tests/scripts/common.sh"
unset TRIFID_CUFFT TRIFID_NVRTC

TRIFID_TEST_DEVICES=cuda tests/emulated_tests

tests/emulated_trifid example co -o "$scratch/co.par"
set -- spectrum "$scratch/co.par" --range 2100 2120 -T 1500 -x 0.01
tests/emulated_trifid compare --devices cpu,cuda "$@" --method matrix

status=0
TRIFID_EMULATOR_FAULT=1 tests/emulated_trifid compare --devices cpu,cuda "$@" --method matrix >"$scratch/out" || status=$?
[ $status = 1 ] || fail "compare exited with $status on a faulty device"
grep '^cuda:0 .* 0\.02 at 21[0-9.]* cm-1' "$scratch/out" || fail "compare did not place the difference"

tests/emulated_trifid compare --devices cpu,cuda --stages "$@" --method matrix | grep 'cuda:0 agrees with cpu at all' ||
    fail "the stages of a sound device differ"
status=0
TRIFID_EMULATOR_FAULT=1 tests/emulated_trifid compare --devices cpu,cuda --stages "$@" --method matrix >"$scratch/out" || status=$?
[ $status = 1 ] || fail "compare --stages exited with $status on a faulty device"
grep '^cuda:0 first differs at stage [0-9]*, forward_fft: data\[[0-9]*\] .* on cuda:0 and .* on cpu' "$scratch/out" ||
    fail "compare --stages did not name the FFT"

# With no cuFFT the tree method stands in, unless the matrix method was asked for.
export TRIFID_CUFFT="$scratch/absent.so"
tests/emulated_trifid "$@" -p 30 --step 0.001 --device cuda 2>&1 -o "$scratch/k.txt" | grep 'tree method stands in.*cuFFT could not be opened' ||
    fail "there was no warning of the missing cuFFT"
if tests/emulated_trifid "$@" --device cuda --method matrix; then fail "the matrix method ran without cuFFT"; fi

# A convolution falls back on direct sums likewise.
tests/emulated_trifid example field --size 96 -o "$scratch/field.fits"
set -- convolve "$scratch/field.fits" --kernel moffat:9
tests/emulated_trifid compare --devices cpu,cuda "$@" | grep '^cuda:0  *direct' || fail "direct sums did not stand in"
if tests/emulated_trifid compare --devices cpu,cuda "$@" --method fft; then fail "an FFT ran without cuFFT"; fi

unset TRIFID_CUFFT
tests/emulated_trifid compare --devices cpu,cuda "$@" --method fft
status=0
TRIFID_EMULATOR_FAULT=1 tests/emulated_trifid compare --devices cpu,cuda "$@" --method fft >"$scratch/out" || status=$?
[ $status = 1 ] || fail "compare exited with $status on a faulty device"
grep '^cuda:0 .* at pixel [0-9]*,[0-9]* ' "$scratch/out" || fail "compare did not place the difference"
