"""ExoMol's sets as they are served, on a made-up one of three lines."""

import json
from pathlib import Path

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import trifid

DEFINITION = """40.97 6.8e-26 # Isotopologue mass (Da) and (kg)
{lifetimes} # Lifetime availability (1=yes, 0=no)
0 # Lande g-factor availability (1=yes, 0=no)
v # Quantum label 1
K # Quantum label 2
"""
WIDTHS = "{0} # Default value of Lorentzian half-width for all lines (in cm-1/bar)\n"
WIDTHS += "{1} # Default value of temperature exponent for all lines\n"
STATES = "1 0.0 1 0 0 0\n2 4.0 3 1 0 1\n3 12.0 5 2 0 2\n4 2000.0 1 0 1 0\n5 2004.0 3 1 1 1\n"
#: In order of wavenumber: P(2) from K = 2, P(1) from K = 1, and R(0).
TRANSITIONS = "5 3 10.0\n4 2 20.0\n5 1 5.0\n"
SUMS = "100 10\n200 20\n300 30\n400 40\n3000 400\n"

pytestmark = pytest.mark.filterwarnings("ignore::trifid.TrifidWarning")


@pytest.fixture
def make(here):
    def write(slug="40Ca-1H", folder="set", **files):
        Path(folder).mkdir(exist_ok=True)
        usual = {"def": DEFINITION.format(lifetimes=0) + WIDTHS.format(0.07, 0.5), "states": STATES, "pf": SUMS}
        for ending, text in {**usual, "trans": TRANSITIONS, **files}.items():
            name = f"{slug}__H2.broad" if ending == "broad" else f"{slug}__Toy.{ending}"
            if text is not None:
                here(f"{folder}/{name}", text)
        return folder

    return write


def widths(folder, **reading):
    return trifid.Lines(folder, **reading).read()["air_hwhm"]


def test_each_packed_broadener_stands_in_for_missing_self_widths(make, here):
    folder = make(broad="a0 0.08 0.6 0\n")
    here(f"{folder}/40Ca-1H__He.broad", "a0 0.03 0.3 0\n")
    trifid.pack(folder, "once.tfl", broadeners=["H2", "He"])
    trifid.pack("once.tfl", "twice.tfl")
    for packed in "once.tfl", "twice.tfl":
        for gas, hwhm, exponent in ("H2", 0.08, 0.6), ("He", 0.03, 0.3):
            lines = trifid.Lines(packed, broadener=gas).read()
            assert_allclose(lines["self_hwhm"], hwhm, rtol=1e-6)
            assert_allclose(lines["self_exponent"], exponent, rtol=1e-6)


def test_loaded_lines_are_not_packed(make):
    with pytest.raises(trifid.Error, match="packed from files or arrays"):
        trifid.pack(trifid.Lines(make()))


def test_a_definition_in_json(make):
    fields = [{"name": name} for name in ("ID", "E", "gtot", "J", "hunda:v", "K")]
    definition = {
        "isotopologue": {"mass_in_Da": 40.97},
        "dataset": {"states": {"states_file_fields": fields}},
        "broad": {"default_Lorentzian_half-width": 0.07, "default_temperature_exponent": 0.5},
    }
    old, new = make(), make(folder="json", **{"def": None, "def.json": json.dumps(definition)})
    glow = {"range": (1990, 2010), "step": 0.1, "quantity": "radiance", "tvib": 2000, "trot": 300}
    assert_array_equal(trifid.spectrum(new, **glow).values, trifid.spectrum(old, **glow).values)
    assert_allclose(widths(new), 0.07 * 1.01325)


@pytest.mark.parametrize("defaults", ["", WIDTHS.format("NaN", "NaN")])
def test_no_default_widths(make, defaults):
    folder = make(broad="a0 0.05 0.5 0\n", **{"def": DEFINITION.format(lifetimes=0) + defaults})
    assert_allclose(widths(folder, broadener="H2"), 0.05)


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        ("a0 0.01 0.5 0\na0 0.02 0.5 1\n", [0.02, 0.02, 0.01]),
        ("m0 0.01 0.5 1\nm0 0.02 0.5 2\n", [0.02, 0.01, 0.01]),
        ("m1 0.01 0.5 1 0\nm1 0.02 0.5 1 1\nm1 0.03 0.5 2 1\nm1 0.04 0.5 2 2\n", [0.04, 0.02, 0.01]),
        ("m1 0.01 0.5 -2\nm1 0.02 0.5 -1\nm1 0.03 0.5 1\n", [0.01, 0.02, 0.03]),
        ("m2 0.01 0.5 -2\nm2 0.02 0.5 -1\nm2 0.03 0.5 1\n", [0.01, 0.02, 0.03]),
        ("a1 0.01 0.5 0 1\na1 0.02 0.5 1 0\na1 0.04 0.5 1 2\n", [0.03, 0.02, 0.01]),
    ],
)
def test_recipes_are_for_each_atmosphere(make, rows, expected):
    assert_allclose(widths(make(broad=rows), broadener="H2"), expected, rtol=1e-6)


def test_a_stand_in_is_stated(make):
    with pytest.warns(trifid.TrifidWarning, match="no row in a .broad file"):
        widths(make(broad="a1 0.01 0.5 0 1\n"), broadener="H2")


def test_the_main_isotopologues_widths_serve_the_others(make, here):
    folder = make("13C-16O", pf="0 0\n1 0.0000\n" + SUMS)
    here("set/12C-16O__H2.broad", "a0 0.033 0.5 0\n")
    assert_allclose(widths(folder, broadener="H2"), 0.033, rtol=1e-6)


def test_a_molecule_goes_by_its_formula(make):
    named, bare = (trifid.spectrum(make(), (1990, 2010), 0.1, mole_fraction=x).values for x in ({"CaH": 0.01}, 0.01))
    assert_allclose(named, bare, rtol=2e-3)


@pytest.mark.parametrize("has_column", [False, True])
def test_a_column_of_lifetimes_is_not_taken_for_v(make, has_column):
    rows = [row.split() for row in STATES.splitlines()]
    states = "".join(" ".join(row[:4] + ["1.0E-02"] * has_column + row[4:]) + "\n" for row in rows)
    levels = trifid.Lines(make(states=states, **{"def": DEFINITION.format(lifetimes=1)}), levels=True).levels
    assert_allclose(np.array([(level.quanta[0], level.energy_cm1) for level in levels]), [(0, 0), (1, 2000)], atol=0.5)
