#!/bin/sh
# The tarball of build/ passes its tests with neither GPU backend and no reference data, and installs into a clean prefix.
top=$(cd "$(dirname "$0")/../.." && pwd)
. "$top/tests/scripts/common.sh"
export TRIFID_TEST_DATA="$scratch/absent"

rm -f "$top"/build/trifid-*.tar.gz
make -C "$top/build" -s dist
mkdir -p "$scratch/source/build"
tar xf "$top"/build/trifid-*.tar.gz -C "$scratch/source" --strip-components=1
cd "$scratch/source/build"
../configure --quiet --disable-static --enable-werror --without-cuda --without-opencl --prefix="$scratch/prefix"
make -s install
bin/trifid devices | grep 'built without OpenCL'
programs="tests/unit_tests tests/cli_tests"
make -s check VERBOSE=1 check_DATA= check_PROGRAMS="$programs" TESTS="$programs tests/scripts/peers.sh"

# Skipped tests are named, and CI excuses them only while the data's folder is absent.
CI=true ../tests/scripts/summary.sh . >summary || fail "$(cat summary)"
for name in LineFiles.RealFiles tests/scripts/peers; do grep "^skipped $name" summary || fail "$(cat summary)"; done
if CI=true TRIFID_TEST_DATA=$scratch ../tests/scripts/summary.sh . >summary; then fail "a skip was excused beside the data"; fi

cd "$scratch"
rm -r source
"$top/tests/install/both-jobs.sh" "$scratch/prefix"
