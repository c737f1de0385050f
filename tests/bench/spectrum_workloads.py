"""The spectrum workloads, beside RADIS."""

import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from running import Result, row, run

HERE = Path(__file__).resolve().parent
DIRECT_SAMPLE = 2000  # lines
HOT_SETTINGS: dict[str, float] = {"low": 1750, "high": 2400, "step": 0.002, "T": 1500, "p": 0.1, "x": 0.1}


@dataclass
class Workload:
    name: str
    file: Path
    molecule: str
    settings: dict[str, float]
    runs: int


def hot_file(data: Path, scratch: Path, millions: int) -> Path:
    if not (data / "lines").is_dir():
        sys.exit(f"The spectra need the reference data, which is not in {data}; set TRIFID_TEST_DATA.")
    hot = scratch / f"hot-{millions}M.par"
    if not hot.exists():
        generator = data.parent / "tools" / "synthetic_lines.py"
        subprocess.run([sys.executable, "-B", str(generator), f"{millions}e6", f"{hot}.part"], check=True)
        Path(f"{hot}.part").rename(hot)
    return hot


def radis(settings: dict[str, object], molecule: str, runs: int) -> Result:
    return run([sys.executable, str(HERE / "radis_peer.py")], {**settings, "molecule": molecule, "runs": runs})


def workloads(data: Path, scratch: Path) -> list[Workload]:
    """RADIS writes beside the files it reads, so they are all in the scratch folder."""
    hot = hot_file(data, scratch, 2)
    methane = Path(shutil.copyfile(data / "lines/hitran/ch4_211_2833-3246.par", scratch / "methane.par"))
    thin = Path(shutil.copyfile(data / "lines/hitran/co_3iso_2000-2300.par", scratch / "thin-co.par"))
    return [
        Workload("hot-2M", hot, "CO2", HOT_SETTINGS, 7),
        Workload(
            "methane", methane, "CH4", {"low": 2833, "high": 3246, "step": 0.005, "T": 296, "p": 1, "x": 0.01}, 15
        ),
        Workload("thin CO", thin, "CO", {"low": 2000, "high": 2300, "step": 0.001, "T": 296, "p": 1e-3, "x": 0.01}, 15),
    ]


def sample_of(path: Path, count: int, scratch: Path) -> Path:
    sample = scratch / "sample.par"
    with path.open() as lines:
        sample.write_text(
            "".join(line for number, line in enumerate(lines) if number % max(count // DIRECT_SAMPLE, 1) == 0)
        )
    return sample


def compare(workload: Workload, bench: str, devices: list[str], scratch: Path) -> None:
    settings: dict[str, object] = {"file": workload.file, **workload.settings}
    peer = radis(settings, workload.molecule, workload.runs)
    print(workload.name)
    row("RADIS", peer["seconds"], peer["seconds"], "its defaults")
    results = [run([bench], {**settings, "device": device, "runs": workload.runs}) for device in devices]
    for result in results:
        row(
            f"{result['device']}, {result['method']}",
            result["seconds"],
            peer["seconds"],
            f"error {result['error']:.0e}",
            f"{workload.name}, against RADIS" if result["device"] == "cpu" else "",
        )
    cpu = results[0]
    direct = run(
        [bench], {**settings, "file": sample_of(workload.file, cpu["lines"], scratch), "method": "direct", "runs": 3}
    )
    estimate = direct["seconds"] * cpu["lines"] / direct["lines"]
    row("cpu, direct", estimate, peer["seconds"], f"estimated from {direct['lines']} lines")
    loads = sorted(
        (run([bench], {**settings, "runs": 1, "check": 0}) for _ in range(5)), key=lambda r: r["load_seconds"]
    )
    load = loads[2]
    row("load, RADIS", peer["load_seconds"], peer["load_seconds"], f"{peer['load_megabytes']:.0f} MB")
    memory = f"{load['load_megabytes']:.0f} MB; {load['megabytes']:.0f} MB with a spectrum"
    row("load, Trifid", load["load_seconds"], peer["load_seconds"], memory)
    stages = sorted(cpu["stages"].items(), key=lambda stage: -stage[1])
    print("  cpu stages, ms:", ", ".join(f"{name} {1e3 * seconds:.1f}" for name, seconds in stages[:8]))


def spectra(build: Path, data: Path, devices: list[str]) -> None:
    for workload in workloads(data.resolve(), build / "bench"):
        compare(workload, str(build / "tests/spectrum_bench"), devices, build / "bench")
