#!/bin/sh
# Runs the test programs that tests/sanitizers/Module.am has built, two at a time.
#   run.sh address|thread
. "$TOP_SOURCE/tests/scripts/common.sh"
built=$build/sanitized/$1
export TRIFID_CPU_ISA=baseline TRIFID_PROGRAM="$built/trifid"
# The exit status must not be one of the program's own. Short stacks keep leaks.txt from hiding what is only called by
# its libraries.
export ASAN_OPTIONS=exitcode=99:allocator_may_return_null=1:malloc_context_size=4 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1
export LSAN_OPTIONS="exitcode=99:suppressions=$TOP_SOURCE/tests/sanitizers/leaks.txt:print_suppressions=0"
export TSAN_OPTIONS=halt_on_error=1:ignore_noninstrumented_modules=1
export TRIFID_TEST_SEEDS="${TRIFID_TEST_SEEDS:-8}"

# LOG DEVICES PROGRAM FILTER
run() {
    log=$built/$1.log
    if TRIFID_TEST_DEVICES=$2 "$3" --gtest_filter="$4" >"$log" 2>&1 && grep -q '^\[ *OK' "$log"; then
        echo "$1: $(tail -n 1 "$log")"
    else
        tail -n 80 "$log" && touch "$scratch/failed"
    fi
}

if [ "$1" = thread ]; then
    OMP_TOOL_LIBRARIES=$("$CLANG" -print-file-name=libarcher.so) # tells the sanitizer of OpenMP's barriers
    export OMP_TOOL_LIBRARIES
    run hardening cpu "$built/hardening_tests" '*Threads*' &
    run conformance cpu "$built/conformance_tests" 'On/*Thread*:On/*EveryKernel*:On/*Stream*'
    run unit cpu "$built/unit_tests" 'Team*:*Archives*:*Thread*'
else
    gpus=$(bin/trifid devices --json | grep -q '"opencl:0"' && echo opencl:0 || echo cpu)
    if grep -q 'define TRIFID_WITH_CUDA' config.h; then gpus=$gpus,cuda; fi
    # Left out: a limit on memory that the sanitizer itself would pass, and long repeats of what other tests do here.
    {
        run cli cpu tests/cli_tests '-*InLittleMemory:*BenchTimes*'
        run unit cpu "$built/unit_tests" '-*UncertaintiesMatchTheScatter:*EveryRealListKeeps*'
    } &
    run conformance cpu "$built/conformance_tests" 'On/*-*ConvolveData.*:*CrowdedPages*:*AThousandRounds*'
    run hardening cpu "$built/hardening_tests" '*'
    export ASAN_OPTIONS=$ASAN_OPTIONS:new_delete_type_mismatch=0 # clFFT deletes its plans through a base class
    run backends "$gpus" "$built/conformance_tests" 'On/*EveryKernel*:On/Runtime*'
fi
wait
[ ! -e "$scratch/failed" ]
