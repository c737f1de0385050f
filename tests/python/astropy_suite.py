"""A pytest plug-in that runs Astropy's own tests of convolution against trifid.compat.astropy."""

import astropy.convolution
import pytest

import trifid.compat.astropy

#: The tests that fail, and the deliberate difference behind each. doc/python.md lists them.
DIFFERENCES = {}


def pytest_collection_modifyitems(items):
    for item in items:
        for name in "convolve", "convolve_fft":
            if getattr(item.module, name, None) is getattr(astropy.convolution, name):
                setattr(item.module, name, getattr(trifid.compat.astropy, name))
        if item.originalname in DIFFERENCES:
            item.add_marker(pytest.mark.xfail(reason=DIFFERENCES[item.originalname]))
