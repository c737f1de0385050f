"""A plan inside JAX, and inside NumPyro."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
import voigt_sum
from numpy.testing import assert_allclose

import trifid
import trifid.jax

AXIS = np.linspace(2095, 2115, 120)


def exact(kelvin, x, length=10):
    return np.exp(-length * voigt_sum.exact(AXIS, kelvin, 1, x))


@pytest.fixture(scope="module")
def plan():
    lines = trifid.Lines.from_arrays("CO", 1, **voigt_sum.TABLE)
    return trifid.SpectrumPlan(lines, points=AXIS, quantity="transmittance", device="cpu")


@pytest.fixture(scope="module")
def model(plan):
    return trifid.jax.Model(plan, temperature=600, mole_fraction=0.01, path_length=10)


def test_grad_jit_and_vmap(model):
    def total(kelvin, x):
        return model(temperature=kelvin, mole_fraction=x).sum()

    kelvins = np.array([500.0, 800.0])
    values, (by_t, by_x) = jax.jit(jax.vmap(jax.value_and_grad(total, (0, 1)), (0, None)))(kelvins, 0.02)
    for k, kelvin in enumerate(kelvins):
        assert_allclose(values[k], exact(kelvin, 0.02).sum(), rtol=1e-5)
        assert_allclose(by_t[k], (exact(kelvin + 0.5, 0.02) - exact(kelvin - 0.5, 0.02)).sum(), rtol=1e-3)
        assert_allclose(by_x[k], (exact(kelvin, 0.0201) - exact(kelvin, 0.0199)).sum() / 2e-4, rtol=1e-3)
    assert jnp.isnan(model(temperature=-5)).all()


def test_a_condition_reaches_only_the_layers_that_lack_their_own(plan):
    model = trifid.jax.Model(
        plan, temperature=600, mole_fraction={"CO": 0.01}, layers=[{"temperature": 900}, {"path_length": 3}]
    )
    near, far = jax.jacfwd(lambda near, far: model(temperature=near, layers=[{"temperature": far}]), (0, 1))(
        500.0, 800.0
    )
    assert_allclose(
        near, exact(800, 0.01, 1) * (exact(500.5, 0.01, 3) - exact(499.5, 0.01, 3)), atol=1e-3 * abs(near).max()
    )
    assert_allclose(
        far, exact(500, 0.01, 3) * (exact(800.5, 0.01, 1) - exact(799.5, 0.01, 1)), atol=1e-3 * abs(far).max()
    )
    with pytest.raises(trifid.ArgumentError, match="pressure has no start"):
        model(pressure=2.0)


def test_the_axis_must_be_fixed():
    co = trifid.Lines.from_arrays("CO", 1, **voigt_sum.TABLE)
    with pytest.raises(trifid.ArgumentError, match="give the plan a step"):
        trifid.jax.Model(trifid.SpectrumPlan(co, (2100, 2101)), temperature=300)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_numpyro_recovers_the_temperature_and_the_mole_fraction(model):
    import numpyro
    from numpyro import distributions, infer

    data = np.random.default_rng(1).normal(exact(750, 0.015), 0.005)

    def cell():
        kelvin = numpyro.sample("T", distributions.Uniform(300, 1500))
        x = numpyro.sample("x", distributions.Uniform(0, 0.1))
        numpyro.sample("data", distributions.Normal(model(temperature=kelvin, mole_fraction=x), 0.005), obs=data)

    chain = infer.MCMC(infer.NUTS(cell, dense_mass=True), num_warmup=150, num_samples=200, progress_bar=False)
    chain.run(jax.random.key(1))
    lines = trifid.Lines.from_arrays("CO", 1, **voigt_sum.TABLE)
    fit = trifid.fit(lines, AXIS, data, errors=0.005, quantity="transmittance", path_length=10, mole_fraction=0.01)
    for name, truth in ("T", 750), ("x", 0.015):
        samples = chain.get_samples()[name]
        assert abs(samples.mean() - truth) < 4 * samples.std()
        assert_allclose(samples.std(), fit.uncertainties[name], rtol=0.3)
