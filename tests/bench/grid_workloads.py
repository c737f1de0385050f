"""An opacity grid of hot-2M: beside a loop of RADIS, and on two ranks."""

import json
import os
import subprocess
import time
from pathlib import Path

import h5py
import numpy as np
from image_workloads import program_in
from running import row
from spectrum_workloads import HOT_SETTINGS, hot_file, radis

TEMPERATURES, PRESSURES = np.linspace(1000, 2000, 10), np.geomspace(0.01, 1, 10)
#: Indices of T and p, with one from each fifth of either.
SAMPLE = ((0, 4), (2, 8), (5, 1), (7, 7), (9, 2))
CONDITIONS = ["-T", "1000:2000:10", "-p", "0.01:1:10:log", "-x", "0.1"]
AXIS = ["--range", "1750", "2400", "--step", "0.002"]
ROUNDS = 5


def timed(command: list[str], environment: dict[str, str], output: Path) -> tuple[float, float]:
    """The seconds of the whole process, and of its parts from first to last."""
    output.unlink(missing_ok=True)
    start = time.perf_counter()
    said = subprocess.run(command, env=environment, check=True, capture_output=True, text=True).stderr
    return time.perf_counter() - start, 1e-3 * float(said.split()[-2])


def worst_error(program: str, environment: dict[str, str], lines: Path, grid: Path) -> float:
    """In the contract's measure, against the direct sum in float64 at every 2500th point."""
    errors = []
    for t, p in SAMPLE:
        gas = ["-T", str(TEMPERATURES[t]), "-p", str(PRESSURES[p]), "-x", "0.1", "--quantity", "cross-section"]
        exactly = ["--range", "1750", "2400", "--step", "5", "--method", "direct", "--tolerance", "1e-6"]
        command = [program, "spectrum", str(lines), *gas, *exactly, "-o", str(grid.with_suffix(".npy"))]
        subprocess.run(command, env=environment, check=True, capture_output=True)
        exact = np.load(grid.with_suffix(".npy"))[:, 1]
        with h5py.File(grid) as table:
            ours = table["xsecarr"][p, t]
        errors.append(np.max(abs(ours[::2500] - exact) / (exact + 1e-15 * ours.max())))
    return float(max(errors))


def grid(build: Path, data: Path) -> None:
    program, environment = program_in(build)
    lines, output = hot_file(data.resolve(), build / "bench", 2), build / "bench/grid.h5"
    others = json.dumps([[TEMPERATURES[t], PRESSURES[p]] for t, p in SAMPLE])
    peer = radis({"file": lines, **HOT_SETTINGS, "others": others}, "CO2", 1)
    loop, load = 100 * peer["others_seconds"] / len(SAMPLE), peer["load_seconds"]
    command = [program, "grid", str(lines), *AXIS, *CONDITIONS, "-o", str(output), "--timing", "--quiet"]
    one_thread = environment | {"OMP_NUM_THREADS": "1"}
    if os.geteuid() == 0:
        one_thread |= {"OMPI_ALLOW_RUN_AS_ROOT": "1", "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1"}
    launch = ["mpirun", "--oversubscribe", "--bind-to", "none", "-np"]
    ways = [(command, environment), ([*launch, "1", *command], one_thread), ([*launch, "2", *command], one_thread)]
    plain, one, two = np.median([[timed(*way, output) for way in ways] for _ in range(ROUNDS)], axis=0)
    print(f"a 10 x 10 grid of hot-2M; error {worst_error(program, environment, lines, output):.0e}")
    row("RADIS's loop", loop, loop, f"estimated from {len(SAMPLE)} of its points")
    row("Trifid's parts", plain[1], loop, "computed and written", "A grid of hot-2M, against RADIS")
    row("RADIS, with its load", load + loop, load + loop, "")
    row("trifid grid", plain[0], load + loop, "the whole process")
    for label, at in ("parts", 1), ("whole process", 0):
        print(
            f"  one-thread ranks, {label}: {one[at]:.2f} s on one, {two[at]:.2f} s on two: {one[at] / two[at] / 2:.0%}"
        )
    output.unlink()
