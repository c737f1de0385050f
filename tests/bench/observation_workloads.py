"""Real skies against a plain image, a file with errors and flags against its science, and a cube's common beam."""

import contextlib
import importlib
import io
import subprocess
import sys
import warnings
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from astropy.io import fits
from image_workloads import RANDOM, SIDE, check_convolution, median_seconds, program_in
from running import row
from spectral_cube import SpectralCube


def skies_of(side: int) -> dict[str, Any]:
    y, x = np.mgrid[:side, :side] - side // 2
    plain = RANDOM.normal(100, 10, (side, side)).astype("f4")
    inside = abs(x) + abs(y) < 0.6 * side
    galaxy = 1e7 * np.exp(-7.67 * (np.hypot(x, 2 * y) / (side / 20)) ** 0.25)
    return {
        "plain": plain,
        "zero corners": np.where(inside, plain, 0),
        "blank corners": np.where(inside, plain, np.nan),
        "1% blank": np.where(RANDOM.random(plain.shape) < 0.01, np.nan, plain),
        "10% blank": np.where(RANDOM.random(plain.shape) < 0.1, np.nan, plain),
        "galaxy": plain + galaxy.astype("f4"),
    }


def skies(build: Path) -> None:
    trifid = importlib.import_module("trifid")
    images = skies_of(SIDE // 2)
    out = np.ones_like(images["plain"])
    kernels = {f"{taps} x {taps}": RANDOM.random((taps, taps)) for taps in (3, 5, 11, 25, 51, 151, 301)}
    kernels |= {name: trifid.profile(name) for name in ("gaussian:3", "gaussian:10", "gaussian:44", "tophat:40")}
    kernels["signed 51 x 51"] = RANDOM.uniform(-0.2, 1, (51, 51))
    print(f"{'skies':<16}" + "".join(f"{name:>15}" for name in images))
    for name, kernel in kernels.items():
        work = partial(trifid.convolve, kernel=kernel, out=out, device="cpu")
        rounds = [[median_seconds(partial(work, image), 3) for image in images.values()] for _ in range(3)]
        for image in images.values():
            check_convolution(image, kernel, work(image))
        plain, *others = np.median(rounds, axis=0)
        print(f"{name:<16}{1e3 * plain:12.1f} ms" + "".join(f"{one / plain:14.1f}x" for one in others), flush=True)


def timed_program(build: Path, words: list[str], out: Path) -> float:
    program, environment = program_in(build)
    work = partial(subprocess.run, [program, "convolve", *words, f"--output={out}"], check=True, env=environment)
    return median_seconds(work, 9, partial(out.unlink, missing_ok=True))


def with_companions(build: Path) -> None:
    trifid = importlib.import_module("trifid")
    alone, whole, out = (build / "bench" / name for name in ("sci.fits", "whole.fits", "out.fits"))
    science = fits.ImageHDU(RANDOM.normal(100, 10, (SIDE, SIDE)).astype("f4"), name="SCI")
    errors = fits.ImageHDU(RANDOM.uniform(9, 11, (SIDE, SIDE)).astype("f4"), name="ERR")
    fits.HDUList([fits.PrimaryHDU(), science]).writeto(alone, overwrite=True)
    for words in ("i2", "u4"):
        flags = fits.ImageHDU(np.where(RANDOM.random((SIDE, SIDE)) < 1e-3, 4, 0).astype(words), name="DQ")
        fits.HDUList([fits.PrimaryHDU(), science, errors, flags]).writeto(whole, overwrite=True)
        for kernel in ("gaussian:3", "moffat:6"):
            plain, seconds = (timed_program(build, [str(one), f"--kernel={kernel}"], out) for one in (alone, whole))
            taps = trifid.profile(kernel)
            check_convolution(science.data, taps, fits.getdata(out, "SCI"))
            variance = (errors.data[: len(taps), : len(taps)] * np.flip(taps) / taps.sum()) ** 2
            if not np.isclose(fits.getdata(out, "ERR")[len(taps) // 2, len(taps) // 2], np.sqrt(variance.sum()), 1e-5):
                sys.exit("The errors came out wrong.")
            print(
                f"SCI, ERR and DQ of {words}, by {kernel}: {1e3 * seconds:.0f} ms, {seconds / plain:.2f} of SCI alone"
            )


def common_beam(build: Path, data: Path) -> None:
    path, out, peers = (build / "bench" / name for name in ("cube.fits", "out.fits", "peer.fits"))
    table = fits.getdata(data / "images-more/m33_beams_bintable.fits.gz")[:256].copy()
    table["BMAJ"] *= np.linspace(1, 1.3, 256)
    table["BMIN"] *= np.linspace(1, 1.3, 256)
    header = fits.Header({"BUNIT": "Jy/beam", "CASAMBM": True, "RESTFRQ": 1.42e9})
    for axis, (kind, unit, step) in enumerate(
        [("RA---SIN", "deg", -1e-3), ("DEC--SIN", "deg", 1e-3), ("FREQ", "Hz", 1e3)], 1
    ):
        header.update({f"CTYPE{axis}": kind, f"CUNIT{axis}": unit, f"CDELT{axis}": step, f"CRPIX{axis}": 128})
    header.update(CRVAL1=23.0, CRVAL2=30.0, CRVAL3=1.42e9)
    y, x = np.mgrid[:256, :256] - 128
    cube = (np.exp(-(x**2 + y**2) / 50) + RANDOM.normal(0, 1e-4, (256, 256, 256))).astype("f4")
    beams = fits.BinTableHDU(table, fits.Header({"NCHAN": 256, "NPOL": 1}), name="BEAMS")
    fits.HDUList([fits.PrimaryHDU(cube, header), beams]).writeto(path, overwrite=True)

    def by_peer() -> None:
        read = SpectralCube.read(path)
        read.allow_huge_operations = True
        read.convolve_to(read.beams.common_beam(tolerance=1e-5)).write(peers, overwrite=True)

    with warnings.catch_warnings(), contextlib.redirect_stderr(io.StringIO()):  # which takes its progress bar
        warnings.simplefilter("ignore")
        peer = median_seconds(by_peer, 3)
    seconds = timed_program(build, [str(path), "--beam=common"], out)
    got, expected = fits.getdata(out), fits.getdata(peers)
    print("256 x 256 x 256 to a common beam")
    row("spectral-cube", peer, peer, "")
    row("trifid convolve", seconds, peer, f"differs by {abs(got - expected).max() / expected.max():.0e} of the peak")


def observations(build: Path, data: Path) -> None:
    with_companions(build)
    common_beam(build, data)
