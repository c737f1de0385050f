"""The workloads of models: the cost of derivatives, and a fit and gases out of equilibrium beside RADIS."""

import shutil
import subprocess
import sys
from pathlib import Path

import numpy as np
from running import row, run
from spectrum_workloads import HERE, workloads

PEER = [sys.executable, "-B", str(HERE / "radis_model_peer.py")]
BAND_HEAD = "co2_626_bandhead_2380-2400.par"


def copy_of(name: str, data: Path, scratch: Path) -> Path:
    return Path(shutil.copyfile(data / "lines/hitran" / name, scratch / name))


def gradients(bench: list[str], data: Path, scratch: Path) -> None:
    for workload in workloads(data, scratch):
        result = run(bench, {"file": workload.file, **workload.settings})
        print(
            f"{workload.name}: {1e3 * result['plain_seconds']:.1f} ms, and {1e3 * result['seconds']:.1f} ms with three"
            f" derivatives: {result['seconds'] / result['plain_seconds']:.2f}x; their error {result['error']:.0e}"
        )
        stages = sorted(result["stages"].items(), key=lambda stage: -stage[1])
        print("  stages, ms:", ", ".join(f"{name} {1e3 * seconds:.1f}" for name, seconds in stages[:8]))


def fit(bench: list[str], data: Path, scratch: Path) -> None:
    settings: dict[str, object] = {
        "work": "fit",
        "file": copy_of(BAND_HEAD, data, scratch),
        "data": scratch / "data.txt",
    }
    settings |= {"low": 2381, "high": 2399, "step": 0.02, "slit": 0.2}
    settings |= {"T": 1500, "p": 1, "x": 0.1, "L": 10, "start_T": 1000, "start_x": 0.05}
    before = [run(bench, settings) for _ in range(4)]
    peer = run(PEER, {**settings, "molecule": "CO2", "runs": 9})
    ours = sorted(before + [run(bench, settings) for _ in range(5)], key=lambda result: result["seconds"])[4]
    print(f"a fit on the CO2 band head; the answer is 1500 K, to {ours['T_uncertainty']:.1f} K, and x = 0.1")
    for label, result in (("RADIS", peer), ("cpu", ours)):
        note = f"{result['spectra']} spectra; {result['T']:.1f} K, x = {result['x']:.5f}"
        row(label, result["seconds"], peer["seconds"], note)


def out_of_equilibrium(trifid: str, data: Path, scratch: Path) -> None:
    """RADIS shares each line between two points, which lowers its peak by up to 4% at a step of 0.01 cm-1."""
    print("out of equilibrium: the greatest difference from RADIS, over the peak")
    for molecule, name, low, high in (("CO", "co_3iso_2000-2300.par", 2000, 2300), ("CO2", BAND_HEAD, 2380, 2400)):
        file, theirs, ours = copy_of(name, data, scratch), scratch / "radis.npy", scratch / "trifid.npy"
        for vibrational, rotational in ((2500, 700), (600, 1500)):
            settings: dict[str, object] = {"work": "spectrum", "file": file, "molecule": molecule, "data": theirs}
            settings |= {"low": low, "high": high, "step": 0.002, "p": 1, "x": 0.1, "L": 1}
            run(PEER, {**settings, "Tvib": vibrational, "Trot": rotational})
            peer = np.load(theirs)
            np.savetxt(scratch / "points.txt", peer[:, 0])
            command = [trifid, "spectrum", str(file), "--isotopologues", "1", "--points", str(scratch / "points.txt")]
            command += ["-x", "0.1", "--tvib", str(vibrational), "--trot", str(rotational), "-o", str(ours)]
            print(f"  {molecule}, Tvib {vibrational} K, Trot {rotational} K")
            for column, quantity in ((1, "k"), (2, "radiance")):
                subprocess.run([*command, "--quantity", quantity], check=True)
                values = np.load(ours)[:, 1]
                factor = values @ peer[:, column] / (values @ values)
                whole, rest = (np.abs(scale * values - peer[:, column]).max() / values.max() for scale in (1, factor))
                print(f"    {quantity}: {whole:.2%}, or {rest:.2%} after a common factor of {factor:.4f}")


def models(build: Path, data: Path) -> None:
    bench, scratch = [str(build / "tests/model_bench")], build / "bench"
    gradients(bench, data.resolve(), scratch)
    fit(bench, data, scratch)
    out_of_equilibrium(str(build / "bin/trifid"), data, scratch)
