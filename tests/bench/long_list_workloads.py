"""The workloads on long lists: beside RADIS, and beside the memory's bandwidth."""

import statistics
import subprocess
import time
from pathlib import Path

from running import Result, row, run, run_all
from spectrum_workloads import HOT_SETTINGS, hot_file, radis

BYTES_PER_LINE = 24


def whole_process(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - start


def beside_radis(build: Path, data: Path) -> Result:
    """Returns RADIS's figures for hot-2M."""
    scratch = build / "bench"
    small, large = hot_file(data, scratch, 2), hot_file(data, scratch, 8)
    trifid = str(build / "bin/trifid")
    for text in (small, large):
        subprocess.run(
            [trifid, "pack", str(text), "-o", str(text.with_suffix(".tfl"))], check=True, capture_output=True
        )

    print("hot-8M")
    peer = radis({"file": large, **HOT_SETTINGS}, "CO2", 3)
    row("RADIS", peer["seconds"], peer["seconds"], "its defaults")
    for label, file in (("from text", large), ("packed", large.with_suffix(".tfl"))):
        result = run([str(build / "tests/spectrum_bench")], {"file": file, "text": large, "runs": 3, **HOT_SETTINGS})
        row(label, result["seconds"], peer["seconds"], f"error {result['error']:.0e}", f"hot-8M {label}, against RADIS")
        if file == large:
            print(f"  text is read at {1e-9 * large.stat().st_size / result['load_seconds']:.2f} GB/s")

    print("hot-2M, whole process")
    peer = radis({"file": small, **HOT_SETTINGS}, "CO2", 5)
    peer_seconds = peer["load_seconds"] + peer["first_seconds"]
    row("RADIS", peer_seconds, peer_seconds, "its load and first spectrum")
    grid = ["--range", "1750", "2400", "--step", "0.002", "-T", "1500", "-p", "0.1", "-x", "0.1", "--device", "cpu"]
    for output in ("k.npy", "k.txt"):
        command = [trifid, "spectrum", str(small.with_suffix(".tfl")), *grid, "-o", str(scratch / output)]
        row(f"packed, to {output}", statistics.median(whole_process(command) for _ in range(7)), peer_seconds, "")
    return peer


def print_unprepared(result: Result) -> None:
    rate = BYTES_PER_LINE * result["lines"] / result["seconds"]
    print(
        f"  unprepared {1e3 * result['seconds']:23.1f} ms   {1e9 * result['seconds'] / result['lines']:.2f} ns a line;"
        f" {1e-9 * rate:.1f} GB/s, {100 * rate / result['bandwidth']:.0f}% of {1e-9 * result['bandwidth']:.1f};"
        f" {1e-3 * result['megabytes']:.1f} GB; error {result['error']:.0e}; packed in {result['pack_seconds']:.0f} s"
    )


def long_lists(build: Path, data: Path) -> None:
    peer = beside_radis(build, data.resolve())
    bench = [str(build / "tests/long_list_bench")]
    models: dict[str, object] = {"models": data / "lines/cdsd/cdsd_hitemp_09_fragment.txt", **HOT_SETTINGS}

    print("hot-240M")
    unprepared, prepared, elsewhere, fit = run_all(bench, {**models, "count": 240e6, "prepare": 1})
    print_unprepared(unprepared)
    row("RADIS, hot-2M", peer["seconds"], peer["seconds"], "its defaults")
    row("prepared", prepared["seconds"], peer["seconds"], f"error {prepared['error']:.0e}")
    row("off the range's middle", elsewhere["seconds"], peer["seconds"], f"error {elsewhere['error']:.0e}")
    kept, exact = 1e-3 * prepared["prepared_megabytes"], unprepared["lines"] - prepared["merged_lines"]
    print(
        f"  preparing takes {prepared['prepare_seconds']:.0f} s and keeps {kept:.2f} GB;"
        f" {1e-3 * prepared['megabytes']:.1f} GB at the peak; {exact} lines stay exact"
    )
    iteration = fit["seconds"] / elsewhere["seconds"]
    print(f"  an iteration of a fit of T and x through a slit takes {iteration:.1f} prepared spectra")
    for result in (unprepared, prepared, fit):
        stages = sorted(result["stages"].items(), key=lambda stage: -stage[1])
        print("  stages, ms:", ", ".join(f"{name} {1e3 * seconds:.1f}" for name, seconds in stages[:6]))

    print("330M lines over 1250-3050 cm-1")
    print_unprepared(run(bench, {**models, "count": 330e6, "low": 1250, "high": 3050}))

    print("hot-60M, streamed from a file within 256 MB")
    file = build / "bench/hot-60M.tfl"
    print_unprepared(run(bench, {**models, "count": 60e6, "file": file, "limit": 256e6}))
    file.unlink()
