"""The sky, filters, detection and deconvolution, against SEP, photutils, SciPy, Gnuastro and scikit-image."""

import os
import re
import subprocess
from pathlib import Path

import numpy as np
import pytest
import sep
from astropy.io import fits
from astropy.stats import SigmaClip
from astropy.table import Table
from conftest import DEVICES, program
from frames import add_stars, header_for, write_dithers
from numpy.lib.stride_tricks import sliding_window_view
from numpy.testing import assert_allclose, assert_array_equal
from photutils.background import Background2D
from scipy import ndimage, signal
from scipy.interpolate import CubicSpline
from skimage.restoration import richardson_lucy
from test_stacks import needs_gnuastro, quietly

import trifid

RANDOM = np.random.default_rng(21)


def star_field(shape, stars=60, sky=100.0):
    places = [RANDOM.uniform(0, length, stars) for length in shape[::-1]]
    return add_stars(RANDOM.normal(sky, 3, shape), *places, 10 ** RANDOM.uniform(2, 4.5, stars))


def test_the_sky_is_photutils_at_each_box_and_a_spline_between(device):
    image = star_field((155, 198)) + np.linspace(0, 9, 198)
    image[40:44, 50:60] = np.nan
    peer = quietly(
        Background2D, image, (31, 33), filter_size=1, sigma_clip=SigmaClip(3, maxiters=10), exclude_percentile=50
    )
    found = trifid.sky(image, box=(31, 33), mesh_filter=1, planes="noise", device=device)
    for own, mesh in zip(found, (peer.background_mesh, peer.background_rms_mesh), strict=True):
        rows = CubicSpline(np.arange(15, 155, 31), mesh, bc_type="natural")(np.arange(155))
        assert_allclose(own, CubicSpline(np.arange(16, 198, 33), rows, 1, "natural")(np.arange(198)), 1e-10)


def test_the_sky_is_seps(device):
    image = (star_field((256, 320)) + np.linspace(0, 3, 256)[:, None]).astype("f4")
    peer = sep.Background(image)
    flat, sky, noise = trifid.sky(image, subtract=True, planes="sky,noise", device=device)
    assert abs(sky - peer.back()).mean() < 0.05 * 3
    assert_allclose(noise, peer.rms(), 0.04)
    assert_allclose(flat, image - sky, atol=1e-4)
    assert_allclose(trifid.sky(image, memory_limit="100kB", device=device), sky, 1e-6)


def test_a_gradient_is_followed_to_the_edges_and_a_gap_is_filled():
    y, x = np.mgrid[:150, :211]
    plane = 50 + 0.05 * x - 0.03 * y
    assert_allclose(trifid.sky(plane, box=32), plane, atol=0.05)
    holed = np.where(x < 100, np.nan, np.stack([np.full(x.shape, 7.0), np.full(x.shape, 9.0)]))
    assert_allclose(trifid.sky(holed, box=32).mean((1, 2)), [7, 9])


def windows_of(image, window):
    padded = np.pad(
        np.where(np.isfinite(image), image, np.nan), [(n // 2, (n - 1) // 2) for n in window], constant_values=np.nan
    )
    return sliding_window_view(padded, window).reshape(*image.shape, -1)


@pytest.mark.parametrize("window", [(1, 3, 3), (1, 5, 5), (1, 9, 7), (1, 2, 4), (3, 3, 3), (4, 1, 1), (1, 1, 99)])
@pytest.mark.parametrize("dtype", ["f4", "f8"])
def test_filters_skip_blanks_and_the_outside(device, window, dtype):
    cube = RANDOM.standard_cauchy((4, 30, 75)).astype(dtype)
    cube[1] = RANDOM.integers(0, 3, cube[1].shape)
    cube[2][RANDOM.random(cube[2].shape) < 0.3] = np.nan
    cube[0, 3, 4], cube[0, 20, 40], cube[2, 10:20, 10:20] = np.inf, -np.inf, np.nan
    for method, peer in ("median", np.nanmedian), ("minimum", np.nanmin), ("maximum", np.nanmax):
        expected = quietly(peer, windows_of(cube, window), -1)
        assert_array_equal(trifid.filter(cube, window, method, fill_blanks=True, device=device), expected)
        found = trifid.filter(cube, window, method, memory_limit="40kB", device=device)
        assert_array_equal(found, np.where(np.isfinite(cube), expected, np.nan))


@pytest.mark.parametrize("width", [3, 5, 15])
def test_medians_are_scipys(width):
    image, inner = star_field((70, 130)).astype("f4"), np.s_[7:-7, 7:-7]
    assert_array_equal(trifid.filter(image, width)[inner], ndimage.median_filter(image, width)[inner])


@needs_gnuastro
def test_medians_are_gnuastros(here):
    image = np.where(RANDOM.random((20, 30)) < 0.1, np.nan, RANDOM.random((20, 30)))
    fits.writeto("in.fits", image)
    subprocess.run(["astarithmetic", "5", "3", "in.fits", "filter-median", "-h0", "-q", "-opeer.fits"], check=True)
    program("filter in.fits --window 5,3 --fill-blanks")
    assert_allclose(fits.getdata("in_filtered.fits"), fits.getdata("peer.fits"), 1e-15)


def test_a_filters_errors_and_flags(device):
    image, error = RANDOM.random((9, 40)), RANDOM.uniform(1, 2, (9, 40))
    flags = np.where(RANDOM.random(image.shape) < 0.1, 1 << RANDOM.integers(0, 3, image.shape), 0).astype("i4")
    good, frame = flags != 1, trifid.Frame(image, error, flags)
    _, errors, combined = trifid.filter(frame, bad_bits=1, planes="error,flags", device=device)
    variances = windows_of(np.where(good, error**2, np.nan), (3, 3))
    assert_allclose(
        errors[good], (np.sqrt(np.pi / 2 * np.nansum(variances, -1)) / np.isfinite(variances).sum(-1))[good]
    )
    assert_array_equal(
        combined, flags | np.bitwise_or.reduce(np.nan_to_num(windows_of(1.0 * flags * good, (3, 3))).astype(int), -1)
    )
    chosen = np.nanargmax(windows_of(image, (3, 3)), -1)[..., None]
    expected = np.take_along_axis(windows_of(error, (3, 3)), chosen, -1)[..., 0]
    assert_allclose(trifid.filter(frame, 3, "maximum", planes="error", device=device)[1], expected)


@pytest.mark.parametrize(
    ("shape", "connectivity"), [((40, 530), 1), ((40, 530), 2), ((9, 20, 70), 1), ((9, 20, 70), 2), ((9, 20, 70), 3)]
)
@pytest.mark.parametrize(("threshold", "erode", "dilate"), [(0.9, 0, 0), (-1.2, 1, 0), (-0.9, 1, 2)])
def test_labels_are_scipys(device, shape, connectivity, threshold, erode, dilate):
    image, neighbours = RANDOM.normal(0, 1, shape), ndimage.generate_binary_structure(len(shape), connectivity)
    above = ndimage.binary_erosion(image > threshold, neighbours) if erode else image > threshold
    expected, count = ndimage.label(ndimage.binary_dilation(above, neighbours, dilate) if dilate else above, neighbours)
    options = {"threshold": threshold, "erode": erode, "dilate": dilate, "connectivity": connectivity, "device": device}
    labels, table = trifid.detect(image, "none", sky=0, noise=1, planes="catalog", **options)
    assert_array_equal(labels, expected)
    assert_array_equal(trifid.detect(image, "none", sky=0, noise=1, memory_limit="320kB", **options), expected)
    assert_allclose(table["flux"], ndimage.sum_labels(image, expected, np.arange(1, count + 1)), atol=1e-9)
    assert_array_equal(table["area"], np.bincount(expected.flat)[1:])
    for label in np.flatnonzero(table["peak"] > 0)[:5]:
        place = ndimage.center_of_mass(np.maximum(image, 0), expected, label + 1)
        assert_allclose([table[axis][label] for axis in "zyx"[-len(shape) :]], place)


def test_sources_are_seps(device):
    image, error = star_field((150, 300), sky=0), RANDOM.uniform(2.5, 3.5, (150, 300))
    kernel = np.outer([1.0, 2, 1], [1.0, 3, 2])
    peer, segments = sep.extract(
        image, 4, err=error, filter_kernel=kernel, deblend_cont=1, clean=False, segmentation_map=True
    )
    frame = trifid.Frame(image, error)
    labels, table = trifid.detect(
        frame, kernel, threshold=4, sky=0, noise="errors", min_area=5, planes="catalog", device=device
    )
    assert_array_equal(labels > 0, segments > 0)
    own, its = np.argsort(table["flux"]), np.argsort(peer["flux"])
    assert len(own) > 30
    assert_allclose(table["flux"][own], peer["flux"][its], 1e-5)
    assert_allclose(table["peak"][own], peer["peak"][its], 1e-5)
    assert_allclose(table["flux_error"], np.sqrt(ndimage.sum_labels(error**2, labels, table["label"])))


def test_noise_alone_has_no_sources_and_a_bad_column_splits_none(here):
    image = RANDOM.normal(1000, 10, (200, 200)).astype("f4")
    fits.writeto("empty.fits", image)
    program("detect empty.fits --catalog none.csv --plot none.png")
    assert len(fits.getdata("empty_labels.fits", "CATALOG")) == 0
    add_stars(image, [80.0], [60.0], [2e4])[:, 80] = np.nan
    _, ratios, table = trifid.detect(image, planes="significance,catalog")
    assert_allclose([table["x"], table["y"]], [[80], [60]], atol=0.1)
    assert table["blanks"][0] > 3
    fits.writeto("star.fits", image)
    program("detect star.fits --catalog star.csv")
    assert Path("star.csv").read_text().split()[-1].endswith(f",{table['area'][0]:.0f},{table['blanks'][0]:.0f}")
    assert np.std(ratios[100:]) == pytest.approx(1, abs=0.05)


def lucy(image, psf, rounds, background):
    """The manual's formula, with the estimate reaching past the edges."""
    good, data = np.isfinite(image) * 1.0, np.nan_to_num(image)
    weights = signal.correlate(good, psf, method="direct")
    estimate = np.ones(weights.shape)
    for turn in range(rounds):
        model = signal.convolve(estimate, psf, "valid", "direct") + background
        ratio = good * (np.maximum(data - background, 0) if turn == 0 else data / model)
        estimate *= signal.correlate(ratio, psf, method="direct") / weights
    return np.where(good, estimate[tuple(slice(n // 2, -(n // 2)) for n in psf.shape)], np.nan)


def test_deconvolution_is_scikit_images_in_the_interior(device):
    image, psf = star_field((90, 100), 20), RANDOM.uniform(0.1, 1, (5, 7))
    psf /= psf.sum()
    inner = np.s_[20:-20, 30:-30]
    assert_allclose(
        trifid.deconvolve(image, psf, rounds=5, device=device)[inner],
        richardson_lucy(image, psf, 5, clip=False)[inner],
        1e-8,
    )
    image[30:32, 40] = np.nan
    expected = lucy(image, psf, 4, 95)
    for limit in None, "250kB":
        assert_allclose(
            trifid.deconvolve(image, psf, rounds=4, background=95, memory_limit=limit, device=device), expected, 1e-8
        )


def test_deconvolution_does_not_ring_and_keeps_flux():
    assert_allclose(trifid.deconvolve(np.ones((30, 40), "f4"), "gaussian:3"), 1, 1e-4)
    image = add_stars(RANDOM.normal(100, 0.1, (64, 64)), [30.0], [31.0], [1e4])
    assert (trifid.deconvolve(image, "gaussian:3") - 100)[11:52, 10:51].sum() == pytest.approx(1e4, rel=0.005)
    sharp = trifid.deconvolve(image, "gaussian:3", background="sky")
    assert_allclose(sharp, trifid.deconvolve(image, "gaussian:3", background=100), 0.01, 0.1)
    assert sharp.max() > 3 * (image.max() - 100)
    with pytest.warns(trifid.TrifidWarning, match="negative"):
        trifid.deconvolve(image - 100, "gaussian:3", rounds=2)


COMMANDS = {
    "warp --rotate 30": "SCI ERR DQ COVERAGE",
    "sky --subtract": "SCI ERR DQ NOISE",
    "filter": "SCI ERR DQ",
    "detect": "LABELS",
    "deconvolve -k gaussian:2 --rounds 2": "SCI DQ",
}


@pytest.mark.parametrize("words", COMMANDS)
def test_every_chip_of_a_file_is_reduced(here, words):
    images, flags = [star_field((70, 80), 3).astype("f4") for _ in range(2)], np.eye(70, 80, dtype="i2")
    hdus = [fits.PrimaryHDU(header=fits.Header({"OBSERVER": "Leavitt"}))]
    for version, image in enumerate(images, 1):
        parts = {"SCI": image, "WHT": np.full_like(image, 1 / 9), "DQ": flags}
        hdus += [
            fits.ImageHDU(part, header_for(image.shape, BUNIT="adu"), name, ver=version) for name, part in parts.items()
        ]
    fits.HDUList(hdus).writeto("in.fits")
    name, *rest = words.split()
    program(f"{words} in.fits --bad-bits 1 -o out.fits --plot out.png")
    assert Path("out.png").read_bytes().startswith(b"\x89PNG")
    with fits.open("out.fits") as made:
        made.verify("exception")
        assert made[0].header["OBSERVER"] == "Leavitt"
        assert [hdu.name for hdu in made[1:]] == 2 * COMMANDS[words].split() + ["CATALOG"] * (name == "detect")
        options = {
            "warp": {"rotate": 30},
            "sky": {"subtract": True},
            "deconvolve": {"kernel": "gaussian:2", "rounds": 2},
        }.get(name, {})
        frame = trifid.Frame(images[1], np.full_like(images[1], 3), mask=flags)
        assert_allclose(made[COMMANDS[words].split()[0], 2].data, getattr(trifid, name)(frame, **options), 1e-6)
    assert "in.fits" in program(f"{words} in.fits -o in.fits", 2)
    assert "(reference)" in program(f"compare --devices cpu,{DEVICES[-1]} {name} in.fits -h SCI,2 {' '.join(rest)}")


def test_beams_models_and_pipes(here):
    image, header = star_field((40, 40), 2), header_for((40, 40), BUNIT="Jy/beam", BMAJ=1e-3, BMIN=1e-3, BPA=0.0)
    parts = [fits.ImageHDU(part, header, name) for name, part in (("MODEL", 2 * image), ("SCI", image))]
    fits.HDUList([fits.PrimaryHDU(), *parts, fits.BinTableHDU(Table({"time": [1.5]}), name="LOG")]).writeto("in.fits")
    piped = subprocess.check_output([os.environ["TRIFID_PROGRAM"], "filter", "in.fits", "-o", "-"])
    with fits.HDUList.fromstring(piped) as made:
        assert_allclose(made["MODEL"].data, 2 * trifid.filter(image))
        assert made["SCI"].header["BMGAUSS"] is False
        assert made["LOG"].data["time"][0] == 1.5
    assert trifid.detect("in.fits").max() > 0


@pytest.mark.skipif(len(DEVICES) < 2, reason="there is one device")
def test_devices_agree_at_every_stage(here):
    fits.writeto("in.fits", image := star_field((50, 70), 2).astype("f4"))
    for words in "sky in.fits", "stack in.fits in.fits":
        assert "differs" not in program(f"compare --devices cpu,{DEVICES[-1]} --stages {words}")
    assert all(row.agrees for row in trifid.compare(trifid.filter, image, 5, devices=DEVICES))


def test_bad_requests_say_what_to_do():
    image = np.ones((8, 8))
    for words, work in {
        "choose from: none, coverage": lambda: trifid.warp(image, rotate=1, planes="error"),
        "no celestial WCS": lambda: trifid.warp(image, header_for((8, 8))),
        "2 values for 3 frames": lambda: trifid.stack([image] * 3, weights=[1, 2]),
        "sigma would change nothing": lambda: trifid.stack([image] * 3, "median", sigma=2),
        "has no third": lambda: trifid.filter(image, (3, 3, 3)),
        "raise the memory limit": lambda: trifid.deconvolve(np.ones((99, 99)), "gaussian:3", memory_limit="10kB"),
        "far apart": lambda: trifid.warp(
            trifid.Frame(image, header=header_for((8, 8), CRVAL1=170, CRVAL2=30)), header_for((8, 8)), expand=True
        ),
        "no PSF": lambda: trifid.deconvolve(image, np.array([[-1.0, 2, -0.5]])),
    }.items():
        with pytest.raises(trifid.ArgumentError, match=words):
            work()


def test_the_manuals_example_finds_the_planted_stars(here, top, device, monkeypatch):
    _, (ra, dec, fluxes) = write_dithers(Path(), 340)
    page, names = (top / "doc/reduction.md").read_text(), {}
    example = re.findall(r"^```python\n(.*?)^```$", page, re.DOTALL | re.MULTILINE)[-1]
    exec(example.replace("trifid.Device()", f"trifid.Device({device!r})"), names)
    assert names["mosaic"].device == device
    monkeypatch.setenv("TRIFID_DEVICE", device)
    for words in re.findall(r"^    trifid (.*)", page.split("## From frames to a catalogue")[1], re.MULTILINE):
        program(words.replace("dither*.fits", " ".join(map(str, sorted(Path().glob("dither*.fits"))))))
    saved = Table.read("sources.csv", comment="#")
    assert_allclose(saved["x"], names["sources"]["x"] + 1, atol=1e-3)
    for table in saved, names["sources"]:
        apart = 3600 * np.hypot(
            (np.array(table["ra"]) - ra[:, None]) * np.cos(np.radians(dec[0])), np.array(table["dec"]) - dec[:, None]
        )
        nearest = apart.argmin(1)
        assert apart.min(1).max() < 0.15
        misses = (table["flux"][nearest] - fluxes) / table["flux_error"][nearest]
        assert abs(misses).max() < 4
        assert abs(misses.mean()) < 0.5
        assert 0.7 < misses.std() < 1.3
        rim = (np.minimum(table["x"], table["y"]) < 20) | (np.maximum(table["x"], table["y"]) > 325)
        assert (~rim).sum() == len(fluxes)  # only where under three frames overlap can a cosmic ray stay
