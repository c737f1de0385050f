"""What the other workloads miss, beside the peers and beside each method that the planner could have chosen."""

import shutil
import subprocess
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import cv2
import numpy as np
import scipy.fft
import scipy.signal
from image_workloads import RANDOM, SIDE, check_convolution, median_seconds, program_in
from running import run
from spectrum_workloads import radis

RUNS = 7
METHANE = {"file": "ch4_211_2833-3246.par", "low": 2833, "high": 3246, "T": 296, "x": 0.01}
WATER = {"file": "h2o_7iso_0-25427.par", "low": 100, "high": 10100, "T": 296, "x": 0.01}
SPECTRA: dict[str, tuple[str, dict[str, object]]] = {
    "10,000 cm-1 of water": ("H2O", WATER | {"step": 0.01, "p": 1}),
    "methane, 1e-6 atm": ("CH4", METHANE | {"step": 0.001, "p": 1e-6}),
    "methane, 100 atm": ("CH4", METHANE | {"step": 0.1, "p": 100}),
    "methane, to 1e-6": ("CH4", METHANE | {"step": 0.005, "p": 1, "tolerance": 1e-6}),
}


def report(label: str, peer: float, ways: dict[str, Callable[[], float]]) -> None:
    auto, *forced = (way() for way in ways.values())
    ratios = f"{peer / auto:6.3g}x the peer; {auto / min(forced):.2f} of the best method's time"
    print(f"  {label:<26}{1e3 * auto:9.2f} ms {ratios}", flush=True)


def spectra(build: Path, data: Path) -> None:
    def seconds(settings: dict[str, object]) -> float:
        return float(run([str(build / "tests/spectrum_bench")], settings | {"check": 30, "runs": RUNS})["seconds"])

    for label, (molecule, given) in SPECTRA.items():
        name = str(given["file"])
        settings = given | {"file": shutil.copyfile(data / "lines/hitran" / name, build / "bench" / name)}
        ways: dict[str, Callable[[], float]] = {
            method: partial(seconds, settings | {"method": method}) for method in ("auto", "matrix", "tree")
        }
        report(label, radis(settings, molecule, RUNS)["seconds"], ways)
    for count in 2e6, 2e7:
        result = run([str(build / "tests/spectrum_bench")], {"count": count, "check": 4})
        print(f"  {count:.0e} hot lines: {1e3 * result['seconds']:.0f} ms, {result['megabytes']:.0f} MB")


def filter_planes(image: Any, kernel: Any, out: Any) -> None:
    for plane, into in zip(image.reshape(-1, *image.shape[-2:]), out.reshape(-1, *out.shape[-2:]), strict=True):
        cv2.filter2D(plane, -1, kernel, into)


def images(trifid: Any) -> None:
    for label, shape, taps, dtype in (
        ("float64, 3 x 3", (SIDE, SIDE), (3, 3), "f8"),
        ("float64, 11 x 11", (SIDE, SIDE), (11, 11), "f8"),
        ("float64, 25 x 25", (SIDE, SIDE), (25, 25), "f8"),
        ("cube, 5 x 5 x 5", (256, 256, 256), (5, 5, 5), "f4"),
        ("cube, 15 x 15 x 15", (256, 256, 256), (15, 15, 15), "f4"),
        ("256 stamps, 7 x 7", (256, 256, 256), (7, 7), "f4"),
        ("256 stamps, 25 x 25", (256, 256, 256), (25, 25), "f4"),
        ("one stamp, 11 x 11", (256, 256), (11, 11), "f4"),
        ("ten images' area, 11 x 11", (10 * SIDE, SIDE), (11, 11), "f4"),
    ):
        image, kernel = RANDOM.random(shape, np.dtype(dtype)), RANDOM.random(taps, np.dtype(dtype))
        out = image.copy()
        runs = RUNS if image.size > 1e6 else 51
        with scipy.fft.set_workers(-1):
            flat = kernel.ndim == 2
            peer = median_seconds(
                partial(filter_planes, image, kernel, out) if flat else partial(scipy.signal.oaconvolve, image, kernel),
                runs,
            )
        convolve = partial(trifid.convolve, image, kernel, out=out, device="cpu")
        check_convolution(image, kernel, convolve())
        methods = ("auto", "fft") if kernel.size > 2000 else ("auto", "direct", "fft")
        report(label, peer, {one: partial(median_seconds, partial(convolve, method=one), runs) for one in methods})


def unusual(build: Path, data: Path) -> None:
    import trifid

    print("unusual work")
    spectra(build, data.resolve())
    images(trifid)
    program, environment = program_in(build)
    command = [program, "spectrum", str(build / "bench" / str(METHANE["file"])), "--range", "3000", "3001"]
    whole = partial(subprocess.run, command, env=environment, check=True, capture_output=True)
    print(f"  a small spectrum, as a whole process: {1e3 * median_seconds(whole, 21):.0f} ms")
