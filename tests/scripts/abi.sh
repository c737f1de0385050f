#!/bin/sh
# The headers keep the recorded ABI; and the check sees a change that would break it.
. "$TOP_SOURCE/tests/scripts/common.sh"
command -v abidiff >/dev/null || skip "libabigail is not installed"

check() {
    "$TOP_SOURCE/build-aux/abi.sh" check "$1" "$TOP_SOURCE/lib/abi.xml"
}
check "$TOP_SOURCE/lib/include" || fail "the ABI has changed; if structs only grew at their ends, run 'make abi-record'"

for change in 's/double pressure_atm; /float pressure_atm; /' '/trifid_lines_count/d' 's/METHOD_TREE = 2/METHOD_TREE = 7/'; do
    rm -rf "$scratch/include"
    cp -r "$TOP_SOURCE/lib/include" "$scratch"
    chmod -R u+w "$scratch"
    sed -i "$change" "$scratch"/include/trifid/*.h
    check "$scratch/include" | grep -qE 'summary: .*[1-9][0-9]* (Removed|Changed)' || fail "the check missed $change"
done
