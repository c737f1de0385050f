"""A plan inside PyTorch."""

import numpy as np
import pytest
import torch
import voigt_sum
from numpy.testing import assert_allclose

import trifid
import trifid.torch

AXIS = np.linspace(2095, 2115, 120)


def exact(kelvin, x):
    return np.exp(-10 * voigt_sum.exact(AXIS, kelvin, 1, x))


@pytest.fixture(scope="module")
def model():
    lines = trifid.Lines.from_arrays("CO", 1, **voigt_sum.TABLE)
    plan = trifid.SpectrumPlan(lines, points=AXIS, quantity="transmittance", device="cpu")
    return trifid.torch.Model(plan, temperature=600, mole_fraction=0.01, path_length=10)


def test_autograd(model):
    kelvin, x = torch.tensor(500.0, requires_grad=True), torch.tensor(0.02, requires_grad=True)
    (model(temperature=kelvin, mole_fraction=x, path_length=10) ** 2).sum().backward()
    assert_allclose(kelvin.grad, (exact(500.5, 0.02) ** 2 - exact(499.5, 0.02) ** 2).sum(), rtol=1e-3)
    assert_allclose(x.grad, (exact(500, 0.0201) ** 2 - exact(500, 0.0199) ** 2).sum() / 2e-4, rtol=1e-3)


@pytest.mark.parametrize("jacobian", [torch.func.jacfwd, torch.func.jacrev])
def test_function_transforms(model, jacobian):
    slopes = torch.func.vmap(jacobian(lambda kelvin: model(temperature=kelvin)))(torch.tensor([500.0, 800.0]))
    for kelvin, slope in zip((500, 800), slopes, strict=True):
        assert_allclose(slope, exact(kelvin + 0.5, 0.01) - exact(kelvin - 0.5, 0.01), atol=1e-3 * abs(slope).max())
