#!/bin/sh
# NoiseChisel takes the image that doc/examples/gnuastro.c convolves, and detects what it does with its own.
. "$TOP_SOURCE/tests/scripts/common.sh"
command -v astnoisechisel >/dev/null || skip "Gnuastro is not installed"
echo '#include <gnuastro/config.h>' | $CC -E - >/dev/null || skip "Gnuastro's headers are not installed"
find_python astropy

install_copy
cd "$scratch"
# shellcheck disable=SC2046
$CC "$TOP_SOURCE/doc/examples/gnuastro.c" -o example $(pkg-config --cflags --libs trifid) -lgnuastro
"$TRIFID_PROGRAM" example field -o plain.fits
astarithmetic plain.fits -h0 float32 -o field.fits -q
# Seeded, since with some kernels a last bit decides whether a faint source is detected.
GSL_RNG_SEED=1 astmkprof --envseed --kernel=gaussian,2,5 --oversample=1 -o kernel.fits -q
./example field.fits kernel.fits smooth.fits
astnoisechisel field.fits --kernel=kernel.fits --convolved=smooth.fits -o ours.fits -q
astnoisechisel field.fits --kernel=kernel.fits -o theirs.fits -q
astconvolve field.fits --kernel=kernel.fits --domain=spatial -o own.fits -q
"$python" -c '
import numpy
from astropy.io import fits
numpy.testing.assert_allclose(fits.getdata("smooth.fits"), fits.getdata("own.fits"), rtol=1e-5)
ours, theirs = (fits.getdata(name, "DETECTIONS") == 1 for name in ("ours.fits", "theirs.fits"))
print(theirs.sum(), "pixels are detected, and", (ours != theirs).sum(), "differ")
assert theirs.sum() > 1000 and (ours != theirs).sum() < 0.001 * theirs.sum()'
