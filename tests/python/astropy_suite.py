"""A pytest plug-in that runs Astropy's own tests of convolution against trifid.compat.astropy."""

import astropy.convolution
import pytest

import trifid.compat.astropy

#: These expect Astropy's own words in an error or a warning. Here they check its type, and all else that they check.
WORDING = {
    "test_convolve_fft_boundary_extend_error",
    "test_convolve_fft_masked_kernel_raises",
    "test_convolve_masked_kernel_raises",
    "test_convolve_nan_zero_sum_kernel",
    "test_exceptions",
    "test_int_masked_kernel",
    "test_masked_array",
    "test_uninterpolated_nan_regions",
}


@pytest.fixture(autouse=True)
def against_trifid(request, monkeypatch):
    for name in "convolve", "convolve_fft":
        if getattr(request.module, name, None) is getattr(astropy.convolution, name):
            monkeypatch.setattr(request.module, name, getattr(trifid.compat.astropy, name))
    if request.node.originalname in WORDING:
        for name in "raises", "warns":
            expect = getattr(pytest, name)
            monkeypatch.setattr(pytest, name, lambda kind, match=None, expect=expect: expect(kind))
