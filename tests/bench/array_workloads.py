"""The array workloads on the CPU, beside its memory's bandwidth, NumPy and Astropy."""

import os
import sys
import tempfile
import timeit
from collections.abc import Callable
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np
from astropy.cosmology import FlatLambdaCDM
from running import row, run

WIDTH = 8192
QUANTITIES = {
    "comoving": "comoving_distance",
    "luminosity": "luminosity_distance",
    "angular": "angular_diameter_distance",
    "age": "age",
}


def best(work: Callable[[], object], runs: int = 5) -> float:
    return min(timeit.repeat(work, number=1, repeat=runs))


def values(rows: int, dtype: str) -> np.ndarray:
    """The same as arrays_bench makes."""
    first = ((np.arange(WIDTH) * 2654435761 + 5000) % 8191 + 1) / 4096
    return np.tile(np.stack([first, 2 * first]).astype(dtype), (rows // 2, 1))


def streaming(bench: list[str], dtype: str) -> None:
    x, y = values(WIDTH, dtype), values(WIDTH, dtype)
    cases: list[tuple[str, dict[str, object], Callable[[], object]]] = [
        ("a*x + exp(y)", {"work": "formula"}, lambda: 2.5 * x + np.exp(y)),
        ("  into a new array", {"work": "formula", "fresh": 1}, lambda: 2.5 * x + np.exp(y)),
        ("x + y", {"work": "add"}, lambda: x + y),
    ]
    for name in ("sum", "max", "std"):
        for axis in (None, 1, 0):
            label = name if axis is None else f"{name} on axis {axis}"
            settings: dict[str, object] = {"work": name, "axis": "all" if axis is None else axis}
            cases.append((label, settings, partial(getattr(np, name), x, axis=axis)))
    print(f"{WIDTH} x {WIDTH} {dtype}, beside NumPy")
    for label, settings, peer in cases:
        result = run(bench, {**settings, "type": dtype})
        rate, ceiling = result["bytes"] / result["seconds"], result["host_bandwidth"]
        note = f"{rate / ceiling:4.0%} of {ceiling / 1e9:.1f} GB/s; error {result['error']:.0e}"
        row(label, result["seconds"], best(peer, 3), note)


def distances(bench: list[str]) -> None:
    rows = 128
    universe, redshifts = FlatLambdaCDM(67.66, 0.3111), values(rows, "float64")
    print(f"{redshifts.size} redshifts, beside Astropy; the times include making the tables and the result")
    for name, method in QUANTITIES.items():
        peer = getattr(universe, method)
        result = run(bench, {"work": name, "rows": rows, "type": "float64", "fresh": 1})
        error = abs(result["last_output"] / peer(result["last_input"]).value - 1)
        if error > 1e-8:
            sys.exit(f"{method} is off by {error}")
        row(name, result["seconds"], best(partial(peer, redshifts)), f"error {error:.0e}")


def arrays(build: Path) -> None:
    bench = [str(build / "tests/arrays_bench")]
    for dtype in ("float32", "float64"):
        streaming(bench, dtype)
    distances(bench)
    result = run(bench, {"work": "std", "rows": 122072, "runs": 1})
    print(f"the deviation of 1e9 float32s takes {result['seconds']:.2f} s, with an error of {result['error']:.0e}")
    with tempfile.TemporaryDirectory() as cache, mock.patch.dict(os.environ, TRIFID_CACHE_DIR=cache):
        cold, warm = (1e3 * run(bench, {"work": "compile"})["seconds"] for _ in range(2))
    print(f"a user's kernel is compiled and run in {cold:.0f} ms; from the cache, in a new process, in {warm:.1f} ms")
