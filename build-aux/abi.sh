#!/bin/sh
# Records the ABI of the C headers, or fails if they differ from the record by more than additions.
#   abi.sh record|check INCLUDE_FOLDER RECORD
# libabigail reads an empty definition of each function, which shows it the public types and no private one.
set -eu
include=$(cd "$2" && pwd)
record=$(cd "$(dirname "$3")" && pwd)/$(basename "$3")
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
cd "$scratch"

echo '#include <trifid/trifid.h>' >abi.c
cat "$include"/trifid/*.h | tr '\n' ' ' | grep -o 'TRIFID_API [a-z][^;#]*;' | sed 's/;$/ { __builtin_trap(); }/' >>abi.c
${CC:-cc} -g -fdebug-prefix-map="$scratch"=. -shared -fPIC -I"$include" -Wl,-soname,libtrifid.so.0 -o libtrifid.so abi.c
abidw --no-corpus-path --no-comp-dir-path --no-show-locs --no-elf-needed --no-architecture --type-id-style hash \
    libtrifid.so >abi.xml
if [ "$1" = record ]; then cp abi.xml "$record"; else abidiff --no-added-syms "$record" abi.xml; fi
