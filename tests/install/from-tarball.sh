#!/bin/sh
# The tarball of build/ passes its tests with neither GPU backend, installs into a clean prefix, and makes a wheel.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/scripts/common.sh"
export TRIFID_TEST_DATA="${TRIFID_TEST_DATA:-$top/../shared/data}"
export TRIFID_CONFIGURE_OPTIONS="--enable-werror --without-cuda --without-opencl --prefix=$scratch/prefix"

rm -f "$top"/build/trifid-*.tar.gz
make -C "$top/build" -s dist
mkdir -p "$scratch/source/build-python" # where pip will find the library built
tar xf "$top"/build/trifid-*.tar.gz -C "$scratch/source" --strip-components=1
cd "$scratch/source/build-python"
# shellcheck disable=SC2086
sh ../configure --quiet --disable-static $TRIFID_CONFIGURE_OPTIONS
make -s install
bin/trifid devices | grep 'built without OpenCL'
programs="tests/unit_tests tests/cli_tests"
make -s check VERBOSE=1 check_DATA= check_PROGRAMS="$programs tests/conformance_tests" TESTS="$programs tests/scripts/conformance.sh"

cd "$scratch"
python3 -m venv python
python/bin/pip wheel --quiet --no-deps ./source
rm -r source
python/bin/pip install --quiet --no-compile trifid-*.whl
"$top/tests/install/both-jobs.sh" "$scratch/prefix" "$scratch/python/bin/python"
