#!/bin/sh
# Prints C++ sources as one. Their headers are then read, and their templates compiled, once.
#   merge-sources.sh FILE...
set -eu
for file; do
    echo "#line 1 \"$file\""
    cat "$file"
done
