"""Stacks and warps, against Astropy, Gnuastro and reproject."""

import resource
import shutil
import subprocess
import warnings
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from astropy import units
from astropy.io import fits
from astropy.nddata import CCDData, VarianceUncertainty
from astropy.stats import sigma_clip
from astropy.wcs import WCS
from conftest import program
from frames import add_stars, header_for, write_dithers
from numpy.testing import assert_allclose, assert_array_equal
from reproject import reproject_exact

import trifid

RANDOM = np.random.default_rng(20)
needs_gnuastro = pytest.mark.skipif(shutil.which("astwarp") is None, reason="Gnuastro is not installed")


def frames_with_outliers(count, shape=(23, 37), dtype="f8"):
    frames = RANDOM.normal(100, 5, (count, *shape))
    frames[RANDOM.random(frames.shape) < 0.05] += 300
    frames[RANDOM.random(frames.shape) < 0.1] = np.nan
    frames[:, 0, 0] = np.nan
    return frames.astype(dtype)


def quietly(work, *arguments, **settings):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        return work(*arguments, **settings)


def one_pixel(values, dtype="f4", **options):
    return trifid.stack(np.array(values, dtype).reshape(-1, 1, 1), **options).item()


@pytest.mark.parametrize("count", [1, 2, 5, 17, 32, 70, 1030])
def test_stacks_are_numpys_and_astropys(device, count):
    frames = frames_with_outliers(count)
    mean, error, counts = trifid.stack(frames, "mean", planes="error,count", device=device)
    assert_allclose(mean, quietly(np.nanmean, frames, 0), 1e-13)
    assert_array_equal(counts, np.isfinite(frames).sum(0))
    assert_allclose(error, quietly(lambda: np.nanstd(frames, 0, ddof=1) / np.sqrt(counts)), 1e-9)
    assert_allclose(trifid.stack(frames, "median", device=device), quietly(np.nanmedian, frames, 0), 1e-15)
    for lower, upper, rounds in (3, 3, 5), (2, 1.5, 2):
        kept = quietly(sigma_clip, frames, sigma_lower=lower, sigma_upper=upper, maxiters=rounds, axis=0)
        found = trifid.stack(frames, like="astropy", sigma=(lower, upper), rounds=rounds, planes="count", device=device)
        assert_allclose(found[0], kept.mean(0).filled(np.nan), 1e-13)
        assert_array_equal(found[1], kept.count(0))


@pytest.mark.parametrize("count", [3, 6, 33])
def test_the_default_clips_by_the_median_absolute_deviation(device, count):
    frames = frames_with_outliers(count)
    apart, n = abs(frames - quietly(np.nanmedian, frames, 0)), np.isfinite(frames).sum(0)
    sigma = 1.4826 * quietly(np.nanmedian, apart, 0) * n / (n - 0.8)
    kept = np.where(apart <= 4 * sigma, frames, np.nan)
    scatters = np.sort(quietly(partial(np.nanstd, ddof=1), kept, 0)[np.isfinite(kept).sum(0) > 2])
    if count <= 32:
        kept = np.where(apart <= 4 * np.maximum(sigma, scatters[scatters.size // 2]), frames, np.nan)
    assert_allclose(trifid.stack(frames, device=device), quietly(np.nanmean, kept, 0), 1e-13)


def test_five_frames_without_errors_keep_their_good_values(device):
    frames = np.random.default_rng(5).normal(100, 3, (5, 150, 150))
    frames[2, ::10, ::10] += 60
    image, error, counts = trifid.stack(frames, planes="error,count", device=device)
    assert (counts[::10, ::10] < 5).all() and 0.01 <= (counts < 5).mean() < 0.025
    assert image.std() < 1.04 * 3 / np.sqrt(5)
    assert (abs(image - 100) > 5 * error).mean() < 0.012  # Student's t gives 0.75%


@pytest.mark.parametrize("shape", [(60, 20, 20), (40, 1, 500), (900, 5, 5)])
def test_each_plane_of_a_cube_keeps_its_good_values_whatever_its_noise(device, shape):
    noise = np.geomspace(0.01, 100, shape[0])[:, None, None]
    frames = np.random.default_rng(5).normal(0, noise, (5, *shape))
    frames[2, :, 0, 0] += 60 * noise.ravel()
    cube, error, counts = trifid.stack(frames, planes="error,count", device=device)
    assert (counts[:, 0, 0] < 5).all() and (counts[:, :, 1:] < 5).mean() < 0.016
    assert (abs(cube) > 5 * error).mean() < 0.012
    assert_array_equal(trifid.stack(frames, memory_limit="1MB", device=device), cube)
    assert_array_equal(trifid.stack(frames[:, 7], device=device), cube[7])


def test_a_medians_error_ignores_cosmic_rays(device):
    frames = np.random.default_rng(5).normal(100, 3, (5, 150, 150))
    frames[2, ::10, ::10] += 3000
    image, error, counts = trifid.stack(frames, "median", planes="error,count", device=device)
    assert (counts == 5).all()
    assert np.sqrt((error**2).mean()) == pytest.approx(image.std(), rel=0.1)


@pytest.mark.parametrize("has_errors", [False, True])
def test_warped_frames_keep_their_stars_flux_and_lose_their_cosmic_rays(device, has_errors):
    random, frames = np.random.default_rng(2), []
    ys, xs = np.mgrid[15:100:20, 15:100:20].reshape(2, -1) + random.uniform(-0.5, 0.5, (2, 25))
    for dx, dy in (0, 0), (0.5, 0.4), (0.4, 0.5), (-0.45, 0.5), (0.5, -0.4):
        image = add_stars(random.normal(500, 3, (110, 110)), xs + dx, ys + dy, np.full(25, 1e5), 2.5)
        image[5 + 20 * len(frames), 25] += 2000
        errors = np.full(image.shape, 3.0) if has_errors else None
        frames.append(trifid.Frame(image, errors, header=header_for(image.shape, shift=(dx, dy))))
    image = trifid.stack(frames, to=header_for((110, 110)), device=device) - 500
    fluxes = [image[y - 6 : y + 7, x - 6 : x + 7].sum() for y in range(15, 100, 20) for x in range(15, 100, 20)]
    assert_allclose(fluxes, 1e5, 0.005)
    assert abs(image[2:-2, 24:27]).max() < 10


def test_short_stacks():
    assert one_pixel([9, 10, 10, 11, 100]) == one_pixel([10, 10, 10, 10, 100], "u2") == 10
    assert one_pixel([9, 10, 10, 11, 100], like="astropy") == 28
    assert one_pixel([0, 0, 0, 1, 1], "u2") == pytest.approx(0.4)
    assert one_pixel([9, 9, 10, 10, 10, 11, 11, 100], like="gnuastro", rounds=1) == 21.25
    assert one_pixel([0, 0, 2, 2], like="astropy", sigma=1) == 1
    assert np.isnan(one_pixel([0, 0, 2, 2], like="gnuastro", sigma=1))
    assert one_pixel(np.array([9, 9, 10, 10, 10, 11, 11, 100]) * 1e-25, like="astropy") == pytest.approx(1e-24, 1e-6, 0)


@needs_gnuastro
@pytest.mark.parametrize("rounds", [0.2, 3])
def test_like_gnuastro(here, rounds):
    names = [f"{k}.fits" for k in range(14)]
    for name, frame in zip(names, frames_with_outliers(14, dtype="f4"), strict=True):
        fits.writeto(name, frame)
    subprocess.run(
        f"astarithmetic {' '.join(names)} 14 2.5 {rounds} sigclip-mean -g0 -q -opeer.fits".split(), check=True
    )
    program(f"stack {' '.join(names)} --like gnuastro --sigma 2.5 --rounds {rounds} -o own.fits")
    assert_allclose(fits.getdata("own.fits"), fits.getdata("peer.fits"), 1e-6)


def test_weights_scales_offsets_errors_and_flags(device):
    values, errors = RANDOM.normal(10, 1, (4, 9, 21)), RANDOM.uniform(1, 2, (4, 9, 21))
    flags = (RANDOM.random(values.shape) < 0.2) * np.array([1, 2, 4, -32768], "i2")[:, None, None]
    frames = [trifid.Frame(*parts) for parts in zip(values, errors, flags, strict=True)]
    scales, offsets = np.array([1, 2, 0.5, 3]), np.array([0, -10, 5, -20])
    scaled, spread = values * scales[:, None, None] + offsets[:, None, None], errors * scales[:, None, None]
    for given, weights in ([1, 0, 2, 5], np.array([1, 0, 2, 5])[:, None, None]), ("errors", spread**-2):
        weights = weights * (flags != 4)
        found = trifid.stack(
            frames,
            "mean",
            weights=given,
            scales=scales,
            offsets=offsets,
            bad_bits=4,
            planes="error,flags",
            device=device,
        )
        assert_allclose(found[0], (weights * scaled).sum(0) / weights.sum(0), 1e-13)
        assert_allclose(found[1], np.sqrt((weights**2 * spread**2).sum(0)) / weights.sum(0), 1e-13)
        assert_array_equal(found[2], np.bitwise_or.reduce(flags * (weights > 0)).view("u2"))


def test_frames_that_differ_are_refused(here):
    image = np.ones((8, 9), "f4")
    fits.writeto("a.fits", image, header_for(image.shape, BUNIT="adu"))
    others = {
        "9 x 7.*--to": (image[1:], header_for(image.shape, BUNIT="adu")),
        "by up to 2 pixels.*--to.*--ignore to wcs": (image, header_for(image.shape, shift=(2, 0), BUNIT="adu")),
        "differs": (image, fits.Header({"BUNIT": "adu"})),
        "is in Jy.*--ignore to unit": (image, header_for(image.shape, BUNIT="Jy")),
    }
    for words, parts in others.items():
        fits.writeto("b.fits", *parts, overwrite=True)
        with pytest.raises(trifid.ArgumentError, match="b.fits.*" + words.replace("--", "")):
            trifid.stack(["a.fits", "b.fits"])
    assert "--ignore to unit" in program("stack a.fits b.fits -o c.fits", 2)
    assert_array_equal(trifid.stack(["a.fits", "b.fits"], ignore="unit"), image)
    for words in "stack a.fits b.fits --ignore unit -o b.fits", "warp a.fits --to b.fits -o b.fits":
        assert "b.fits" in program(words, 2)
    assert fits.getval("b.fits", "BUNIT") == "Jy"
    assert not Path("c.fits").exists()


def test_a_thousand_frames_keep_to_the_limits_of_memory_and_of_open_files(here):
    frames = RANDOM.normal(0, 1, (1000, 12, 50)).astype("f4")
    start = fits.PrimaryHDU(frames[0]).header.tostring().encode()
    names = [
        here(f"{k}.fits", (start + frame.astype(">f4").tobytes()).ljust(5760, b"\0")) for k, frame in enumerate(frames)
    ]
    limits = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (512, limits[1]))
    try:
        trifid.stack(names, "median", memory_limit="1MB", output="deep.fits", device="cpu")
    finally:
        resource.setrlimit(resource.RLIMIT_NOFILE, limits)
    assert_allclose(fits.getdata("deep.fits"), np.median(frames, 0), 1e-6, 1e-8)
    assert (fits.getdata("deep.fits", "COUNT") == fits.getval("deep.fits", "NCOMBINE")).all()


SIP = {
    "CTYPE1": "RA---TAN-SIP",
    "CTYPE2": "DEC--TAN-SIP",
    "A_ORDER": 4,
    "B_ORDER": 4,
    "A_2_0": 4e-4,
    "B_1_1": -3e-4,
    "A_4_0": 3e-7,
}
TPV = {"CTYPE1": "RA---TPV", "CTYPE2": "DEC--TPV", "PV1_1": 1.0, "PV2_1": 1.0, "PV1_4": 0.3, "PV2_7": 30.0}


@pytest.mark.parametrize(("arcsec", "cards"), [(1.0, {}), (0.45, SIP), (2.7, TPV)])
def test_warps_are_reprojects(device, arcsec, cards):
    image, header = RANDOM.uniform(1, 2, (45, 52)), header_for((45, 52), 0, 1.0, **cards, BUNIT="MJy/sr")
    grid = header_for((50, 70), 10, arcsec, (0.3, 0.6))
    expected, footprint = reproject_exact((image, WCS(header)), WCS(grid), (50, 70))
    found, coverage = trifid.warp(trifid.Frame(image, header=header), grid, planes="coverage", device=device)
    assert_allclose(coverage, footprint, atol=2e-4)
    assert_allclose(found[footprint > 0.1], expected[footprint > 0.1], 3e-4)
    assert_array_equal(np.isnan(found), coverage == 0)


@pytest.mark.parametrize("dtype", ["f4", "f8"])
@pytest.mark.parametrize(("angle", "scale"), [(10, 1), (-123, 0.31), (45, 2.2)])
def test_flux_is_kept(device, dtype, angle, scale):
    image = RANDOM.exponential(1, (70, 90)).astype(dtype)
    image[30, 41], image[5, 6] = 1e5, np.nan
    found = trifid.warp(image, rotate=angle, scale=scale, device=device)
    assert np.nansum(found, dtype="f8") == pytest.approx(
        np.nansum(image, dtype="f8"), rel=1e-6 if dtype == "f4" else 1e-11
    )
    assert_array_equal(trifid.warp(image, rotate=90, device=device), np.rot90(image, -1))


def test_the_unit_decides():
    ones = np.ones((4, 6))
    for unit, value in ("", 4), ("electron/s", 4), ("Jy/pixel", 4), ("MJy/sr", 1), ("JY/BEAM", 1), ("K km/s", 1):
        assert_allclose(trifid.warp(trifid.Frame(ones, header=f"BUNIT = '{unit}'"), scale=0.5), np.full((2, 3), value))
    assert trifid.warp(ones * units.K, scale=0.5)[0, 0] == 1 * units.K
    assert trifid.warp(ones * units.K, scale=0.5, conserve="flux")[0, 0] == 4 * units.K
    with pytest.warns(trifid.TrifidWarning, match="furlong"):
        trifid.warp(trifid.Frame(ones, header="BUNIT = 'furlong'"), scale=0.5)


def test_a_warps_errors_and_flags(device):
    flags = np.zeros((6, 7), "u1")
    flags[2, 3] = 8
    frame = CCDData(
        np.ones((6, 7)),
        unit="adu",
        wcs=WCS(header_for((6, 7))),
        uncertainty=VarianceUncertainty(np.full((6, 7), 4.0)),
        flags=flags,
    )
    grid = header_for((6, 7), shift=(0.5, 0))
    for errors, expected in ("pixel", np.sqrt(2)), ("aperture", 2):
        found = trifid.warp(frame, grid, errors=errors, device=device)
        assert_allclose(found.uncertainty.array[:, 1:], expected, 1e-6)
    assert_array_equal(np.argwhere(found.flags), [[2, 3], [2, 4]])
    assert found.wcs.wcs.crpix[0] == grid["CRPIX1"]


def test_observations_come_back_as_they_went():
    header = header_for((6, 8), BUNIT="adu")
    header["HIERARCH ESO DET GAIN"] = 1.5, "per count"
    hdu = trifid.warp(fits.ImageHDU(np.ones((6, 8), "u2"), header), scale=0.5)
    assert (hdu.data == 4).all() and hdu.header.comments["ESO DET GAIN"] == "per count"
    assert hdu.header["CRPIX1"] == 2.5
    frame = CCDData(np.ones((6, 8)), unit="adu", wcs=WCS(header), mask=np.eye(6, 8), meta={"a long name": [1, 2]})
    deep = trifid.stack([frame] * 3)
    assert deep.meta == {"a long name": [1, 2], "NCOMBINE": 3}
    assert deep.wcs.wcs.compare(frame.wcs.wcs)
    assert_array_equal(deep.mask, frame.mask)


@needs_gnuastro
def test_warps_are_astwarps(here):
    fits.writeto("in.fits", RANDOM.uniform(1, 2, (40, 50)), header_for((40, 50), 10, EQUINOX=2000.0))
    subprocess.run(["astwarp", "in.fits", "-h0", "-q", "-opeer.fits", "--type=float64"], check=True)
    program("warp in.fits --to peer.fits --coveredfrac 1 -o own.fits")
    own, peer = fits.getdata("own.fits"), fits.getdata("peer.fits")
    assert np.isfinite(peer).sum() > 1500
    assert_allclose(own[np.isfinite(peer)], peer[np.isfinite(peer)], 1e-6)
    assert np.isfinite(own).sum() < 1.01 * np.isfinite(peer).sum()


@pytest.mark.parametrize("cards", [{}, SIP, TPV])
def test_a_turned_image_keeps_its_place_on_the_sky(cards):
    image, header = np.zeros((41, 50)), header_for((41, 50), 20, **cards)
    image[9:12, 39:42] = 1
    found, text = trifid.warp(trifid.Frame(image, header=header), rotate=33, scale=(3, 2), planes="header")
    y, x = (np.nansum(found * axis) / np.nansum(found) for axis in np.indices(found.shape))
    place = WCS(fits.Header.fromstring(text)).pixel_to_world(x, y)
    assert place.separation(WCS(header).pixel_to_world(40, 10)).arcsec < 0.01
    assert np.nansum(found) == pytest.approx(9)


def test_real_images(data, here):
    source, reference = data / "images/gc_2mass_k.fits", fits.getheader(data / "images/gc_msx_e.fits")
    part = fits.getdata(source)[300:400, 280:400], quietly(WCS, fits.getheader(source))[300:400, 280:400]
    expected, footprint = reproject_exact(part, quietly(WCS, reference), (149, 149))  # equatorial onto Galactic
    found = trifid.warp(source, reference, conserve="brightness")
    assert (footprint > 0.999).sum() > 300
    assert_allclose(found[footprint > 0.999], expected[footprint > 0.999], 1e-4)
    cube = data / "images/l1448_13co.fits"
    program(f"warp {cube} --rotate 180 --memory-limit 200kB --plot cube.png -o cube.fits")
    assert_allclose(fits.getdata("cube.fits"), fits.getdata(cube)[:, ::-1, ::-1], 1e-6)
    places = [
        quietly(WCS, fits.getheader(name)).pixel_to_world_values(*at)
        for name, at in ((cube, (0, 0, 7)), ("cube.fits", (104, 104, 7)))
    ]
    assert_allclose(*places, 1e-12)


def test_a_map_of_the_whole_sky():
    cards = {
        "CTYPE1": "GLON-CAR",
        "CTYPE2": "GLAT-CAR",
        "CDELT1": -4.0,
        "CDELT2": 4.0,
        "CRPIX1": 45.5,
        "CRPIX2": 23.0,
        "BUNIT": "K",
    }
    grid = fits.Header(cards | {"CTYPE1": "RA---AIT", "CTYPE2": "DEC--AIT", "NAXIS1": 90, "NAXIS2": 45})
    latitudes = np.broadcast_to(np.arange(-88.0, 89, 4)[:, None], (45, 90))
    found = trifid.warp(trifid.Frame(latitudes, header=fits.Header(cards)), grid)
    expected = WCS(grid).pixel_to_world(*np.indices(found.shape)[::-1]).galactic.b.deg
    assert np.isfinite(found).sum() > 0.85 * np.isfinite(expected).sum()
    assert np.nanmax(abs(found - expected)) < 4


def test_a_mosaic_is_the_stack_of_its_warps(here, device):
    paths, _ = write_dithers(Path(), 90)
    options = {"to": paths[0], "expand": True, "planes": "error,count,header", "device": device}
    mosaic, error, count, header = trifid.stack(paths, **options)
    grid = fits.Header.fromstring(header)
    warped = []
    for path in paths:
        image, errors, coverage = trifid.warp(
            path, grid, errors="aperture", coveredfrac=0.2, planes="error,coverage", device=device
        )
        warped.append(trifid.Frame(quietly(np.divide, image, coverage), quietly(np.divide, errors, coverage)))
        assert coverage.sum() == pytest.approx(90 * 90, rel=1e-5)
    for found, expected in zip(
        (mosaic, error, count), trifid.stack(warped, planes="error,count", device=device), strict=True
    ):
        assert_allclose(found, expected, 1e-4)
    assert_allclose(trifid.stack(paths, memory_limit="100kB", **options)[0], mosaic, 1e-3)
