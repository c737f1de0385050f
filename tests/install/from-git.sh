#!/bin/sh
# The last commit installs from its git URL into a clean prefix, with neither HDF5 nor MPI, and by pip.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/scripts/common.sh"
export TRIFID_CONFIGURE_OPTIONS="--enable-werror --without-cuda --without-hdf5 --without-mpi"

cd "$scratch"
git clone --quiet "file://$top" source
# shellcheck disable=SC2086
source/bootstrap $TRIFID_CONFIGURE_OPTIONS --prefix="$scratch/prefix" >/dev/null
make -C source/build -s install
rm -rf source
prefix/bin/trifid grid co.par -T 300 -p 1 -o co.h5 2>&1 | grep 'built without HDF5'
OMPI_COMM_WORLD_SIZE=2 prefix/bin/trifid batch in.fits -k box:3 -o out 2>&1 | grep 'built without MPI'

python3 -m venv python
python/bin/pip install --quiet --no-compile "git+file://$top"
"$top/tests/install/both-jobs.sh" "$scratch/prefix" "$scratch/python/bin/python"
