"""Run the benchmark workloads beside their peers, and print the ratios. `make bench` calls this."""

import argparse
import json
import subprocess
from pathlib import Path

import array_workloads
import atmosphere_workloads
import engine_workloads
import grid_workloads
import image_workloads
import laboratory_workloads
import long_list_workloads
import model_workloads
import observation_workloads
import python_workloads
import reduction_workloads
import running
import spectrum_workloads
import unusual_workloads


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--build", type=Path, required=True)
    parser.add_argument("--data", type=Path, required=True)
    parser.add_argument(
        "workloads",
        nargs="*",
        help="those that doc/performance.md names; by default, all",
    )
    arguments = parser.parse_args()
    build = arguments.build.resolve()
    devices = json.loads(subprocess.check_output([build / "bin/trifid", "devices", "--json"]))["devices"]
    ids = [device["id"] for device in devices if device["backend"] != "check"]
    workloads = {
        "spectra": lambda: spectrum_workloads.spectra(build, arguments.data, ids),
        "long": lambda: long_list_workloads.long_lists(build, arguments.data),
        "models": lambda: model_workloads.models(build, arguments.data),
        "engine": lambda: engine_workloads.engine(build, arguments.data),
        "atmospheres": lambda: atmosphere_workloads.atmospheres(build, arguments.data),
        "laboratory": lambda: laboratory_workloads.laboratory(build, arguments.data),
        "grid": lambda: grid_workloads.grid(build, arguments.data),
        "python": lambda: python_workloads.python(build, arguments.data),
        "unusual": lambda: unusual_workloads.unusual(build, arguments.data),
        "image": lambda: image_workloads.in_memory(build, ids),
        "file": lambda: image_workloads.file_to_file(build),
        "skies": lambda: observation_workloads.skies(build),
        "observations": lambda: observation_workloads.observations(build, arguments.data),
        "reductions": lambda: reduction_workloads.reductions(build),
        "vast": lambda: image_workloads.vast(build),
        "arrays": lambda: array_workloads.arrays(build),
    }
    if unknown := set(arguments.workloads) - set(workloads):
        parser.error(f"no workload is called {unknown.pop()}")
    for device in devices:
        if device["id"] in ids:
            print(f"{device['id']}: {device['name']}; {device['details']}")
    for name in arguments.workloads or workloads:
        workloads[name]()
    if running.HEADLINES:
        running.plot_headlines(build / "bench/speed.png")


if __name__ == "__main__":
    main()
