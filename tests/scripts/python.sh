#!/bin/sh
# The Python package's tests, and Astropy's own tests of convolution against it.
. "$TOP_SOURCE/tests/scripts/common.sh"

export PYTHONPATH="$PWD/python:$TOP_SOURCE/tests/python" PYTHONPYCACHEPREFIX="$PWD/cache/python"
pytest="$PWD/venv/bin/python -m pytest -q -p no:cacheprovider"
$pytest -W error "$TOP_SOURCE/tests/python"
cd "$scratch"
for suite in convolve convolve_fft convolve_kernels convolve_nddata kernel_class; do
    set -- "$@" "astropy.convolution.tests.test_$suite"
done
TRIFID_DEVICE=cpu $pytest -p astropy_suite --noconftest --pyargs "$@"
