#!/bin/sh
# Installs packages of conda-forge's into a folder of their own, unless they are there.
#   install-conda-packages.sh FOLDER PACKAGE...
set -eu
folder=$1
shift
[ ! -e "$folder/installed" ] || exit 0
for tool in micromamba mamba conda; do
    command -v $tool >/dev/null || continue
    $tool create --quiet --yes --prefix "$folder" --override-channels --channel conda-forge "$@" >/dev/null
    touch "$folder/installed"
    exit 0
done
echo "This test needs $* from conda-forge; install micromamba, mamba or conda." >&2
exit 1
