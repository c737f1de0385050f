#!/bin/sh
# The manual's task pages work as written, against an installed copy. With --redraw, it replaces their pictures.
. "$TOP_SOURCE/tests/scripts/common.sh"

install_copy
cd "$scratch"
PATH="$(pkg-config --variable=prefix trifid)/bin:$build/venv/bin:$PATH" PYTHONPATH="$build/python" MPLBACKEND=agg \
    PYTHONPYCACHEPREFIX="$build/cache/python" python "$TOP_SOURCE/tests/peers/tutorial.py" "$@" "$TOP_SOURCE"/doc/tasks/*.md
