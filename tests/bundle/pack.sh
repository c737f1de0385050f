#!/bin/sh
# Packs programs, with every library they need beyond the C and C++ runtimes, into a relocatable archive.
#   pack.sh ARCHIVE PROGRAM...      in the build folder
set -eu
archive=$1
shift
staging=$(mktemp -d)
trap 'rm -rf "$staging"' EXIT
top=$staging/trifid-gpu
mkdir -p "$top/bin" "$top/lib"
cp "$(dirname "$0")/run" "$(dirname "$0")/with_cupy.py" "$(dirname "$0")/../../LICENSE" "$top"

# The library opens clFFT only when it is needed, so ldd does not show that.
clfft=$(sed -n 's|^#define TRIFID_CLFFT_LIBDIR "\(.*\)"|\1/libclFFT.so.2|p' config.h)
for program in "$@" ${clfft:+"$clfft"}; do
    real=$(dirname "$program")/.libs/$(basename "$program") # libtool leaves a script in a shared program's place
    [ -e "$real" ] || real=$program
    if [ "$program" = "$clfft" ]; then cp -L "$real" "$top/lib"; else cp "$real" "$top/bin"; fi
    # The host's runtimes stay, since its GPU driver may need newer ones than these.
    LD_LIBRARY_PATH=$PWD/lib/.libs ldd "$real" | sed -n 's/.* => \(\/.*\) (0x.*/\1/p' |
        grep -vE '/lib(c|m|dl|rt|pthread|resolv|stdc\+\+|gcc_s)\.so' | while read -r library; do
        cp -fL "$library" "$top/lib"
    done
done
cp -r python/trifid "$top"
rm -rf "$top/trifid/__pycache__" "$top/trifid/compat/__pycache__" "$top/trifid/trifid"
ln -sf ../lib/libtrifid.so.0 "$top/trifid/libtrifid.so.0"
strip --strip-unneeded "$top"/bin/* "$top"/lib/* "$top/trifid/_core.abi3.so"
# The library and the conformance suite hold the same GPU code. Side by side, xz's window finds the second copy.
printf '%s\n' trifid-gpu/lib/libtrifid.so.0 trifid-gpu/bin/conformance_tests >"$staging/first"
(cd "$staging" && find trifid-gpu ! -type d | sort | grep -vxFf first | cat first - >files)
XZ_OPT=--lzma2=preset=2,dict=192MiB tar -C "$staging" -caf "$archive" -T "$staging/files"
echo "$archive: $(($(wc -c <"$archive") / 1000000)) MB. On the GPU host: tar xf $(basename "$archive") && trifid-gpu/run"
