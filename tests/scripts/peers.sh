#!/bin/sh
# The program agrees with the real astconvolve and Astropy.
. "$TOP_SOURCE/tests/scripts/common.sh"
[ -d "$TRIFID_TEST_DATA/images" ] || skip "no reference data; set TRIFID_TEST_DATA to its folder"
for tool in astconvolve fpack; do command -v $tool >/dev/null || skip "$tool is not installed"; done
find_python astropy

data=$(cd "$TRIFID_TEST_DATA" && pwd)
cd "$scratch"
TRIFID_DEVICE=cpu "$python" -B "$TOP_SOURCE/tests/peers/convolve.py" "$TRIFID_PROGRAM" "$data"
