#!/bin/sh
# Builds the fuzzer in build-fuzz/ with Clang and its sanitizers, and runs it on each parser.
#   run.sh SECONDS [TARGET...]
# An input that finds a fault is left there as TARGET-crash-...; once that is mended, move it to tests/fuzz/found,
# unless it grew from the reference data.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
seconds=${1:?give the seconds for each target}
shift
[ $# -gt 0 ] || set -- lines sets packed tables fits source words series unfinished
"$top/build-aux/install-packages.sh" clang-22 libomp-22-dev libclang-rt-22-dev

mkdir -p "$top/build-fuzz"
cd "$top/build-fuzz"
[ -e Makefile ] || ../configure --quiet --disable-shared --without-cuda --without-opencl --without-hdf5 --without-mpi \
    CXX=clang++-22 CXXFLAGS='-w -O1 -gline-tables-only -fsanitize=address,undefined,fuzzer-no-link -fno-sanitize-recover=all'
make -s -j"$(nproc)" fuzzer

# The formats that the targets have no seeds of.
mkdir -p lines
for file in "${TRIFID_TEST_DATA:-$top/../shared/data}"/lines/geisa/* "${TRIFID_TEST_DATA:-$top/../shared/data}"/lines/cdsd/*; do
    [ ! -f "$file" ] || head -n 3 "$file" >"lines/$(basename "$file")"
done
printf '%s\n' "$@" | OMP_NUM_THREADS=1 TMPDIR=/dev/shm xargs -P"$(nproc)" -I{} sh -c "TRIFID_FUZZ={} tests/fuzzer {} \
    -max_total_time=$seconds -timeout=10 -artifact_prefix={}- >{}.log 2>&1; status=\$?; echo {}: \$(grep -E '^Done|written to' {}.log); exit \$status"
