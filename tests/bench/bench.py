"""Run the benchmark workloads beside their peers, and print the ratios. `make bench` calls this."""

import argparse
import json
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Result = dict[str, Any]
HERE = Path(__file__).resolve().parent
DIRECT_SAMPLE = 2000  # lines


@dataclass
class Workload:
    name: str
    file: Path
    molecule: str
    settings: dict[str, float]
    peer_runs: int


def run(command: list[str], settings: dict[str, object]) -> Result:
    words = command + [f"{key}={value}" for key, value in settings.items()]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    result: Result = json.loads(done.stdout.splitlines()[-1])
    return result


def workloads(data: Path, scratch: Path) -> list[Workload]:
    """RADIS writes beside the files it reads, so they are all in the scratch folder."""
    hot = scratch / "hot-2M.par"
    if not hot.exists():
        generator = data.parent / "tools" / "synthetic_lines.py"
        subprocess.run([sys.executable, "-B", str(generator), "2e6", f"{hot}.part"], check=True)
        Path(f"{hot}.part").rename(hot)
    methane = Path(shutil.copyfile(data / "lines/hitran/ch4_211_2833-3246.par", scratch / "methane.par"))
    return [
        Workload("hot-2M", hot, "CO2", {"low": 1750, "high": 2400, "step": 0.002, "T": 1500, "p": 0.1, "x": 0.1}, 5),
        Workload(
            "methane", methane, "CH4", {"low": 2833, "high": 3246, "step": 0.005, "T": 296, "p": 1, "x": 0.01}, 15
        ),
    ]


def sample_of(path: Path, count: int, scratch: Path) -> Path:
    sample = scratch / "sample.par"
    with path.open() as lines:
        sample.write_text("".join(line for number, line in enumerate(lines) if number % (count // DIRECT_SAMPLE) == 0))
    return sample


def row(label: str, seconds: float, peer_seconds: float, note: str) -> None:
    print(f"  {label:<22}{1e3 * seconds:12.1f} ms{peer_seconds / seconds:9.3g}x   {note}", flush=True)


def compare(workload: Workload, bench: str, devices: list[str], scratch: Path) -> None:
    settings: dict[str, object] = {"file": workload.file, **workload.settings}
    peer_settings = {**settings, "molecule": workload.molecule, "runs": workload.peer_runs}
    peer = run([sys.executable, str(HERE / "radis_peer.py")], peer_settings)
    print(workload.name)
    row("RADIS", peer["seconds"], peer["seconds"], "its defaults")
    results = [run([bench], {**settings, "device": device}) for device in devices]
    for result in results:
        row(
            f"{result['device']}, {result['method']}",
            result["seconds"],
            peer["seconds"],
            f"error {result['error']:.0e}",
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True)
    arguments = parser.parse_args()
    if not (arguments.data / "lines").is_dir():
        sys.exit(f"The workloads need the reference data, which is not in {arguments.data}; set TRIFID_TEST_DATA.")
    scratch = arguments.build / "bench"
    listing = subprocess.check_output([arguments.build / "bin/trifid", "devices", "--json"])
    devices = json.loads(listing)["devices"]
    for device in devices:
        print(f"{device['id']}: {device['name']}; {device['details']}")
    for workload in workloads(arguments.data.resolve(), scratch):
        compare(workload, str(arguments.build / "tests/spectrum_bench"), [device["id"] for device in devices], scratch)


if __name__ == "__main__":
    main()
