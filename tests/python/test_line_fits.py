"""Fits of the lines' own parameters, of several spectra together, and of many scans apart."""

import json
import re
from pathlib import Path

import nist
import numpy as np
import pandas as pd
import pytest
import voigt_sum
from conftest import program
from hartmann_tran import cross_section
from numpy.testing import assert_allclose, assert_array_equal
from scipy.optimize import least_squares
from test_line_profiles import made_up

import trifid

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.filterwarnings("ignore::trifid.TrifidWarning")]
COLUMNS = {"position": "nu", "strength": "sw", "width": "gamma0_air", "shift": "delta0_air", "exponent": "n_gamma0_air"}
COLUMNS |= {"speed-dependence": "SD_gamma_air", "narrowing": "nuVC_air", "self-width": "gamma0_self", "mixing": "y_air"}
GASES = [(296, 0.03, 0.01), (296, 0.3, 0.01), (600, 0.15, 0.01), (296, 0.1, 0.8)]


@pytest.mark.parametrize("factor", [0.6, 1.7])
def test_a_borrowed_self_width_moves_with_the_fitted_one(device, factor):
    table, axis = made_up(1, gases=["air"]).assign(nu=2102.5, sw=1e-19, SD_delta_air=0), np.linspace(2102, 2103, 300)
    data = cross_section(table.to_dict("records"), axis, 296, 0.3, {"air": 1})
    table.assign(gamma0_air=factor * table.gamma0_air, delta0_air=factor * table.delta0_air).to_csv("start.csv")
    gas = {"pressure": 0.3, "mole_fraction": 0.4, "quantity": "cross_section", "device": device}
    fit = trifid.fit("start.csv", axis, data, free="width+shift:2102.5", **gas)
    assert_allclose(list(fit.values.values()), [table.gamma0_air[0], table.delta0_air[0]], 2e-3, 1e-5)
    fit.save_lines("better.csv")
    saved = pd.read_csv("better.csv")
    assert saved.gamma0_self[0] == saved.gamma0_air[0] == pytest.approx(table.gamma0_air[0], 2e-3)


def test_every_parameter_and_its_error_are_scipys(device):
    table = made_up(3, gases=["air", "self"]).assign(
        nu=[2102.2, 2102.5, 2103], sw=[1e-20, 1e-19, 2e-20], SD_delta_air=0
    )
    axis, truth = np.linspace(2102.1, 2102.9, 240), table.loc[1, list(COLUMNS.values())].values.astype(float)
    sizes = np.where(truth > 1000, 1e-3, abs(truth))

    def exact(moves):
        rows = table.to_dict("records")
        rows[1] |= dict(zip(COLUMNS.values(), truth + sizes * moves, strict=True))
        return np.array(
            [1e18 * cross_section(rows, axis, kelvin, atm, {"air": 1 - x, "self": x}, True) for kelvin, atm, x in GASES]
        )

    data = np.random.default_rng(1).normal(exact(0), 3e-4)
    theirs = least_squares(
        lambda moves: (exact(moves) - data).ravel() / 3e-4, np.zeros(truth.size), "3-point", diff_step=1e-3
    )
    errors = sizes * np.sqrt(np.diag(np.linalg.inv(theirs.jac.T @ theirs.jac)))
    start = table.copy()
    start.loc[1, list(COLUMNS.values())] = truth + 0.3 * sizes
    start.to_csv("start.csv")
    gas = dict(zip(("temperature", "pressure", "mole_fraction"), np.transpose(GASES), strict=True))
    gas |= {"quantity": "cross_section", "mixing": True, "device": device}
    fit = trifid.fit("start.csv", axis, 1e-18 * data, errors=3e-22, shared="+".join(COLUMNS) + ":2102.5", **gas)
    assert fit.converged
    assert_allclose((np.array(list(fit.values.values())) - truth - sizes * theirs.x) / errors, 0, atol=0.1)
    assert_allclose(list(fit.uncertainties.values()), errors, rtol=0.01)
    fit.save_lines("better.csv")
    assert_allclose(trifid.spectrum("better.csv", points=axis, **gas).values.ravel(), fit.model, rtol=1e-4)
    assert_allclose(pd.read_csv("better.csv").gamma0_air_err, [0, errors[2], 0], rtol=0.02)
    with pytest.raises(trifid.Error, match="input"):
        fit.save_lines("start.csv")


def test_a_line_of_a_plain_list_takes_a_shape_when_that_is_free(co):
    line = max(co.read(), key=lambda one: one["intensity"])
    name, axis = f"{line['wavenumber']:.3f}", line["wavenumber"] + np.linspace(-0.3, 0.3, 200)
    gas = {"quantity": "transmittance", "pressure": 0.2, "mole_fraction": 1e-3}
    first = trifid.fit(co, axis, trifid.spectrum(co, points=axis, **gas).values, free=f"width:{name}", **gas)
    first.save_lines("all.csv")
    table = pd.read_csv("all.csv")
    assert len(table) == len(co)
    table["SD_gamma_air"] = np.where(table.sw == table.sw.max(), 0.12, 0)
    table.to_csv("shaped.csv")
    data = trifid.spectrum("shaped.csv", points=axis, **gas).values
    program("pack co.par -o co.tfl")
    for lines in co, "co.tfl":
        fit = trifid.fit(lines, axis, data, free=f"width+speed-dependence:{name}", **gas)
        assert_allclose(list(fit.values.values()), [line["air_hwhm"], 0.12], rtol=2e-3)


@pytest.mark.parametrize("case", [nist.carbon_dioxide, nist.oxygen])
def test_nists_spectra_leave_less_than_the_residuals_of_mats(data, case):
    arguments, settings, theirs = case(data)
    fit = trifid.fit(*arguments, **settings)
    assert fit.converged and (nist.residuals_of(fit) < theirs).all()


def test_nists_carbon_dioxide_gives_the_parameters_of_mats_with_its_wings_and_background(data):
    (path, axes, values), settings, residuals = nist.carbon_dioxide(data)
    parts = [part for _, part in pd.read_csv(path.with_name("co2_R16e_mats_fit.csv")).groupby("Spectrum Number")]
    models = [1e-6 * (part["Model (ppm/cm)"] - part.Background).values for part in parts]
    theirs, wings, miss = nist.parameters_of_mats(path, list(zip(axes, models, strict=True)), nist.gases_of(settings))
    assert miss < 0.05 * residuals.min()
    values = [own + wing - 1e-6 * part.Background.values for own, wing, part in zip(values, wings, parts, strict=True)]
    fit = trifid.fit(path, axes, values, **settings | dict.fromkeys(["window", "baseline", "etalon"]))
    assert_allclose(nist.residuals_of(fit), residuals, rtol=0.005)
    theirs[0]["SD_delta_air"] *= theirs[0]["delta0_air"]
    expected = {f"{name}:{nist.R16E}": theirs[0][column] for name, column in nist.SHARED.items()}
    expected |= {f"strength:{nist.R16E}[{k}]": own["sw"] for k, own in enumerate(theirs, 1)}
    for name, value in expected.items():
        assert abs(fit.values[name] - value) < 0.3 * fit.uncertainties[name], name


def test_nists_oxygen_gives_the_parameters_of_mats_with_its_wings_and_weights(data):
    (path, axes, values), settings, residuals = nist.oxygen(data)
    table, terms = pd.read_csv(path), pd.read_csv(path.with_name("o2_mats_fit_baseline.csv"))
    parts = pd.read_csv(path.with_name("o2_mats_fit.csv")).groupby("Spectrum Number")
    errors = []
    for (k, part), gas, size in zip(parts, nist.gases_of(settings), [1, 10, 10, 100], strict=True):
        lines = table.assign(nu=table[f"nu_{k}"], sw=table[f"sw_{k}"] * table.sw_scale_factor)
        values[k - 1] += nist.absorption(lines, axes[k - 1] + terms.x_shift[k - 1], *gas)[1]
        errors.append(1e-8 * size * part["Tau Error (%)"].values)
    fit = trifid.fit(path, axes, values, errors=errors, **settings)
    assert_allclose(nist.residuals_of(fit), residuals, rtol=0.04)
    for _, line in table.query("gamma0_air_vary").iterrows():
        found = {
            column: fit.values[f"{name}:{line.nu}"] for name, column in nist.SHARED.items() if name in nist.O2_SHARED
        }
        found |= {f"sw_{k}": 1e24 * fit.values[f"strength:{line.nu}[{k}]"] for k in range(1, 5)}
        found |= {f"nu_{k}": fit.values[f"position:{line.nu}[{k}]"] + terms.x_shift[k - 1] for k in range(1, 5)}
        for column, value in found.items():
            assert abs(value - line[column]) < 0.3 * line[f"{column}_err"], column


def test_nists_files_are_fitted_as_they_are(data):
    folder = data / "physics/measured"
    files = " ".join(str(folder / f"o2_{name}.csv") for name in ("190510_2per_43", "190510_2per_55", "190513_2per_82"))
    found = json.loads(
        program(
            f"fit {folder}/o2_mats_fit_lines.csv --data {files}"
            " --columns '4:MHz,Alpha - Corrected:ppm/cm' -x 0.01949 -T 24.75C"
            " -p 60.124Torr,49.824Torr,34.973Torr --baseline 1 --etalon 0.7865 --json --plot fit.svg -o fit.csv"
            f" --shared position+strength+width+speed-dependence:{nist.O2_LINES} --free period"
            " --save-lines new.csv --bounds width:13156.28=0.04:0.05"
        )
    )
    assert found["residual_rms"] < 4e-9 and abs(found["parameters"]["width:13156.28"]["value"] - 0.0447) < 1e-3
    assert set(pd.read_csv("fit.csv", comment="#").spectrum) == {1, 2, 3}
    assert len(re.findall("<polyline|class='dots'", Path("fit.svg").read_text())) == 9


@pytest.mark.parametrize("quantity", ["transmittance", "optical_depth"])
def test_etalons_and_their_periods_are_found(quantity):
    axis = np.linspace(2095, 2115, 1000)
    depth, fringes = voigt_sum.exact(axis, 500, 1, 0.01) * 5, 0.01 * np.sin(2 * np.pi * (axis - 2105) / 1.3 + 0.4)
    data = 700 * np.exp(-depth) * (1 + fringes) if quantity == "transmittance" else depth + 3 + fringes
    lines = trifid.Lines.from_arrays("CO", 1, **voigt_sum.TABLE)
    fit = trifid.fit(
        lines,
        axis,
        data,
        "T,x,period",
        quantity=quantity,
        path_length=5,
        mole_fraction=0.02,
        temperature=400,
        etalon=1.32,
        baseline=0,
    )
    assert_allclose([fit.values[name] for name in ("T", "x", "period1")], [500, 0.01, 1.3], rtol=1e-4)
    assert_allclose(fit.values["etalon1_cos"] / fit.values["etalon1_sin"], np.tan(0.4), rtol=1e-3)


@pytest.fixture
def scans():
    axis, kelvins = np.linspace(2095, 2115, 300), np.linspace(400, 900, 12)
    clean = np.exp([-10 * voigt_sum.exact(axis, kelvin, 1, 0.01) for kelvin in kelvins])
    gas = {"quantity": "transmittance", "path_length": 10, "temperature": 600, "mole_fraction": 0.02}
    return (
        trifid.Lines.from_arrays("CO", 1, **voigt_sum.TABLE),
        axis,
        np.random.default_rng(2).normal(clean, 1e-3),
        kelvins,
        gas,
    )


def test_columns_that_are_lettered_name_no_quantity(scans):
    lines, axis, data, kelvins, gas = scans
    np.savetxt("scans.csv", np.column_stack([axis, *data[:3]]), delimiter=",", header="wavenumber,a,b,c", comments="")
    assert_allclose(trifid.fit(lines, "scans.csv", columns=[1, 2], **gas).values["T"], kelvins[0], rtol=5e-3)


def test_a_failed_scan_is_flagged_and_the_rest_go_on(scans, device):
    lines, axis, data, kelvins, gas = scans
    data[3], data[5], data[7, 40:60] = np.nan, 1.01, np.nan
    with pytest.warns(trifid.TrifidWarning, match="2 of 12 scans failed"):
        fits = trifid.fit(lines, axis, data, device=device, **gas)
    assert_array_equal(np.flatnonzero(~fits.converged), [3, 5])
    assert np.isnan(fits.values["T"][3]) and "gap" in fits[3].message and "do not determine" in fits[5].message
    assert (abs(fits.values["T"] - kelvins) < 4 * fits.uncertainties["T"])[fits.converged].all()
    alone = trifid.fit(lines, axis, data[7], device=device, **gas)
    assert fits[7].values == alone.values and fits[7].model.size == 280


def test_scans_come_as_columns_or_files(scans, co):
    _, axis, _, kelvins, gas = scans
    data = trifid.spectrum(co, points=axis, **gas | {"temperature": kelvins}).values
    pd.DataFrame({"wavenumber": axis} | {f"t = {k} s": row for k, row in enumerate(data)}).to_csv(
        "all.csv", index=False
    )
    for k, row in enumerate(data):
        np.savetxt(f"{k:02}.txt", np.column_stack([axis, row])[k:])
    Path("04.txt").write_text("the laser was off\n")
    start = "fit co.par --quantity transmittance -L 10 -T 600 -x 1% --free T,x"
    program(f"{start} --data all.csv --scans all -o columns.csv --plot scans.svg")
    assert_allclose(pd.read_csv("columns.csv", comment="#").T_K, kelvins, rtol=1e-4)
    assert len(json.loads(program(f"{start} --data all.csv --scans 2-4,7 --json"))["scans"]) == 4
    assert "04.txt has no rows" in program(
        f"{start} --data {' '.join(f'{k:02}.txt' for k in range(12))} -o files.csv", 1
    )
    assert_allclose(pd.read_csv("files.csv", comment="#").T_K, np.where(np.arange(12) == 4, np.nan, kelvins), rtol=1e-4)
    assert "input" in program(f"{start} --data 00.txt 01.txt -o 01.txt", 2)


def test_spectra_share_one_variable_and_keep_another(scans):
    lines, axis, data, kelvins, gas = scans
    fit = trifid.fit(lines, axis, data, free="T", shared="x", **gas)
    assert abs(fit.values["x"] - 0.01) < 4 * fit.uncertainties["x"] < 2e-5
    assert_allclose([fit.values[f"T[{k + 1}]"] for k in range(12)], kelvins, rtol=5e-3)


@pytest.mark.parametrize("seed", range(6))
@pytest.mark.parametrize(("free", "x"), [("x,L", 0.01), ("T,x,L", 0.002), ("T,p,x,L", 0.03)])
def test_nearly_degenerate_variables_converge_and_are_named(co, free, x, seed):
    axis = np.linspace(2140, 2160, 600)
    gas = {"quantity": "transmittance", "temperature": 700, "mole_fraction": x, "path_length": 0.1 / x}
    data = np.random.default_rng(seed).normal(clean := trifid.spectrum(co, points=axis, **gas).values, 1e-3)
    with pytest.warns(trifid.TrifidWarning, match="nearly degenerate"):
        fit = trifid.fit(co, axis, data, free, **gas | {"mole_fraction": 2 * x, "path_length": 0.07 / x})
    assert fit.converged, fit.message
    assert {"x", "L"} <= set(fit.degenerate) and (fit.residual**2).sum() < ((data - clean) ** 2).sum() + 1e-6


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        ({"free": "width:2300.00001"}, "the nearest is at"),
        ({"free": "breadth:2147.08"}, "use one of: position"),
        ({"free": "narrowing:2147.08", "profile": "sdv"}, "the profile lacks"),
        ({"free": "mixing:2147.08"}, "give mixing too"),
        ({"shared": "T"}, "is for several spectra"),
        ({"free": "period"}, "etalon is missing"),
    ],
)
def test_what_cannot_be_fitted_is_refused(co, settings, words):
    with pytest.raises(trifid.ArgumentError, match=words):
        trifid.fit(co, np.linspace(2140, 2150, 50), np.ones(50), quantity="transmittance", **settings)
