#!/bin/sh
# The last commit installs from its git URL with neither HDF5 nor MPI: after the demo into a clean prefix, and by pip.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/scripts/common.sh"
export TRIFID_CONFIGURE_OPTIONS="--enable-werror --without-cuda --without-hdf5 --without-mpi"

cd "$scratch"
git clone --quiet "file://$top" source
# shellcheck disable=SC2086
source/bootstrap --demo $TRIFID_CONFIGURE_OPTIONS --prefix="$scratch/prefix" >/dev/null
grep -q '<svg' source/build/demo/co.svg || fail "the demo drew no plot"
source/build/bin/trifid devices | grep 'built without the check device'
touch after-demo
source/bootstrap >/dev/null
if find source/build -name spectrum.lo -newer after-demo | grep .; then fail "the whole build did not keep the demo's objects"; fi
make -C source/build -s install
rm -rf source
prefix/bin/trifid devices | grep '^check:nan'
prefix/bin/trifid grid co.par -T 300 -p 1 -o co.h5 2>&1 | grep 'built without HDF5'
OMPI_COMM_WORLD_SIZE=2 prefix/bin/trifid batch in.fits -k box:3 -o out 2>&1 | grep 'built without MPI'

python3 -m venv python
python/bin/pip install --quiet --no-compile "git+file://$top"
[ "$(python/bin/trifid --version)" = "$(prefix/bin/trifid --version)" ] || fail "pip gave no trifid command"
"$top/tests/install/both-jobs.sh" "$scratch/prefix" "$scratch/python/bin/python"
