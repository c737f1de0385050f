#!/bin/sh
# Prints compile_commands.json, with an entry for each C++ source by itself.
#   list-compile-commands.sh SOURCE_FOLDER COMPILER FLAG...      in the build folder
set -eu
top=$(cd "$1" && pwd)
shift
quoted() { printf '%s\n' "$@" | sed 's/["\\]/\\&/g; s/.*/"&"/' | paste -sd, -; }
folder=$(quoted "$PWD") command=$(quoted "$@" -c)
separator='['
find "$top/backends" "$top/bin" "$top/lib" "$top/tests" -name '*.cpp' | sort | while read -r source; do
    file=$(quoted "$source")
    printf '%s{"directory": %s, "file": %s, "arguments": [%s,%s]}\n' "$separator" "$folder" "$file" "$command" "$file"
    separator=,
done
echo ']'
