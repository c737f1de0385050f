"""What the one engine gives users: smooth results, faint gaps, Jacobians of many layers, grids and several devices."""

import h5py
import numpy as np
import pytest
from conftest import program
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import curve_fit
from voigt_sum import TABLE, exact

import trifid

FEW = trifid.Lines.from_arrays("CO", 1, **TABLE)


def crowd(count, low, high):
    random = np.random.default_rng(count)
    energy = random.uniform(0, 8000, count).round(4)
    return trifid.Lines.from_arrays(
        "CO2",
        1,
        wavenumber=random.uniform(low, high, count).round(6),
        intensity=10 ** random.uniform(-26, -22, count) * np.exp(-energy / 205.7),
        lower_state_energy=energy,
        air_hwhm=random.uniform(0.05, 0.078, count).round(4),
        self_hwhm=random.uniform(0.06, 0.11, count).round(3),
        air_exponent=random.uniform(0.55, 0.83, count).round(2),
    )


@pytest.mark.parametrize("setup", [{}, {"quantity": "transmittance", "slit": "gaussian:0.1"}], ids=["k", "slit"])
@pytest.mark.parametrize("lines", [FEW, crowd(200_000, 2095, 2115)], ids=["few", "many"])
def test_scipy_fits_by_finite_differences(lines, setup):
    plan = trifid.SpectrumPlan(lines, (2100, 2110), 0.01, **setup)
    truth = plan(1200, 0.5, 0.02).values
    noise = 1e-3 * np.ptp(truth)
    data = truth + np.random.default_rng(1).normal(0, noise, truth.size)
    found, covariance = curve_fit(lambda _, kelvin, x: plan(kelvin, 0.5, x).values, None, data, (1000, 0.03))
    slopes = np.array(list(plan(1200, 0.5, 0.02, gradient=["T", "x"]).derivatives.values()))
    expected = noise * np.sqrt(np.diag(np.linalg.inv(slopes @ slopes.T)))
    assert_allclose(np.sqrt(np.diag(covariance)), expected, rtol=0.1)
    assert np.all(abs(found - [1200, 0.02]) < 4 * expected)


def test_a_small_step_keeps_the_contract():
    for kelvin in (296, 296.005, 296.009, 296.012):
        spectrum = trifid.spectrum(FEW, (2100, 2110), 0.01, temperature=kelvin, mole_fraction=0.01)
        assert_allclose(spectrum.values, exact(spectrum.axis, kelvin, 1, 0.01), rtol=1e-4)


def test_the_gaps_of_a_thin_gas_are_right(co):
    gas = {"temperature": 1000, "pressure": 1e-6, "mole_fraction": 0.01, "range": (2050, 2250), "step": 0.002}
    direct = trifid.spectrum(co, **gas, method="direct", tolerance=1e-6).values
    for method in ("auto", "matrix"):
        assert_allclose(trifid.spectrum(co, **gas, method=method).values, direct, 1e-3, 1e-18 * direct.max())


def test_each_layers_jacobian_is_dimmed_by_those_in_front():
    layers = [{"temperature": 305 + 90 * k, "pressure": 1 - k / 10, "path_length": 3 + k} for k in range(7)]
    setup = {"range": (2100, 2110), "step": 0.01, "quantity": "radiance", "mole_fraction": 0.01, "tolerance": 1e-6}
    found = trifid.spectrum(FEW, layers=layers, gradient=["T@each", "x", "L@3", "p@6"], **setup).derivatives
    for name, key, k in [
        ("T@1", "temperature", 0),
        ("T@3", "temperature", 2),
        ("T@7", "temperature", 6),
        ("L@3", "path_length", 2),
        ("p@6", "pressure", 5),
    ]:
        step = 1e-4 * layers[k][key]
        moved = [
            [{**one, key: one[key] + sign * step} if one is layers[k] else one for one in layers] for sign in (1, -1)
        ]
        above, below = (trifid.spectrum(FEW, layers=each, **setup).values for each in moved)
        assert_allclose(found[name], (above - below) / (2 * step), atol=1e-4 * abs(found[name]).max(), err_msg=name)


def test_repeated_calls_prepare_for_themselves():
    lines = crowd(400_000, 2300, 2300.5)
    plan = trifid.SpectrumPlan(lines, (2300.1, 2300.4), 0.002, quantity="transmittance", device="cpu")
    runs = [plan(kelvin, 0.1, 0.1) for kelvin in [1400, 1600, *np.linspace(1410, 1590, 150)]]
    assert "prepared" not in runs[10].report.method and "prepared" in runs[-1].report.method
    alone = trifid.spectrum(lines, (2300.1, 2300.4), 0.002, temperature=1590, pressure=0.1, mole_fraction=0.1)
    assert_allclose(-np.log(runs[-1].values), alone.values, rtol=1e-3)


@pytest.mark.parametrize(
    "setup",
    [
        {"axis": "nm", "range": (4700, 4780), "step": 0.002},
        {"range": (2090, 2120), "step": 0.01, "slit": "gaussian:0.3"},
    ],
)
def test_devices_share_one_line_of_sight(setup):
    ids = [device.id for device in trifid.devices() if device.id.startswith("opencl")]
    if not ids:
        pytest.skip("there is only one device")
    setup = {**setup, "quantity": "radiance", "temperature": 905, "mole_fraction": 0.01, "gradient": "T"}
    one, shared = (trifid.spectrum(FEW, **setup, device=device) for device in ("cpu", f"cpu,{ids[0]}"))
    assert_allclose(shared.values, one.values, atol=1e-3 * one.values.max())
    assert_allclose(shared.derivatives["T"], one.derivatives["T"], atol=1e-3 * abs(one.derivatives["T"]).max())


def test_a_grid_from_python_is_the_programs(co_file, here):
    grid = {"temperature": [500, 1000], "pressure": "1e-6bar:1bar:3:log"}
    words = f"grid {co_file} -T 500,1000 -p 1e-6bar:1bar:3:log --range 2140 2150"
    for name, options, keywords in (
        ("xsecarr", "--step 0.001", {"step": 0.001}),
        ("kcoeff", "--bins R=1000", {"bins": "R=1000"}),
    ):
        trifid.grid(co_file, "CO_a.h5", (2140, 2150), **grid, **keywords)
        program(f"{words} {options} -o CO_b.h5")
        with h5py.File("CO_a.h5") as ours, h5py.File("CO_b.h5") as theirs:
            assert_array_equal(ours[name], theirs[name])
            assert ours.attrs["trifid_inputs"] == theirs.attrs["trifid_inputs"]
            assert np.min(ours[name]) > 1e-40
