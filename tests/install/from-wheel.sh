#!/bin/sh
# The wheel of build/ does both main jobs in a root file system that has only Python, NumPy and the C and C++ runtimes.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/scripts/common.sh"

TRIFID_CONFIGURE_OPTIONS=--enable-werror make -C "$top/build" -s wheel
wheel=$(echo "$top"/build/wheel/trifid-*-cp311-abi3-manylinux*.whl)
[ "$(wc -c <"$wheel")" -lt 15000000 ] || fail "the wheel is over 15 MB"
cd "$scratch"
cp "$top/doc/examples/spectrum.py" "$top/doc/examples/convolve.py" .

# What manylinux lets a wheel expect of the system.
runtimes=$(ldd "$top/build/lib/.libs/libtrifid.so" | grep -o '/[^ ]*/ld-linux[^ ]*')
for name in c.so.6 m.so.6 dl.so.2 pthread.so.0 rt.so.1 util.so.1 stdc++.so.6 gcc_s.so.1 z.so.1; do
    runtimes="$runtimes $(cc -print-file-name=lib$name | xargs realpath --no-symlinks)"
done
# shellcheck disable=SC2086
mounts=$(for file in $runtimes; do echo --ro-bind "$file" "$file"; done)
alone() {
    # shellcheck disable=SC2086
    bwrap --unshare-net --clearenv --setenv PATH "$scratch/python/bin" --setenv OMP_WAIT_POLICY passive \
        --proc /proc --dev /dev --tmpfs /tmp $mounts \
        --ro-bind "$python" "$python" --bind "$scratch" "$scratch" --chdir "$scratch" "$@"
}

for version in 3.11 3.14; do
    python=$top/build/drivers/python-$version
    "$top/build-aux/install-conda-packages.sh" "$python" python=$version pip
    rm -rf python co.h5
    "$python/bin/python" -m venv --without-pip python
    "$python/bin/python" -m pip --python python/bin/python install --quiet --no-compile "$wheel"

    alone trifid example co -o co.par
    value=$(alone trifid spectrum co.par --range 2000 2300 --step 0.01 -T 1500 -x 0.01 --device cpu | awk '$1 == 2203.16 { printf "%.4f", $2 }')
    [ "$("$top/build/bin/trifid" spectrum co.par --range 2000 2300 --step 0.01 -T 1500 -x 0.01 --device cpu |
        awk '$1 == 2203.16 { printf "%.4f", $2 }')" = "${value:-nothing}" ] || fail "the wheel's program gave $value"
    [ "$(alone python spectrum.py co.par)" = "k(2203.16 cm-1) = $value cm-1" ] || fail "spectrum.py gave the wrong value"
    [ "$(alone python convolve.py)" = "1.000 0.000" ] || fail "convolve.py gave the wrong values"

    alone trifid example field --size 128 -o field.fits
    alone trifid convolve field.fits --kernel moffat:9 --method fft -o smooth.fits
    alone python -c 'import numpy, trifid
direct = trifid.convolve(trifid.read_fits("field.fits").numpy(), "moffat:9", method="direct")
numpy.testing.assert_allclose(trifid.read_fits("smooth.fits").numpy(), direct, rtol=1e-4)'
    alone trifid grid co.par --range 2100 2101 --step 0.01 -T 300,400 -p 1 -o co.h5
    "$top/build/venv/bin/python" -c 'import h5py; assert h5py.File("co.h5")["xsecarr"][:].min() > 0'

    status=0
    alone trifid --no-such-option 2>/dev/null || status=$?
    [ $status = 2 ] || fail "the command exited with $status on misuse"
    alone trifid devices | grep 'opencl.*libOpenCL' || fail "the missing OpenCL driver is not explained"
done

# With a driver, the wheel runs OpenCL, and has an FFT for it.
export TRIFID_CLFFT="$scratch/absent.so" TRIFID_CACHE_DIR="$top/build/cache/trifid" POCL_CACHE_DIR="$top/build/cache/pocl"
export POCL_WORK_GROUP_SPECIALIZATION=0 OMP_WAIT_POLICY=passive
# A slit with long wings is applied by the device's FFT.
set -- spectrum co.par --range 2100 2120 -T 1500 -x 0.01 -L 1 --quantity transmittance --slit sinc:0.2 --method matrix
python/bin/trifid "$@" --device opencl --timing -o k.txt 2>&1 | grep 'FFTs by VkFFT' || fail "VkFFT was not used"
python/bin/trifid compare --devices cpu,opencl "$@"

python/bin/python -c 'import importlib.metadata
about = importlib.metadata.distribution("trifid")
assert "GPL-3.0-or-later" in about.metadata["License-Expression"]
assert "fftw3=" in about.read_text("licenses/NOTICE")
assert all(about.read_text(f"licenses/{name}") for name in about.metadata.get_all("License-File"))'
if grep -rl cudaLaunchKernel python/lib/*/site-packages/trifid*; then fail "the wheel holds NVIDIA's runtime"; fi
