"""The convolution workloads, beside OpenCV, SciPy and astconvolve."""

import os
import shutil
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import scipy.fft
import scipy.signal
from astropy.io import fits
from running import row, run

SIDE = 4096
ROUNDS = 7
VAST_SIDE = 46341  # the least whose square passes 2^31
FITS_BLOCK = 2880
RANDOM = np.random.default_rng(1)


def median_seconds(work: Callable[[], object], runs: int, before: Callable[[], object] = int) -> float:
    times = []
    for _ in range(runs):
        before()
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return statistics.median(times)


def check_convolution(image: Any, kernel: Any, found: Any) -> None:
    """Against float64 sums at a corner and at random pixels, with the default treatment of blanks and edges."""
    taps = np.flip(kernel).astype("f8")[(None,) * (image.ndim - kernel.ndim)]
    padded = np.pad(image, [(side // 2, side // 2) for side in taps.shape], constant_values=np.nan)
    for at in [(0,) * image.ndim, *map(tuple, RANDOM.integers(image.shape, size=(200, image.ndim)))]:
        window = padded[tuple(slice(first, first + side) for first, side in zip(at, taps.shape, strict=True))]
        terms, weight = (taps * window)[np.isfinite(window)], taps[np.isfinite(window)].sum()
        allowed = (1e-5 if found.dtype.itemsize == 4 else 1e-10) * abs(terms).sum()
        if not (np.isnan(found[at]) if np.isnan(image[at]) else abs(found[at] * weight - terms.sum()) <= allowed):
            sys.exit(f"The convolution by {kernel.shape} is wrong at {at}.")


def in_turn(works: list[Callable[[], object]], runs: int = 3) -> list[float]:
    """Each gets the same tries, and they take turns, so that drift hits all alike."""
    return list(np.median([[median_seconds(work, runs) for work in works] for _ in range(ROUNDS)], axis=0))


def star_field(trifid: Any) -> Any:
    """Stars and noise about a sky that has been subtracted, with a few blanks."""
    field = trifid.example_field(SIDE, SIDE)
    return field - np.nanmedian(field)


def in_memory(build: Path, devices: list[str]) -> None:
    """As a user calls them from Python: each side returns a new array."""
    import trifid

    bench = [str(build / "tests/convolve_bench")]
    clean = RANDOM.random((SIDE, SIDE), dtype="f4")
    images = {
        "clean": clean,
        "0.1% blank": np.where(RANDOM.random(clean.shape) < 1e-3, np.nan, clean),
        "zero mean": 2 * clean - 1,
        "star field": star_field(trifid),
    }
    for taps in (3, 5, 11, 25, 101):
        kernel = RANDOM.random((taps, taps), dtype="f4")
        works: list[Callable[[], Any]] = [
            partial(trifid.convolve, image, kernel, device="cpu") for image in images.values()
        ]
        peer, *seconds = in_turn([partial(cv2.filter2D, clean, -1, kernel), *works])
        print(f"image, {taps} x {taps}")
        row("OpenCV", peer, peer, "")
        with scipy.fft.set_workers(-1):
            row("SciPy", median_seconds(partial(scipy.signal.oaconvolve, clean, kernel, "same"), 3), peer, "")
        for (label, image), work, own in zip(images.items(), works, seconds, strict=True):
            check_convolution(image, kernel, work())
            row(f"cpu, {label}", own, peer, "", f"4096² by {taps}², against OpenCV" if image is clean else "")
        for device in devices[1:]:
            result = run(bench, {"taps": taps, "device": device, "runs": 3})
            row(f"{device}, resident", result["seconds"], peer, result["method"])
    peaks, rates = [], []
    for _ in range(ROUNDS):
        peaks.append(run(bench, {"peak": 1})["operations_a_second"])
        rates.append(2 * 11**2 * SIDE**2 / run(bench, {"taps": 11, "method": "direct"})["best_seconds"])
    print(f"direct 11 x 11: {max(rates) / max(peaks):.0%} of the peak of {max(peaks) / 1e9:.0f} GFLOP/s, each at best")


def program_in(build: Path) -> tuple[str, dict[str, str]]:
    """The program itself and its environment, without libtool's script around it."""
    shared = build / "bin/.libs/trifid"
    environment = {**os.environ, "LD_LIBRARY_PATH": str(build / "lib/.libs"), "TRIFID_DEVICE": "cpu"}
    return str(shared if shared.exists() else build / "bin/trifid"), environment


def file_to_file(build: Path) -> None:
    if shutil.which("astconvolve") is None:
        sys.exit("The file workload needs Gnuastro's astconvolve; ./bootstrap --check installs it.")
    program, environment = program_in(build)
    image, kernel, out = (build / "bench" / name for name in ("image.fits", "kernel.fits", "out.fits"))
    fits.writeto(image, RANDOM.random((SIDE, SIDE), dtype="f4"), overwrite=True)
    words = [str(image), f"--kernel={kernel}", "--hdu=0", "--khdu=0", f"--output={out}"]

    def timed(command: list[str], runs: int) -> tuple[float, Any]:
        work = partial(subprocess.run, command + words, check=True, env=environment)
        return median_seconds(work, runs, partial(out.unlink, missing_ok=True)), fits.getdata(out, memmap=False)

    for taps in (11, 25):
        fits.writeto(kernel, RANDOM.random((taps, taps), dtype="f4"), overwrite=True)
        peer, expected = timed(["astconvolve", "--domain=spatial", "--quiet"], 3)
        seconds, got = timed([program, "convolve"], 3)
        difference = np.max(abs(got - expected) / expected)
        print(f"file, {taps} x {taps}")
        row("astconvolve", peer, peer, "--domain=spatial")
        row(
            "trifid convolve",
            seconds,
            peer,
            f"differs by {difference:.0e}",
            f"FITS to FITS by {taps}², against astconvolve",
        )
        if not difference <= 1e-5:
            sys.exit("The two results differ.")


def vast(build: Path) -> None:
    """The image is a sparse file, and the result is checked as it comes down a pipe, so no disk holds either."""
    program, environment = program_in(build)
    image, kernel_file = build / "bench/vast.fits", build / "bench/kernel.fits"
    kernel = RANDOM.uniform(0.1, 1, (11, 11))
    fits.writeto(kernel_file, kernel, overwrite=True)
    header = fits.PrimaryHDU(np.zeros((1, 1), "f4")).header
    header.update(NAXIS1=VAST_SIDE, NAXIS2=VAST_SIDE)
    spikes = [(20, 30), (VAST_SIDE // 2, 20000), (VAST_SIDE - 20, VAST_SIDE - 20), (VAST_SIDE - 1, VAST_SIDE - 1)]
    expected = {}
    with image.open("wb") as file:
        file.write(header.tostring().encode())
        file.truncate(FITS_BLOCK + -(-4 * VAST_SIDE**2 // FITS_BLOCK) * FITS_BLOCK)
        for y, x in spikes:
            file.seek(FITS_BLOCK + 4 * (y * VAST_SIDE + x))
            file.write(np.array(1, ">f4").tobytes())
            for (j, i), tap in np.ndenumerate(kernel[: VAST_SIDE + 5 - y, : VAST_SIDE + 5 - x]):
                expected[(y + j - 5) * VAST_SIDE + x + i - 5] = tap

    start = time.perf_counter()
    words = [str(image), f"--kernel={kernel_file}", "--nokernelnorm", "--noedgecorrection", "--output=-"]
    found: dict[int, float] = {}
    pixels, kilobytes = 0, 0
    with subprocess.Popen([program, "convolve", *words], stdout=subprocess.PIPE, env=environment) as process:
        assert process.stdout
        fits.Header.fromfile(process.stdout)
        while chunk := process.stdout.read(1 << 24):
            values = np.frombuffer(chunk, ">f4")
            found.update((pixels + int(at), float(values[at])) for at in np.flatnonzero(values.view("u4")))
            pixels += len(values)
            status = Path(f"/proc/{process.pid}/status").read_text().split("VmHWM:")
            kilobytes = int(status[1].split()[0]) if len(status) > 1 else kilobytes
    image.unlink()
    right = found.keys() == expected.keys() and all(abs(found[at] / tap - 1) <= 1e-5 for at, tap in expected.items())
    if process.returncode != 0 or pixels < VAST_SIDE**2 or not right:
        sys.exit("The vast image came out wrong.")
    seconds = time.perf_counter() - start
    print(f"vast, {VAST_SIDE} x {VAST_SIDE}: every pixel right, in {seconds:.0f} s and {kilobytes * 1024e-6:.0f} MB")
