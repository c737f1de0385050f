#!/bin/sh
# Arrays and cosmology agree with the real NumPy and Astropy on every device.
. "$TOP_SOURCE/tests/scripts/common.sh"
[ -e lib/.libs/libtrifid.so ] || skip "there is no shared library"
find_python astropy scipy

devices=$(bin/trifid devices --json | sed -n 's/^ *"id": "\(.*\)",$/\1/p' | grep -v check:nan)
# shellcheck disable=SC2086
"$python" -B "$TOP_SOURCE/tests/peers/arrays.py" lib/.libs/libtrifid.so $devices
