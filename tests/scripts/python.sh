#!/bin/sh
# The Python package's tests, and Astropy's own tests of convolution against it.
. "$TOP_SOURCE/tests/scripts/common.sh"

run_pytest -W error "$TOP_SOURCE/tests/python"
# JAX starts threads, beside which the tests of forks cannot run.
run_pytest -W error "$TOP_SOURCE/tests/samplers/test_jax.py"
cd "$scratch"
for suite in convolve convolve_fft convolve_kernels convolve_nddata kernel_class; do
    set -- "$@" "astropy.convolution.tests.test_$suite"
done
export TRIFID_DEVICE=cpu
run_pytest -p astropy_suite --noconftest --pyargs "$@"
