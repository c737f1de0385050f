#!/bin/sh
# The program agrees with the real astconvolve and Astropy.
. "$TOP_SOURCE/tests/scripts/common.sh"
[ -d "$TRIFID_TEST_DATA/images" ] || skip "no reference data; set TRIFID_TEST_DATA to its folder"
for tool in astconvolve fpack; do command -v $tool >/dev/null || skip "$tool is not installed"; done
for python in /usr/bin/python3 python3 ''; do
    [ -n "$python" ] || skip "Astropy is not installed"
    if "$python" -c 'import astropy' 2>/dev/null; then break; fi
done

data=$(cd "$TRIFID_TEST_DATA" && pwd)
cd "$scratch"
TRIFID_DEVICE=cpu "$python" -B "$TOP_SOURCE/tests/peers/convolve.py" "$TRIFID_PROGRAM" "$data"
