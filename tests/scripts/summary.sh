#!/bin/sh
# Totals the results that `make check` left in a build folder, names what was skipped, and fails unless all is well.
# A GoogleTest case counts as one test, and so does a script. Where CI is set, a skipped test has failed, unless it
# needs the reference data and their folder is absent.
#   summary.sh BUILD_FOLDER [OTHER_FAILURES]
set -eu
data=${TRIFID_TEST_DATA:-$(cd "$(dirname "$0")/../.." && pwd)/../shared/data}
cd "$1"
passed=0 failed=${2:-0}
for result in tests/*.trs tests/scripts/*.trs; do
    if [ ! -e "$result" ]; then
        failed=$((failed + 1))
        continue
    fi
    count() { grep -c "^\[ *$1 *\] .* ms)$" "${result%.trs}.log" || true; }
    cases=$(count OK) failures=$(count FAILED)
    passed=$((passed + cases)) failed=$((failed + failures))
    case $(sed -n 's/^:test-result: //p' "$result") in
    PASS) [ "$cases" -gt 0 ] || passed=$((passed + 1)) ;;
    SKIP) ;;
    *) [ "$failures" -gt 0 ] || failed=$((failed + 1)) ;;
    esac
done

# A line for each case of GoogleTest's, each script, and each place where pytest lacked the data.
skips=$(for log in tests/*.log tests/scripts/*.log; do
    [ ! -e "$log" ] || awk -v name="${log%.log}" '
        /^\[  SKIPPED \] .* ms\)$/ { sub(/,$/, "", $4); print "skipped " $4 ": " reason }
        /^SKIP: / { print "skipped " name ": " substr($0, 7) }
        /^SKIPPED \[.*no reference data/ { print "skipped " substr($0, 9) }
        NF { reason = $0 }' "$log"
done)
[ -z "$skips" ] || echo "$skips"
skipped=$(echo "$skips" | grep -c . || true) excused=0
[ -d "$data" ] || excused=$(echo "$skips" | grep -c 'no reference data' || true)
[ "$excused" = 0 ] || echo "The reference data are not in $data, so the tests that read them were skipped."
if [ -n "${CI:-}" ]; then failed=$((failed + skipped - excused)) skipped=$excused; fi
if [ "$skipped" -gt 0 ]; then echo "$passed passed, $failed failed, $skipped skipped"; else echo "$passed passed, $failed failed"; fi
[ "$failed" = 0 ]
