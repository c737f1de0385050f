"""Speed dependence, narrowing and line mixing, from the lists that have them."""

import json
import pickle
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import program
from hartmann_tran import cross_section, profile
from numpy.testing import assert_allclose, assert_array_equal

import trifid

pytestmark = [pytest.mark.usefixtures("here"), pytest.mark.filterwarnings("ignore::trifid.TrifidWarning")]
REPLY_COLUMNS = [
    *(f"{name}_air_296" for name in ("gamma_HT_0", "gamma_HT_2", "delta_HT_0", "delta_HT_2")),
    *("eta_HT_air", "nu_HT_air", "Y_HT_air_296", "Y_SDV_air_296", "n_self", "delta_self"),
]


def sigma(lines, points, **settings):
    return trifid.spectrum(lines, points=points, quantity="cross_section", **{"device": "cpu"} | settings)


def profiles_of(spectrum):
    return next(line for line in spectrum.to_bytes("txt").decode().splitlines() if "profiles" in line)


def made_up(count=30, seed=1, gases=("air", "self", "He")):
    random = np.random.default_rng(seed)
    table = {"molec_id": 5, "local_iso_id": 1, "nu": np.sort(random.uniform(2100, 2106, count))}
    table |= {"sw": 10 ** random.uniform(-22, -19, count), "elower": random.uniform(0, 1500, count)}
    ranges = {"gamma0": (0.03, 0.09), "delta0": (-0.01, 0.01), "SD_gamma": (0, 0.2), "SD_delta": (-0.5, 0.5)}
    ranges |= {"nuVC": (0, 0.03), "eta": (0, 0.4), "y": (-0.002, 0.002), "n_delta0": (0, 3e-5), "n_delta2": (0, 3e-6)}
    ranges |= dict.fromkeys(["n_gamma0", "n_gamma2", "n_nuVC", "n_y"], (0.5, 1))
    return pd.DataFrame(
        table | {f"{name}_{gas}": random.uniform(*ends, count) for gas in gases for name, ends in ranges.items()}
    )


def test_the_oracle_has_hapis_values():
    shape = profile(np.array([-0.05, 0, 1]), 0.006 / np.sqrt(np.log(2)), 0.02 - 0.002j, 0.002 - 0.0002j, 0.003, 0.2)
    assert_allclose(shape.real + 0.02 * shape.imag, [2.28677521, 15.1954453, 0.012689508], rtol=1e-7)


@pytest.mark.parametrize("tolerance", [1e-3, 1e-6])
def test_a_mixture_and_its_derivatives(device, tolerance):
    (table := made_up()).to_csv("lines.csv")
    axis, rows = np.linspace(2099, 2107, 500), table.to_dict("records")

    def exact(kelvin=520, atm=0.3, own=0.2, helium=0.3):
        return cross_section(rows, axis, kelvin, atm, {"air": 1 - own - helium, "self": own, "He": helium}, True)

    gas = {"temperature": 520, "pressure": 0.3, "mole_fraction": {"CO": 0.2, "He": 0.3}, "mixing": True}
    found = sigma("lines.csv", axis, gradient="T,p,CO,He", tolerance=tolerance, device=device, **gas)
    assert_allclose(found.values, exact(), rtol=tolerance)
    for name, key, value in ("T", "kelvin", 520), ("p", "atm", 0.3), ("CO", "own", 0.2), ("He", "helium", 0.3):
        slope = (exact(**{key: 1.0001 * value}) - exact(**{key: 0.9999 * value})) / (2e-4 * value)
        assert_allclose(found.derivatives[name], slope, atol=max(tolerance, 1e-5) * abs(slope).max())


@pytest.mark.parametrize("atm", [0, 1e-5, 0.02, 1, 100])
@pytest.mark.parametrize("kind", ["hydrogen", "microwave"])
def test_hard_lines_keep_the_contract(kind, atm):
    """Hydrogen's narrowing and shifts dwarf its widths, and a microwave line has almost no Doppler width."""
    table = made_up(6, gases=["air"])
    if kind == "hydrogen":
        table = table.assign(
            molec_id=45, gamma0_air=table.gamma0_air / 40, nuVC_air=0.04, delta0_air=-0.003, SD_delta_air=-0.6
        )
    else:
        table = table.assign(nu=table.nu - 2098)
    table.to_csv("lines.csv")
    offsets = np.geomspace(1e-7, 1.5, 60)
    axis = np.sort(np.concatenate([table.nu[2] - offsets, table.nu[2] + offsets]))
    exact = cross_section(table.to_dict("records"), axis, 250, max(atm, 1e-30), {"air": 1})
    for tolerance in 1e-3, 1e-5:
        found = sigma("lines.csv", axis, temperature=250, pressure=atm, tolerance=tolerance).values
        floor = 1e-15 * tolerance if atm > 0 else 1e-14  # in a vacuum, the oracle has only rounding in its wings
        assert_allclose(found, exact, rtol=tolerance, atol=floor * exact.max())


def test_a_simpler_profile_can_be_chosen():
    (table := made_up(gases=["air"])).to_csv("lines.csv")
    axis = np.linspace(2100, 2106, 400)
    for name, dropped, count in [
        ("ht", {}, "30 Hartmann-Tran"),
        ("sdv", {"nuVC_air": 0, "eta_air": 0}, "30 speed-dependent"),
        (
            "voigt",
            dict.fromkeys(["nuVC_air", "eta_air", "SD_gamma_air", "SD_delta_air", "n_delta2_air"], 0),
            "30 Voigt",
        ),
    ]:
        found = sigma("lines.csv", axis, temperature=400, pressure=0.1, profile=name)
        assert_allclose(
            found.values, cross_section(table.assign(**dropped).to_dict("records"), axis, 400, 0.1, {"air": 1}), 1e-3
        )
        assert count in profiles_of(found)


def test_plain_and_shaped_lines_add_up_in_every_kind_of_list():
    table = made_up(60, gases=["air"])
    table.loc[::2, ["SD_gamma_air", "SD_delta_air", "nuVC_air", "eta_air", "n_delta0_air", "n_delta2_air"]] = 0
    table.loc[1, "nu"] = table.nu[0]
    table.round({name: 4 for name in table if name.startswith(("gamma0", "n_gamma0", "delta0"))}).to_csv("lines.csv")
    axis = np.linspace(2100, 2106, 300)
    exact = cross_section(pd.read_csv("lines.csv").to_dict("records"), axis, 700, 0.2, {"air": 1})
    program("pack lines.csv -o first.tfl")
    program("pack first.tfl --line-range 2000 2200 -o second.tfl")
    for lines in "lines.csv", "first.tfl", "second.tfl", pickle.loads(pickle.dumps(trifid.Lines("lines.csv"))):
        found = sigma(lines, axis, temperature=700, pressure=0.2)
        assert_allclose(found.values, exact, rtol=1e-3)
        assert "30 Hartmann-Tran, 0 speed-dependent Voigt, 30 Voigt" in profiles_of(found)
    means = trifid.spectrum(
        "lines.csv", (2101, 2105), 1, sampling="average", quantity="cross_section", temperature=700, pressure=0.2
    )
    fine = cross_section(
        pd.read_csv("lines.csv").to_dict("records"), 2100.5 + np.arange(0.5, 5000) / 1000, 700, 0.2, {"air": 1}
    )
    assert_allclose(means.values, fine.reshape(5, -1).mean(1), rtol=1e-3)


def test_hitrans_carbon_dioxide(data):
    lines, points = data / "physics/shapes/CO2_sdv.data", [6359.96, 6360.6]
    assert_allclose(sigma(lines, points, tolerance=1e-5).values, [7.69494e-23, 2.60973e-24], rtol=2e-5)
    assert_allclose((mixed := sigma(lines, points, mixing=True)).values, [7.70279e-23, 2.69196e-24], rtol=2e-4)
    assert "2252 speed-dependent Voigt" in profiles_of(mixed)
    Path("plain.par").write_text("".join(line[:160] + "\n" for line in lines.read_text().splitlines()))
    assert_array_equal(sigma(lines, points, profile="voigt").values, sigma("plain.par", points).values)
    assert sigma(lines, np.arange(5000.0, 8000, 7), mixing=True).values.min() == 0
    with pytest.warns(trifid.TrifidWarning, match="none of the lines has parameters for the profile"):
        sigma(data / "physics/shapes/CO2_ht_empty.data", points, profile="ht")


def test_hapis_columns_follow_the_temperature_by_their_ranges(here):
    record = Path("co.par").read_text().splitlines()[600]
    line = trifid.Lines(here("one.par", record + "\n")).read()[0]
    columns = {
        "gamma_HT_0_self_150": 0.1,
        "n_HT_self_150": 0.5,
        "gamma_HT_2_self_150": 0.02,
        "delta_HT_0_self_150": -0.01,
    }
    columns |= {"deltap_HT_self_150": 1e-4, "gamma_HT_0_self_296": 0.06, "nu_HT_self": 0.02, "SD_air": 0.1}
    here("t.header", json.dumps({"extra": list(columns)}))
    here("t.data", ",".join([record, *map(str, columns.values())]) + "\n")
    n = line["air_exponent"]
    row = {"molec_id": 5, "local_iso_id": line["isotopologue"], "nu": line["wavenumber"], "sw": line["intensity"]}
    row |= {"elower": line["lower_state_energy"]}
    zeros = dict.fromkeys(["n_delta0", "SD_gamma", "SD_delta", "n_delta2", "nuVC", "eta", "y"], 0)
    usual = zeros | dict.fromkeys(["n_gamma0", "n_gamma2", "n_nuVC", "n_y"], n) | {"delta0": line["air_shift"]}
    cold = {
        "gamma0": 0.1 * (150 / 296) ** 0.5,
        "SD_gamma": 0.2,
        "delta0": -0.01 + 146e-4,
        "n_delta0": 1e-4,
        "nuVC": 0.02,
    }
    axis = line["wavenumber"] + np.linspace(-0.1, 0.1, 41)
    for kelvin, share, terms in [
        (120, 1, cold | dict.fromkeys(["n_gamma0", "n_gamma2", "n_nuVC"], 0.5)),
        (350, 1, {"gamma0": 0.06, "nuVC": 0.02}),
        (350, 0, {"gamma0": line["air_hwhm"], "SD_gamma": 0.1}),
    ]:
        exact = cross_section(
            [row | {f"{name}_x": value for name, value in (usual | terms).items()}], axis, kelvin, 0.1, {"x": 1}
        )
        assert_allclose(
            sigma("t.data", axis, temperature=kelvin, pressure=0.1, mole_fraction=share).values, exact, 2e-4
        )


def test_a_reply_of_hitrans_has_its_columns_named_in_any_way(data, here):
    reply, axis = data / "physics/shapes/CO2_api_reply.txt", np.linspace(2349, 2351, 50)
    with pytest.warns(trifid.TrifidWarning, match="10 more columns after each record"):
        plain = sigma(reply, axis).values
    named = sigma(reply, axis, extra_columns=REPLY_COLUMNS, mixing=True)
    titled = here("titled.txt", ",".join(["par_line", *REPLY_COLUMNS]) + "\n" + reply.read_text())
    assert_array_equal(sigma(titled, axis, mixing=True).values, named.values)
    assert 1e-3 < abs(named.values / plain - 1).max() < 0.3


@pytest.mark.usefixtures("mirror")
def test_shapes_come_with_a_name(data):
    found = sigma("hitran:CO2", [6359.96, 6360.6], mixing=True, line_range=(6330, 6380))
    assert_allclose(found.values, [7.70279e-23, 2.69196e-24], rtol=1e-3)


def test_a_misprinted_slope_is_left_out(data):
    path = data / "physics/shapes/O2_ABand_Drouin_2017_linelist.csv"
    with pytest.warns(trifid.TrifidWarning, match="1 of the lines .* misprint"):
        found = sigma(path, axis := np.linspace(12900, 13200, 200), temperature=250, mole_fraction=0.21).values
    table = pd.read_csv(path).replace({"n_delta0_air": {500000: 0}})
    assert_allclose(
        found, cross_section(table.to_dict("records"), axis, 250, 1, {"air": 0.79, "self": 0.21}), rtol=1e-3
    )


def test_the_published_shape_meets_nists_line_with_nothing_fitted(data):
    measured = pd.read_csv(data / "physics/measured/co2_R16e_101Torr.csv").sort_values("Wavenumber")
    gas = {"temperature": "23.1927 C", "pressure": "100.7278 Torr", "mole_fraction": 425.4e-6}
    misses = [
        abs(
            1e6
            * trifid.spectrum(
                data / "physics/measured/co2_R16e_lines.csv", points=measured.Wavenumber.values, **gas | more
            ).values
            - measured["Background Corrected Alpha"]
        ).max()
        for more in ({"mixing": True}, {"profile": "voigt"})
    ]
    assert misses[0] < 0.0032 and misses[1] > 0.012


@pytest.mark.parametrize(
    ("change", "words"),
    [
        (lambda table: table.drop(columns="elower"), "needs a column named elower"),
        (lambda table: table.drop(columns="gamma0_air"), "no widths for air"),
        (lambda table: table.assign(eta_air=np.where(table.index == 3, 99, 0)), r"bad.csv:5: eta_air is 99"),
        (lambda table: table.assign(sw=table.sw.where(table.index != 3)), r"bad.csv:5: sw has no value"),
    ],
)
def test_a_bad_table_is_refused(change, words):
    change(made_up()).to_csv("bad.csv")
    with pytest.raises(trifid.Error, match=words):
        trifid.Lines("bad.csv")


@pytest.mark.parametrize("separator", ["_", " "])
def test_a_list_with_no_self_columns_lends_the_broadeners_whole_shape(tmp_path, separator):
    table, axis = made_up(5, gases=["air"]), np.linspace(2095, 2110, 1500)
    table.rename(columns=lambda name: name.replace("_", separator)).to_csv(tmp_path / "air.csv")
    gas = {"temperature": 350, "pressure": 0.3, "mole_fraction": 0.6, "quantity": "cross_section"}
    found = trifid.spectrum(tmp_path / "air.csv", points=axis, **gas).values
    assert_allclose(found, cross_section(table.to_dict("records"), axis, 350, 0.3, {"air": 1}), rtol=1e-3)
