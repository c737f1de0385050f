#!/bin/sh
# Totals the results that `make check` left in a build folder, and fails unless all is well.
# A GoogleTest case counts as one test, and so does a script. Where CI is set, a skipped test has failed.
#   summary.sh BUILD_FOLDER [OTHER_FAILURES]
set -eu
cd "$1"
passed=0 failed=${2:-0} skipped=0
for result in tests/*.trs tests/scripts/*.trs; do
    if [ ! -e "$result" ]; then
        failed=$((failed + 1))
        continue
    fi
    count() { grep -c "^\[ *$1 *\] .* ms)$" "${result%.trs}.log" || true; }
    cases=$(count OK) failures=$(count FAILED)
    passed=$((passed + cases)) failed=$((failed + failures)) skipped=$((skipped + $(count SKIPPED)))
    case $(sed -n 's/^:test-result: //p' "$result") in
    PASS) [ "$cases" -gt 0 ] || passed=$((passed + 1)) ;;
    SKIP) skipped=$((skipped + 1)) ;;
    *) [ "$failures" -gt 0 ] || failed=$((failed + 1)) ;;
    esac
done
if [ $skipped -gt 0 ]; then grep -hE -B 1 '^(SKIP:|\[  SKIPPED \] .* ms)' tests/*.log tests/scripts/*.log || true; fi
if [ -n "${CI:-}" ]; then failed=$((failed + skipped)) skipped=0; fi
if [ $skipped -gt 0 ]; then echo "$passed passed, $failed failed, $skipped skipped"; else echo "$passed passed, $failed failed"; fi
[ "$failed" = 0 ]
