#!/bin/sh
# The tests of trifid.torch. PyTorch is too large to install for every run, so `make check-torch` calls this.
set -eu
version=$(venv/bin/python -c 'import sys; print(*sys.version_info[:2], sep=".")')
"$TOP_SOURCE/build-aux/install-conda-packages.sh" drivers/torch "python=$version" pytorch-cpu pytest scipy astropy-base
PYTHONPATH="$PWD/python:$TOP_SOURCE/tests/python" PYTHONPYCACHEPREFIX="$PWD/cache/python" \
    drivers/torch/bin/python -m pytest -q -p no:cacheprovider "$TOP_SOURCE/tests/samplers/test_torch.py"
