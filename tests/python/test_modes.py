"""CO2 with a temperature for each mode, Treanor's populations, and slits with Lorentzian wings."""

import numpy as np
import pytest
import voigt_sum
from numpy.testing import assert_allclose
from scipy.special import voigt_profile

import trifid

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.filterwarnings("ignore::trifid.TrifidWarning")]
C2 = 1.438776877
DISCHARGE = {"pressure": "20mbar", "path_length": 10, "mole_fraction": 0.0657, "quantity": "transmittance"}
DISCHARGE |= {"isotopologues": [1, 2], "trot": 491, "tvib": 517, "tvib3": 2641, "distribution": "treanor"}


def test_klarenaars_discharge(data, device):
    lines, file = (
        data / "lines/cdsd/cdsd_hitemp_09_fragment.txt",
        data / "physics/measured/co2_discharge_klarenaar2017.csv",
    )
    axis, measured = np.loadtxt(file, delimiter=",", unpack=True)
    grid = np.arange(2284.221, 2284.6, 0.001)
    miss = trifid.spectrum(lines, points=grid, device=device, **DISCHARGE).values - np.interp(grid, axis, measured)
    assert np.linalg.norm(miss) / miss.size < 0.003  # RADIS's measure and limit
    fit = trifid.fit(lines, file, free="Tvib3,x,shift", device=device, **DISCHARGE | {"tvib3": 1800})
    assert fit.converged and abs(fit.values["Tvib3"] - 2641) < 250


@pytest.mark.parametrize("distribution", ["boltzmann", "treanor"])
def test_modes_have_their_derivatives_and_agree_with_one_temperature(data, distribution):
    plan = trifid.SpectrumPlan(
        data / "lines/cdsd/cdsd_hitemp_09_fragment.txt", (2284, 2285), 0.005, tolerance=1e-6, quantity="radiance"
    )
    gas = {"trot": 500, "tvib1": 700, "tvib2": 600, "tvib3": 2000, "mole_fraction": 0.1, "distribution": distribution}
    for name, slope in plan(gradient="tvib1,tvib2,tvib3,trot", **gas).derivatives.items():
        above, below = (plan(**gas | {name: gas[name] + step}).values for step in (0.5, -0.5))
        assert_allclose(slope, above - below, atol=1e-3 * abs(slope).max())
    same = plan(tvib=900, tvib1=900, tvib3=900, trot=900, distribution=distribution).values
    assert_allclose(same, plan(900).values, rtol=1e-4)


def test_a_mode_is_populated_by_its_own_temperature(data):
    """Against the shares that harmonic modes give the two levels of the band head."""
    lines = trifid.Lines(data / "lines/hitran/co2_626_bandhead_2380-2400.par", levels=True)
    gas, temperatures = {"trot": 400, "pressure": 0.1, "mole_fraction": 0.01}, np.array([500, 500, 1200])
    quanta = np.exp(-C2 * np.array([1333.9, 667.4, 2349.1]) / temperatures)
    ground = (1 - quanta[0]) * (1 - quanta[1]) ** 2 * (1 - quanta[2])
    given = {(0, 0, 0, 0, 1): ground, (0, 0, 0, 1, 1): ground * quanta[2]}
    own = trifid.spectrum(lines, (2386, 2396), 0.01, tvib=500, tvib3=1200, **gas).values
    assert_allclose(
        own,
        trifid.spectrum(lines, (2386, 2396), 0.01, tvib=500, populations=given, **gas).values,
        atol=0.01 * own.max(),
    )


def test_treanors_populations_of_carbon_monoxide(co_file):
    lines = trifid.Lines(co_file, isotopologues=1, levels=True)
    v = np.arange(16)
    energy = 2143.27 * v - 13.25 * v * (v - 1)
    shares = np.exp(-C2 * (2143.27 * v / 2500 + (energy - 2143.27 * v) / 600))
    shares /= 1.9225 - 0.0175 * v  # a level's share includes its rotational sum, kT / B
    gas = {"tvib": 2500, "trot": 600, "mole_fraction": 0.01, "quantity": "optical_depth"}
    given = trifid.spectrum(lines, (1950, 2250), 0.02, populations=dict(enumerate(shares / shares.sum())), **gas).values
    assert_allclose(trifid.spectrum(lines, (1950, 2250), 0.02, distribution="treanor", **gas).values, given, rtol=0.01)
    assert abs(trifid.spectrum(lines, (1950, 2250), 0.02, **gas).values / given - 1).max() > 0.2


def test_what_has_no_modes_is_refused(co_file):
    with pytest.raises(trifid.ArgumentError, match="only CO2 has modes"):
        trifid.spectrum(co_file, (2100, 2101), tvib3=2000)
    with pytest.raises(trifid.ArgumentError, match="give a vibrational temperature"):
        trifid.spectrum(co_file, (2100, 2101), distribution="treanor")


@pytest.mark.parametrize(("gauss", "lorentz"), [(0, 0.3), (0.4, 0.1), (0.02, 0.01), (0.5, 1e-4)])
@pytest.mark.parametrize("tolerance", [1e-3, 1e-5])
def test_slits_with_lorentzian_wings(gauss, lorentz, tolerance):
    slit = trifid.Slit("voigt", gauss, top=lorentz) if gauss else f"lorentzian:{lorentz}"
    lines = trifid.Lines.from_arrays("CO", 1, **voigt_sum.TABLE)
    found = trifid.spectrum(
        lines, (2100, 2110), 0.25, slit=slit, quantity="emissivity", mole_fraction=0.1, tolerance=tolerance
    )
    reach, step = max(128 * lorentz, 6 * gauss), 0.002
    fine = np.arange(2100 - 40, 2110 + 40, step)
    offsets = abs(found.axis[:, None] - fine)
    weights = (
        voigt_profile(offsets, gauss / 2.35482005, lorentz / 2) * np.sin(np.pi * np.clip(offsets / reach, 0.5, 1)) ** 2
    )
    exact = weights @ -np.expm1(-voigt_sum.exact(fine, 296, 1, 0.1)) / weights.sum(1)
    assert_allclose(found.values, exact, atol=tolerance * exact.max())
