#!/bin/sh
# The conformance suite passes with each narrower instruction set, and no kernel object can leak wider code.
. "$TOP_SOURCE/tests/scripts/common.sh"

objects=$(find backends/cpu -name '*-kernels.o' -not -name '*checked*')
[ -n "$objects" ] || fail "no kernel objects were found"
for object in $objects; do
    nm --defined-only --extern-only "$object" >"$scratch/symbols"
    if [ "$(grep -vc __odr_asan "$scratch/symbols")" != 1 ] || objdump -h "$object" | grep -q init_array; then
        fail "$object should define only its table, and run nothing at start-up: $(cat "$scratch/symbols")"
    fi
done

widest=$(bin/trifid devices | sed -n 's/^cpu .*; \([a-z0-9]*\), .*/\1/p')
case $widest in
avx512) narrower="baseline avx2" ;;
avx2) narrower=baseline ;;
baseline | neon) narrower= ;;
*) fail "unknown instruction set '$widest'" ;;
esac
for set in $narrower; do
    grep -qi "define TRIFID_WITH_$set" config.h || skip "built without $set"
    TRIFID_CPU_ISA=$set TRIFID_TEST_DEVICES=cpu tests/conformance_tests --gtest_filter='*Contract*:*LongLists*:*Models.*:*Gradients.*:*Faults*:*Runtime*:*Arrays.*:*Reductions.*:*WholeRange*:*Frames.*'
done
