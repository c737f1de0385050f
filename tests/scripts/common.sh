# shellcheck shell=sh
# Shared by the script tests, which `make check` runs in the build folder.
set -eu
build=$PWD scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

fail() {
    echo "FAIL: $*" >&2
    exit 1
}

skip() {
    echo "SKIP: $*"
    exit 77
}

# Sets `python` to one that has these modules.
find_python() {
    for python in /usr/bin/python3 python3; do
        if "$python" -c "import $(echo "$*" | tr ' ' ,)" 2>/dev/null; then return; fi
    done
    skip "no Python has these modules: $*"
}

# Installs into the scratch folder, sets `lib`, and lets pkg-config and the loader find the library there.
install_copy() {
    $MAKE -s install DESTDIR="$scratch/root" >/dev/null
    lib=$(dirname "$(find "$scratch/root" -name libtrifid.la)")
    export LD_LIBRARY_PATH="$lib" PKG_CONFIG_PATH="$lib/pkgconfig"
    sed -i "s|^prefix=|prefix=$scratch/root|" "$lib/pkgconfig/trifid.pc"
}

real_devices() {
    bin/trifid devices --json | sed -n 's/^ *"id": "\(.*\)",$/\1/p' | grep -v check
}

# With the package that was built here, and its tests' helpers.
run_pytest() {
    PYTHONPATH="$build/python:$TOP_SOURCE/tests/python" PYTHONPYCACHEPREFIX="$build/cache/python" \
        "$build/venv/bin/python" -m pytest -q -rs -p no:cacheprovider "$@"
}
