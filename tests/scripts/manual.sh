#!/bin/sh
# The examples of the README and the manual run, against an installed copy.
. "$TOP_SOURCE/tests/scripts/common.sh"
[ -d "$TRIFID_TEST_DATA" ] || skip "no reference data; set TRIFID_TEST_DATA to its folder"

install_copy
cd "$scratch"
PATH="$(pkg-config --variable=prefix trifid)/bin:$PATH" PYTHONPATH="$build/python" PYTHONPYCACHEPREFIX="$build/cache/python" \
    MPLBACKEND=agg "$build/venv/bin/python" "$TOP_SOURCE/tests/peers/manual.py" "$TOP_SOURCE"
