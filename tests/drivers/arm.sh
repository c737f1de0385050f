#!/bin/sh
# Cross-compiles for 64-bit Arm, and runs the conformance suite under qemu: arm.sh FOLDER [GOOGLETEST OPTION]...
# This shows that the NEON code is right, and nothing of its speed. It needs Debian.
set -eu
top=$(cd "$(dirname "$0")/../.." && pwd)
mkdir -p "$1"
cd "$1"
shift
"$top/build-aux/install-packages.sh" g++-aarch64-linux-gnu qemu-user

# Arm's libraries are unpacked here, so the system gains no second architecture.
root=$PWD/root lib=$PWD/root/usr/lib/aarch64-linux-gnu
if [ ! -e root/unpacked ]; then
    mkdir -p apt/lists/partial apt/archives/partial root/usr/lib
    ln -sfn usr/lib root/lib
    apt() {
        apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State::Lists="$PWD/apt/lists" \
            -o Dir::State::Status=/dev/null -o Dir::Cache="$PWD/apt" -o Debug::NoLocking=1 "$@"
    }
    apt update
    apt install --download-only --no-install-recommends libfftw3-dev libcli11-dev libfast-float-dev nlohmann-json3-dev \
        zlib1g-dev libbz2-dev libminizip-dev libxxhash-dev wcslib-dev libunistring-dev libeigen3-dev libgtest-dev \
        libcerf-dev libcfitsio-dev libstdc++6 libgomp1
    for package in apt/archives/*.deb; do dpkg-deb --fsys-tarfile "$package" | tar -x --keep-directory-symlink -C root; done
    find "$lib" -maxdepth 1 -lname '/*' | while read -r link; do ln -sf "$root$(readlink "$link")" "$link"; done
    touch root/unpacked
fi

[ -e Makefile ] || PKG_CONFIG_SYSROOT_DIR=$root PKG_CONFIG_LIBDIR=$lib/pkgconfig:$root/usr/share/pkgconfig:$root/usr/lib/pkgconfig \
    "$top/configure" --quiet --host=aarch64-linux-gnu --enable-werror --without-cuda --without-opencl --without-hdf5 \
    --without-mpi --without-curl --without-netcdf CC=aarch64-linux-gnu-gcc CXX=aarch64-linux-gnu-g++ \
    CXXFLAGS="-O2 --sysroot=$root" CFLAGS="--sysroot=$root" \
    CPPFLAGS="-idirafter $root/usr/include" LDFLAGS="-L$lib -Wl,-rpath-link,$lib"
make -s kernels-common/generated/list.h
make -s -j"$(nproc)" tests/conformance_tests
TRIFID_TEST_DEVICES=cpu TRIFID_CXX=aarch64-linux-gnu-g++ TRIFID_CACHE_DIR=$PWD/cache \
    qemu-aarch64 -cpu neoverse-n1 -L "$root" tests/conformance_tests "$@"
