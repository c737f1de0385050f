"""Plots are read back as a reader would read them: each curve against its axes' own labels."""

import base64
import io
import pickle
import re
import warnings
from pathlib import Path
from xml.etree import ElementTree

import matplotlib
import numpy as np
import pytest
from astropy.io import fits
from conftest import program
from matplotlib import pyplot
from numpy.testing import assert_allclose, assert_array_equal

import trifid

matplotlib.use("agg")
PLAIN = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹⁻\N{MINUS SIGN}", "0123456789--")
CELL = {"quantity": "transmittance", "path_length": 10}
AXIS = np.linspace(2145, 2152, 200)


def number(words):
    """Of a tick, or None."""
    power = re.fullmatch(r"(3\N{MULTIPLICATION SIGN})?10([⁰¹²³⁴-⁹⁻]+)", words)
    if power:
        return (3 if power[1] else 1) * 10.0 ** int(power[2].translate(PLAIN))
    return float(words.translate(PLAIN)) if re.fullmatch(r"\N{MINUS SIGN}?[0-9.]+", words) else None


class Drawing:
    def __init__(self, svg):
        self.root = ElementTree.fromstring(svg)
        self.texts = self.root.findall("{*}text")
        self.words = [one.text for one in self.texts]
        self.frames = [
            [float(one.get(name)) for name in ("x", "y", "width", "height")]
            for one in self.root.findall("{*}rect[@class='frame']")
        ]

    def curves(self, panel, kind="polyline", log=False):
        """The points of each, in the units of the ticks."""
        left, top, _, height = self.frames[panel]
        ticks = [(float(one.get("x")), float(one.get("y")), number(one.text), one) for one in self.texts]
        ticks = [tick for tick in ticks if tick[2] is not None]
        across = [(x, value) for x, _, value, one in ticks if one.get("text-anchor") == "middle"]
        up = [(y - 5, value) for x, y, value, _ in ticks if x < left and top - 1 <= y - 5 <= top + height + 1]
        up = [(y, np.log(value) if log else value) for y, value in up]
        to_x, to_y = (np.poly1d(np.polyfit(*np.transpose(pairs), 1)) for pairs in (across, up))
        found = []
        for one in self.root.findall("{*}polyline" if kind == "polyline" else f"{{*}}path[@class='{kind}']"):
            x, y = np.array(re.findall(r"([0-9.]+)[, ]([0-9.]+)", one.get("points") or one.get("d")), float).T
            if top <= y[0] <= top + height:
                found.append((to_x(x), np.exp(to_y(y)) if log else to_y(y)))
        return found

    def factor(self, unit):
        (power,) = [found[1] for words in self.words if (found := re.search(rf"\((10\S+) ?{unit}\)$", words))]
        return number(power)

    def check_words_are_clear(self):
        width = float(self.root.get("width"))
        for one in self.texts:
            if one.get("transform") is None:
                x, y = float(one.get("x")), float(one.get("y"))
                assert not any(x > left and top < y < top + tall + 11 for left, top, _, tall in self.frames), one.text
                assert one.get("text-anchor") != "start" or x + 6.5 * len(one.text) < width, one.text


def close_to(found, wanted):
    assert_allclose(found, wanted, atol=3e-3 * np.ptp(wanted))


@pytest.fixture(autouse=True)
def no_figures_left():
    yield
    pyplot.close("all")


@pytest.fixture(scope="module")
def scans(co):
    clean = trifid.spectrum(co, points=AXIS, temperature=[700, 800, 900], mole_fraction=0.01, **CELL).values
    return np.random.default_rng(1).normal(clean, 0.002)


def test_derivatives_have_panels_with_units(co):
    k = trifid.spectrum(co, points=AXIS, temperature=900, mole_fraction=0.01, gradient="T,p")
    drawn = Drawing(k.to_bytes("svg"))
    assert {"Wavenumber (cm⁻¹)", "Absorption coefficient (cm⁻¹)", "T = 900 K"} <= set(drawn.words)
    assert any("atm⁻¹" in words for words in drawn.words)
    close_to(drawn.curves(0)[0], [AXIS, k.values])
    close_to(drawn.curves(0)[0][1], k.values)
    close_to(drawn.curves(1)[0][1] * drawn.factor("cm⁻¹ K⁻¹"), k.derivatives["T"])
    close_to(drawn.curves(2)[0][1], k.derivatives["p"])
    drawn.check_words_are_clear()
    assert pickle.loads(pickle.dumps(k)).to_bytes("svg") == k.to_bytes("svg")


@pytest.mark.parametrize("count", [2, 12, 13, 40])
def test_a_legend_says_what_differs_and_keeps_off_the_curves(co, count):
    k = trifid.spectrum(co, points=AXIS, temperature=np.linspace(300, 3000, count), pressure=0.5)
    drawn = Drawing(k.to_bytes("svg"))
    named = [words for words in drawn.words if words.startswith("T = ")]
    assert (named[0], named[-1], drawn.words.count("p = 0.5 atm")) == ("T = 300 K", "T = 3000 K", 1)
    assert min(count, 7) <= len(named) <= 12
    assert len({one.get("stroke") for one in drawn.root.findall("{*}polyline")}) == count
    drawn.check_words_are_clear()


def test_a_log_scale(co, here):
    words = "spectrum co.par --range 2145 2152 --step 0.02 --quantity cross-section -o k.npy --log"
    assert "--plot" in program(words, 2)
    program(f"{words} --plot k.svg")
    assert_allclose(Drawing(Path("k.svg").read_text()).curves(0, log=True)[0][1], np.load("k.npy")[:, 1], rtol=0.01)
    cut = trifid.spectrum(co, points=AXIS, wing_cut=0.05)
    assert cut.values.min() == 0
    shown = Drawing(cut.to_bytes("svg-log")).curves(0, log=True)[0][1]
    assert_allclose(shown[cut.values > 1e-9], cut.values[cut.values > 1e-9], rtol=0.02)
    with pytest.raises(trifid.DataError, match="no value is positive"):
        trifid.spectrum(co, points=AXIS, mole_fraction=0).plot("zero.svg", log=True)
    assert not Path("zero.svg").exists()


def test_a_fit_shows_its_values_its_residual_and_its_gaps(co, scans):
    fit = trifid.fit(co, AXIS, scans[0], temperature=600, mole_fraction=0.02, exclude=(2148, 2149), **CELL)
    drawn = Drawing(fit.spectrum.to_bytes("svg"))
    assert 1 < fit.uncertainties["T"] < 10
    assert f"T = {fit.values['T']:.1f} ± {fit.uncertainties['T']:.1f} K" in drawn.words
    close_to(drawn.curves(0, "dots")[0][1], fit.spectrum.values[0])
    before, after = drawn.curves(1)
    assert before[0].max() < 2148.01 and after[0].min() > 2148.99
    close_to(np.r_[before[1], after[1]] * drawn.factor(""), fit.residual)
    drawn.check_words_are_clear()


def test_joint_fits_and_scans(co, scans):
    start = {"temperature": 600, "mole_fraction": 0.02, **CELL}
    joint = trifid.fit(co, AXIS, scans, free="T", shared="x", baseline=4, **start)
    drawn = Drawing(joint.spectrum.to_bytes("svg"))
    assert [words.split()[0] for words in drawn.words if "±" in words] == ["x", "T[1]", "T[2]", "T[3]"]
    assert "spectrum 3" in drawn.words and len(drawn.curves(1)) == 3
    close_to([y for _, y in drawn.curves(0, "dots")], scans)
    drawn.check_words_are_clear()
    apart = trifid.fit(co, AXIS, scans, **start)
    drawn = Drawing(apart.table.to_bytes("svg"))
    assert {"Scan", "T (K)", "1", "2", "3"} <= set(drawn.words) and len(drawn.frames) == 2
    close_to(drawn.curves(0, "dots")[0][1], apart.values["T"])
    close_to(drawn.curves(0, "errors")[0][1], apart.values["T"] - apart.uncertainties["T"])


def test_matplotlib_draws_the_same_panels(co, scans):
    fit = trifid.fit(co, AXIS, scans[0], temperature=600, mole_fraction=0.02, **CELL)
    upper, lower = fit.plot(lw=2).figure.axes
    assert (upper.get_ylabel(), lower.get_xlabel()) == ("Transmittance", "Wavenumber (cm⁻¹)")
    assert "T = " in upper.get_title("left") and lower.lines[0].get_linewidth() == 2
    assert_array_equal(lower.lines[0].get_ydata(), fit.residual)
    upper.figure.canvas.draw()
    assert not upper.get_legend().get_window_extent().overlaps(upper.get_window_extent())
    k, own = trifid.spectrum(co, points=AXIS, gradient="T"), pyplot.subplots()[1]
    assert_array_equal(k.plot().figure.axes[1].lines[0].get_ydata(), k.derivatives["T"])
    assert k.plot(ax=own, log=True) is own and own.get_yscale() == "log" and len(own.figure.axes) == 1


def test_an_images_plot_has_axes_and_its_unit_stays_text(here):
    image = np.tile(np.arange(40, dtype="f4"), (30, 1))
    image[0, 5] = np.nan
    fits.writeto("ramp.fits", image, fits.Header({"BUNIT": "<b>&Jy"}))
    program("filter ramp.fits --plot ramp.svg")
    drawn = Drawing(Path("ramp.svg").read_text())
    assert {"Before", "Filtered", "x (pixels)", "y (pixels)", "40", "Pixel value (<b>&Jy)"} <= set(drawn.words)
    address = drawn.root.find("{*}image").get("{http://www.w3.org/1999/xlink}href")
    picture = pyplot.imread(io.BytesIO(base64.b64decode(address.split(",")[1], validate=True)))
    assert picture.shape[:2] == (30, 40) and picture[-1, 5, 0] > 2 * picture[-1, 5, 1]
    ticks = [one for one in drawn.texts if one.text == "20" and one.get("text-anchor") == "middle"]
    on_bar = (float(ticks[1].get("x")) - drawn.frames[0][0]) / drawn.frames[0][2]
    assert on_bar == pytest.approx(picture[0, 20, 0], abs=0.01)


def test_warnings_that_are_alike_are_said_once(co, here):
    def said(work):
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always")
            work()
        return [str(one.message) for one in caught]

    coarse, short = sorted(said(lambda: trifid.spectrum(co, (2145, 2152.3), 1, temperature="300:900:20")))
    assert coarse.startswith("at 300 K") and coarse.endswith("(and 19 more like it)")
    assert short.endswith("the grid ends at 2152 cm-1")
    names = [here(f"{letter}.par", "") for letter in "abcdefg"]
    (empty,) = said(lambda: trifid.Lines([*names, "co.par"]))
    assert empty == "a.par has no records (likewise for b.par, c.par, d.par, e.par and 2 more)"
