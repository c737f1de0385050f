"""Stacks, warps, the sky, filters, detection and deconvolution beside their peers, and then the whole reduction."""

import importlib
import subprocess
import sys
import time
import warnings
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import sep
from astropy.io import fits
from astropy.stats import sigma_clip
from astropy.wcs import WCS
from image_workloads import RANDOM, program_in
from reproject import reproject_exact
from running import row
from scipy import ndimage
from skimage.restoration import richardson_lucy

SIDE = 2048


def best(work: Callable[[], Any], seconds: float = 1.5) -> tuple[float, Any]:
    """The least time of as many runs as fit, and the result."""
    times: list[float] = []
    while sum(times) < seconds:
        start = time.perf_counter()
        result = work()
        times.append(time.perf_counter() - start)
    return min(times), result


def race(
    label: str, work: Callable[[], Any], peer: Callable[[], Any], name: str, agree: Callable[[Any, Any], Any]
) -> None:
    (seconds, found), (peer_seconds, expected) = best(work), best(peer)
    if not agree(found, expected):
        sys.exit(f"{label} does not agree with {name}")
    row(label, seconds, peer_seconds, f"{name}, {1e3 * peer_seconds:.1f} ms")


def mostly_close(found: Any, expected: Any, tolerance: float = 1e-5) -> Any:
    """A value within rounding of a bound may be clipped by only one side."""
    return np.isclose(found, expected, tolerance, equal_nan=True).mean() > 0.999


def inside_close(margin: int, tolerance: float, found: Any, expected: Any) -> Any:
    inner = np.s_[margin:-margin, margin:-margin]
    return np.allclose(found[inner], expected[inner], tolerance, 0)


def star_field(models: Any, side: int) -> Any:
    stars = side * side // 2000
    places = RANDOM.uniform(0, side, (2, stars))
    return models.add_stars(RANDOM.normal(100, 3, (side, side)), *places, 30 / RANDOM.uniform(1e-3, 1, stars)).astype(
        "f4"
    )


def stacks(trifid: Any, _models: Any, _build: Path) -> None:
    frames = 100 + 5 * RANDOM.standard_normal((30, SIDE, SIDE), "f4")
    frames.flat[RANDOM.integers(0, frames.size, frames.size // 1000)] += 1000
    work = partial(trifid.stack, frames, like="astropy", device="cpu")
    race("stack of 30", work, lambda: sigma_clip(frames, axis=0).mean(0).filled(), "Astropy", mostly_close)


def warps(trifid: Any, models: Any, build: Path) -> None:
    source, own, peer = (build / "bench" / name for name in ("turned.fits", "own.fits", "peer.fits"))
    image, header = star_field(models, SIDE), models.header_for((SIDE, SIDE), 10, EQUINOX=2000.0)
    fits.writeto(source, image, header, overwrite=True)
    program, environment = program_in(build)
    subprocess.run(["astwarp", source, "-h0", "-q", f"-o{peer}"], check=True)
    grid = fits.getheader(peer, 1)
    words = "--coveredfrac=1", "--planes=none"

    def afresh(out: Path, *command: Any) -> None:
        out.unlink(missing_ok=True)
        subprocess.run([*command, f"--output={out}"], check=True, env=environment)

    race(
        "warp, file to file",
        partial(afresh, own, program, "warp", source, "--to", peer, *words),
        partial(afresh, peer, "astwarp", source, "-h0", "-q"),
        "astwarp",
        lambda *_: mostly_close(fits.getdata(own), fits.getdata(peer), 1e-4),
    )
    race(
        "warp",
        partial(
            trifid.warp,
            trifid.Frame(image, header=header),
            grid,
            conserve="brightness",
            planes="coverage",
            device="cpu",
        ),
        partial(reproject_exact, (image, WCS(header)), grid),
        "reproject_exact",
        lambda found, expected: mostly_close(found[0], expected[0], 1e-3),
    )


def skies(trifid: Any, models: Any, _build: Path) -> None:
    image = star_field(models, 2 * SIDE)

    def peer() -> Any:
        sky = sep.Background(image)
        return sky.back(), sky.rms()

    work = partial(trifid.sky, image, planes="noise", device="cpu")
    race("sky and noise", work, peer, "SEP", lambda found, expected: abs(np.subtract(found, expected)).mean() < 0.1)


def filters(trifid: Any, models: Any, _build: Path) -> None:
    image = star_field(models, SIDE)
    for width in 3, 5, 15:
        peer, name = (cv2.medianBlur, "OpenCV") if width < 15 else (ndimage.median_filter, "SciPy")
        work = partial(trifid.filter, image, width, device="cpu")
        race(f"median of {width} x {width}", work, partial(peer, image, width), name, partial(inside_close, 7, 0))


def detections(trifid: Any, models: Any, _build: Path) -> None:
    image, kernel = star_field(models, 2 * SIDE) - np.float32(100), np.outer([1.0, 2, 1], [1.0, 2, 1])
    noise = np.full_like(image, 3)
    options = {"threshold": 4, "sky": 0, "noise": "errors", "min_area": 5, "planes": "catalog", "device": "cpu"}
    race(
        "detect",
        partial(trifid.detect, trifid.Frame(image, noise), kernel, **options),
        partial(
            sep.extract,
            image,
            4,
            err=noise,
            filter_kernel=kernel,
            deblend_nthresh=1,
            deblend_cont=1,
            clean=False,
            segmentation_map=True,
        ),
        "SEP",
        lambda found, expected: ((found[0] > 0) != (expected[1] > 0)).sum() < 20,
    )


def deconvolutions(trifid: Any, models: Any, _build: Path) -> None:
    image, psf = star_field(models, SIDE), (1 + (np.mgrid[-12:13, -12:13] ** 2).sum(0) / 7) ** -2.5
    psf = (psf / psf.sum()).astype("f4")
    work, peer = partial(trifid.deconvolve, image, psf, device="cpu"), partial(richardson_lucy, image, psf, 30, False)
    race("deconvolve, 25 x 25", work, peer, "scikit-image", partial(inside_close, 200, 0.02))


def whole(trifid: Any, models: Any, build: Path) -> None:
    paths, (_, _, fluxes) = models.write_dithers(build / "bench", SIDE // 2)

    def work() -> Any:
        mosaic, error, header = trifid.stack(paths, to=paths[0], planes="error,header", resident=True, device="cpu")
        labels, sources = trifid.detect(
            trifid.Frame(mosaic, error, header=header), "gaussian:3", dilate=2, planes="catalog"
        )
        return mosaic.numpy(), labels.numpy(), sources["flux"]

    def peer() -> Any:
        grid = fits.getheader(paths[0], "SCI")
        warped = np.array([reproject_exact(path, grid, hdu_in="SCI")[0] for path in paths])
        mosaic = sigma_clip(warped, 4, maxiters=1, stdfunc="mad_std", axis=0).mean(0).filled(np.nan)
        sky = sep.Background(mosaic)
        options = {"filter_kernel": trifid.profile("gaussian:3"), "deblend_nthresh": 1, "deblend_cont": 1}
        return sep.extract(mosaic - sky.back(), 5, err=sky.rms(), **options)["flux"]

    def agree(*results: Any) -> Any:
        return all(abs(np.median(found) / np.median(fluxes) - 1) < 0.1 for found in (results[0][2], results[1]))

    race("frames to catalogue", work, peer, "reproject, Astropy and SEP", agree)


def reductions(build: Path, only: str = "") -> None:
    sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
    trifid, models = importlib.import_module("trifid"), importlib.import_module("frames")
    (build / "bench").mkdir(exist_ok=True)
    print("reductions")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        for workload in stacks, warps, skies, filters, detections, deconvolutions, whole:
            if not only or workload.__name__ in only:
                workload(trifid, models, build)
