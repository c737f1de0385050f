#!/bin/sh
# An installed copy exports only its API, needs no NVIDIA library, and builds the manual's examples with pkg-config.
. "$TOP_SOURCE/tests/scripts/common.sh"

install_copy

if [ -e "$lib/libtrifid.so" ]; then
    nm -D --defined-only "$lib/libtrifid.so" | awk '{ print $3 }' | sort >"$scratch/exported"
    cat "$TOP_SOURCE"/lib/include/trifid/*.h | sed -n 's/^TRIFID_API .*\b\(trifid_[a-z0-9_]*\)(.*/\1/p' | sort >"$scratch/declared"
    diff "$scratch/declared" "$scratch/exported" || fail "the library's exports are not its headers' functions"
    if readelf -d "$lib/libtrifid.so" | grep -E 'NEEDED.*(cuda|cufft|nvrtc)'; then fail "the library needs the toolkit"; fi
fi

# shellcheck disable=SC2016
sed -n '/^```c$/,/^```$/p' "$TOP_SOURCE/doc/c-api.md" | sed '1d;$d' | diff - "$TOP_SOURCE/doc/examples/spectrum.c" ||
    fail "the manual does not show doc/examples/spectrum.c as it is"

"$(find "$scratch/root" -name trifid -type f)" example co -o "$scratch/co.par"
expected=$(bin/trifid spectrum "$scratch/co.par" --range 2000 2300 --step 0.01 -T 1500 -x 0.01 | awk '$1 == 2203.16 { printf "%.4f", $2 }')

check_example() {
    [ "$("$scratch/example" "$scratch/co.par")" = "k(2203.16 cm-1) = $expected cm-1" ] || fail "$1 gave the wrong value"
    status=0
    "$scratch/example" "$scratch/absent.par" 2>"$scratch/err" || status=$?
    [ $status = 1 ] || fail "$1 exited with $status on an absent file"
    grep -q 'cannot read .*absent.par' "$scratch/err" || fail "$1 did not report the absent file"
}

strict="-Wall -Wextra -pedantic -Werror -o $scratch/example"
# shellcheck disable=SC2046,SC2086
if [ -e "$lib/libtrifid.so" ]; then
    $CC -std=c99 $strict "$TOP_SOURCE/doc/examples/spectrum.c" $(pkg-config --cflags --libs trifid)
    check_example "the C example"
    $CXX -std=c++17 $strict "$TOP_SOURCE/doc/examples/spectrum.cpp" $(pkg-config --cflags --libs trifid)
    check_example "the C++ example"
    $CC -std=c99 $strict "$TOP_SOURCE/doc/examples/convolve.c" $(pkg-config --cflags --libs trifid)
    [ "$("$scratch/example")" = "1.000 0.000" ] || fail "the convolution example gave the wrong values"
    rm "$lib"/libtrifid.so*
fi
# shellcheck disable=SC2046,SC2086
if [ -e "$lib/libtrifid.a" ]; then
    $CC -std=c99 $strict "$TOP_SOURCE/doc/examples/spectrum.c" $(pkg-config --static --cflags --libs trifid)
    check_example "the statically linked example"
fi
