"""Lines, spectra and fits, against a Voigt sum made with SciPy."""

import itertools
import pickle

import astropy.units as u
import matplotlib
import numpy as np
import pytest
from astropy import constants
from conftest import DEVICES
from numpy.testing import assert_allclose, assert_array_equal
from voigt_sum import TABLE, exact

import trifid

matplotlib.use("agg")
RANDOM = np.random.default_rng(4)
GRID = {"range": (2100, 2110), "step": 0.01}


@pytest.fixture(scope="module")
def lines():
    return trifid.Lines.from_arrays("CO", 1, **TABLE)


def test_spectra_at_arrays_of_conditions(lines, device):
    k = trifid.spectrum(lines, **GRID, temperature=[300, 900], pressure=[[1], [0.3]], mole_fraction=0.1, device=device)
    assert (k.values.shape, k.axis_unit, k.unit, k.report.device) == ((2, 2, 1001), "cm-1", "cm-1", device)
    assert_allclose(k.values[1, 0], exact(k.axis, 300, 0.3, 0.1), rtol=2e-3)
    assert_allclose(k.values[0, 1], exact(k.axis, 900, 1, 0.1), rtol=2e-3)


def test_quantities_are_converted(lines):
    k = trifid.spectrum(
        lines, ([2100, 2110] / u.cm).to("um", u.spectral()), 1 / u.m,
        temperature=100 * u.deg_C, pressure=0.5 * u.bar, mole_fraction=2 * u.percent,
    )  # fmt: skip
    assert_allclose(k.axis[[0, 1, -1]], [2100, 2100.01, 2110])
    assert_allclose(k.values, exact(k.axis, 373.15, 0.5 / 1.01325, 0.02), rtol=2e-3)
    with pytest.raises(trifid.ArgumentError, match="pressure is in m"):
        trifid.spectrum(lines, **GRID, pressure=1 * u.m)


def test_a_plan_with_layers_and_derivatives(lines):
    plan = trifid.SpectrumPlan(lines, **GRID, quantity="optical_depth")
    layers = [{"temperature": 900, "path_length": 2 * u.m}, {"pressure": 0.5}]
    depth = plan(400, 1, 0.01, layers=layers, gradient="T@2,x")
    assert_allclose(depth.values, 200 * exact(depth.axis, 900, 1, 0.01) + exact(depth.axis, 400, 0.5, 0.01), rtol=2e-3)
    slope = exact(depth.axis, 400.5, 0.5, 0.01) - exact(depth.axis, 399.5, 0.5, 0.01)
    assert_allclose(depth.derivatives["T@2"], slope, atol=1e-3 * abs(slope).max())
    assert_allclose(depth.derivatives["x"], depth.values / 0.01, rtol=3e-3)


def test_an_opaque_gas_is_a_black_body(co_file):
    glow = trifid.spectrum(
        co_file, (4600, 4700), 1, axis="nm", quantity="radiance", slit="gaussian:2nm",
        temperature=1000, pressure=10, path_length=1e4, mole_fraction={"CO": 1},
    )  # fmt: skip
    h, c, length = constants.h, constants.c, glow.axis * u.nm
    planck = 2 * h * c**2 / length**5 / np.expm1(h * c / (length * constants.k_B * 1000 * u.K)) / u.sr
    assert_allclose(glow.values, planck.to_value(u.Unit(glow.unit, format="cds")), rtol=1e-3)


def test_out_of_equilibrium(co_file):
    same = dict(range=(2100, 2150), step=0.02, quantity="radiance", mole_fraction=0.01)
    equal = trifid.spectrum(co_file, temperature=800, **same).values
    assert_allclose(trifid.spectrum(co_file, tvib=800, trot=800, **same).values, equal, atol=2e-3 * equal.max())
    assert trifid.spectrum(co_file, trot=800, populations={0: 0.6, 1: 0.4}, **same).values.sum() > 5 * equal.sum()


def test_a_fit_recovers_the_gas_from_a_descending_axis_with_gaps(lines):
    axis = np.linspace(2110, 2100, 700)
    data = np.exp(-10 * exact(axis, 700, 1, 0.02)) + RANDOM.normal(0, 1e-3, 700)
    data = np.ma.array(np.where(axis > 2109, 5, data), mask=axis > 2109)
    start = dict(quantity="transmittance", temperature=500, mole_fraction=0.01, path_length=10)
    fit = trifid.fit(lines, axis, data, errors=1e-3, baseline=0, **start)
    assert fit.converged and fit.reduced_chi_square == pytest.approx(1, abs=0.2)
    assert abs(fit.values["T"] - 700) < 4 * fit.uncertainties["T"] < 5
    assert abs(fit.values["x"] - 0.02) < 4 * fit.uncertainties["x"] < 2e-4
    assert_allclose(fit.model + fit.residual, data.compressed()[::-1])
    with pytest.warns(trifid.TrifidWarning, match="bound"):
        assert trifid.fit(lines, axis, data, bounds={"T": (None, 600)}, **start).at_bound == ["T"]
    with pytest.warns(trifid.TrifidWarning, match="did not converge"):
        assert not trifid.fit(lines, axis, data, iterations=1, **start).converged


def test_saving_and_plotting(lines, tmp_path):
    k = trifid.spectrum(lines, **GRID)
    k.save(tmp_path / "k.npy")
    k.save(tmp_path / "k.csv")
    assert_array_equal(np.load(tmp_path / "k.npy"), np.c_[k.axis, k.values])
    assert_allclose(list(trifid.read_table(tmp_path / "k.csv").values()), [k.axis, k.values], rtol=1e-6)
    assert_array_equal(k.plot(tmp_path / "k.png").lines[-1].get_ydata(), k.values)
    k.plot(tmp_path / "k.svg")
    assert (tmp_path / "k.png").read_bytes()[1:4] == b"PNG" and "<svg" in (tmp_path / "k.svg").read_text()


def test_packing_and_preparing(tmp_path):
    packer = trifid.Packer(tmp_path / "list.tfl")
    packer.add_arrays(5, 1, **TABLE)
    assert len(packer.finish()) == 30
    packed = trifid.Lines(tmp_path / "list.tfl")
    assert_allclose(packed.read()["wavenumber"], np.sort(TABLE["wavenumber"]), rtol=1e-9)
    assert packed.species[0].intensity_sum_cm == pytest.approx(TABLE["intensity"].sum(), rel=1e-5)
    plan = trifid.SpectrumPlan(packed, **GRID)
    assert plan.prepare((500, 900), 1, (0, 0.1)).merged_lines == 0
    k = plan(600, 1, 0.1)
    assert_allclose(k.values, exact(k.axis, 600, 1, 0.1), rtol=2e-3)


def test_compare(lines):
    for more in {}, {"quantity": "transmittance"}:
        rows = trifid.compare("spectrum", lines, (2100, 2101), 0.01, devices=["cpu", "check"], **more)
        assert rows[1].device == "check" and rows[1].agrees


def test_errors_are_typed_and_warnings_are_warnings(lines, tmp_path):
    (tmp_path / "bad.par").write_text("not a line list\n")
    with pytest.raises(OSError, match=r"absent\.par"):
        trifid.Lines(tmp_path / "absent.par")
    with pytest.raises(trifid.FormatError, match=r"bad\.par"):
        trifid.Lines(tmp_path / "bad.par")
    with pytest.raises(trifid.DataError):
        trifid.spectrum(lines, **GRID, temperature=1e5)
    with pytest.warns(trifid.TrifidWarning) as caught:
        trifid.spectrum(lines, (2100, 2110), 1, pressure=0.001)
    assert caught[0].filename == __file__


def test_hydrogen_follows_rydberg():
    rydberg = (constants.Ryd / (1 + constants.m_e / constants.m_p)).to_value("1 / AA")
    for series, lower in {"Ly": 1, "H": 2, "Pa": 3, "Br": 4}.items():
        for jump, letter in enumerate(["alpha", "beta", "gamma"], 1):
            expected = 1 / (rydberg * (lower**-2 - (lower + jump) ** -2))
            assert trifid.speclines.wavelength(f"{series}-{letter}") == pytest.approx(expected, rel=2e-5)


def test_speclines_in_air_and_at_redshift():
    for name in trifid.speclines.names():
        number, vacuum = name.split()[-1], trifid.speclines.wavelength(name)
        if number.isdigit():
            in_air = vacuum > 2000 and not name.startswith(("Fe II", "Mg II"))
            assert trifid.speclines.wavelength(name, air=in_air) == pytest.approx(int(number), abs=0.6), name
    assert trifid.speclines.wavelength("halpha", air=True) == pytest.approx(6562.8, abs=0.02)
    assert_allclose(trifid.speclines.observed("Lyman α", [0, 3]), [1215.67, 4862.68])  # noqa: RUF001
    assert trifid.speclines.redshift("OIII_5007", 1.0016478 * u.um) == pytest.approx(1)
    with pytest.raises(trifid.ArgumentError, match="5007"):
        trifid.speclines.wavelength("O III")


def test_quantiles_are_numpys(lines):
    k = trifid.spectrum(lines, **GRID, temperature=[300, 900])
    edges, shares = [2100, 2102.505, 2102.515, 2111], [0, 0.001, 0.3, 0.5, 0.997, 1]
    found = k.quantiles(edges, shares)
    for at, (low, high) in enumerate(itertools.pairwise(edges)):
        inside = k.values[:, (k.axis >= low) & (k.axis < high)]
        assert_allclose(found[:, at], np.quantile(inside, shares, axis=1, method="hazen").T, rtol=1e-12)
    with pytest.raises(trifid.ArgumentError, match="holds no point"):
        k.quantiles([2200, 2201], shares)


def test_a_team_shares_one_spectrum_or_many(lines):
    team = trifid.Device(",".join(DEVICES + DEVICES))
    assert sorted(member.id for member in team.members) == sorted(DEVICES)
    assert pickle.loads(pickle.dumps(team)) == team and (team == trifid.Device("cpu")) == (len(DEVICES) == 1)
    one = trifid.spectrum(lines, (2090, 2120), 0.001, temperature=700, device=team)
    assert_allclose(one.values, exact(one.axis, 700, 1, 1), rtol=1e-3, atol=1e-6 * one.values.max())
    many = trifid.spectrum(lines, **GRID, temperature=np.linspace(300, 900, 70), device=team)
    for row, kelvin in zip(many.values, np.linspace(300, 900, 70), strict=True):
        assert_allclose(row, exact(many.axis, kelvin, 1, 1), rtol=1e-3, atol=1e-6 * row.max())


def test_errors_follow_the_datas_unit_and_inputs_are_copied(co):
    points, gas = np.linspace(2140, 2150, 300), {"quantity": "transmittance", "mole_fraction": 0.01}
    plan = trifid.SpectrumPlan(co, points=points, quantity="transmittance")
    points += 1
    assert plan(900, 1, 0.01).axis[0] == 2140
    data = trifid.spectrum(co, points=points, temperature=900, **gas).values
    spreads = [
        trifid.fit(co, points, values, "T", errors=errors, temperature=800, **gas).uncertainties["T"]
        for values, errors in ((data, 0.002), (100 * data * u.percent, 0.2), (data, 0.2 * u.percent))
    ]
    assert_allclose(spreads, spreads[0], rtol=1e-3)
