"""What slits, derivatives, cuts, mixtures and layers cost, in plain spectra of the same list and range."""

import statistics
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
from spectrum_workloads import hot_file

GRID: dict[str, Any] = {"range": (1750, 2400), "step": 0.002}
CHECKED: dict[str, Any] = {"range": (2050, 2051), "step": 0.002, "tolerance": 1e-5}
RECORD, SHIFT = 160, slice(59, 67)
GIANT = {"CO2": 0.001, "H2": 0.85, "He": 0.149}
ROUNDS = 7


def variants(hot: Path) -> tuple[Path, Path]:
    """The same lines with widths for H2 and He, and with shifts that are spread as water's are."""
    table, shifted = hot.with_suffix(".giant.data"), hot.with_suffix(".shifted.par")
    if not shifted.exists():
        records = np.fromfile(hot, np.uint8).reshape(-1, RECORD + 1)
        random = np.random.default_rng(1)

        def drawn(texts: list[str]) -> Any:
            rows = np.frombuffer("".join(texts).encode(), np.uint8).reshape(len(texts), -1)
            return rows[random.integers(len(texts), size=len(records))]

        widths = [f",{0.11 + k * 1e-4:.4f},0.58,-0.004,{0.055 + k * 5e-5:.4f},0.30,0.000\n" for k in range(100)]
        np.hstack([records[:, :RECORD], drawn(widths)]).tofile(table)
        table.with_suffix(".header").write_text(
            '{"extra": ["gamma_H2", "n_H2", "delta_H2", "gamma_He", "n_He", "delta_He"]}'
        )
        records[:, SHIFT] = drawn(
            [f"{shift:.6f}".replace("0.", ".", 1).rjust(8) for shift in np.linspace(-0.03, 0.015, 999)]
        )
        records.tofile(shifted)
    return table, shifted


def in_turn(*runs: Callable[[float], Any]) -> list[float]:
    """Each one's median time, at a new temperature in each round."""
    times: list[list[float]] = [[] for _ in runs]
    for round_number in range(ROUNDS + 1):
        for own, run in zip(times, runs, strict=True):
            start = time.perf_counter()
            run(1500.5 + round_number)
            own.append(time.perf_counter() - start)
    return [statistics.median(own[1:]) for own in times]


def costs(trifid: Any, load: Callable[..., Any], hot: Path) -> None:
    lines = load(hot)
    plain = trifid.SpectrumPlan(lines, **GRID, device="cpu")

    def show(
        label: str, own: Any = lines, pressure: float = 0.1, gas: dict[str, Any] | None = None, **setup: Any
    ) -> None:
        plan = trifid.SpectrumPlan(own, **GRID, **setup, device="cpu")
        gas = {"mole_fraction": 0.1, "path_length": 0.01 if "slit" in setup else None, **(gas or {})}
        base, seconds = in_turn(
            lambda kelvin: plain(kelvin, pressure, 0.1), lambda kelvin: plan(kelvin, pressure, **gas)
        )
        found = plan(1500.5, pressure, **gas)
        exact = trifid.spectrum(own, **CHECKED, **setup, temperature=1500.5, pressure=pressure, **gas)
        at = np.searchsorted(found.axis, exact.axis - 1e-6)
        errors = [np.max(abs(found.values[at] / exact.values - 1))]
        errors += [
            np.max(abs(found.derivatives[name][at] - slope)) / abs(slope).max()
            for name, slope in exact.derivatives.items()
        ]
        stages = sorted(found.report.stages.items(), key=lambda stage: -stage[1])[:3]
        profile = ", ".join(f"{name} {1e3 * took:.0f}" for name, took in stages)
        print(
            f"  {label:<26} {seconds / base:5.2f} of {1e3 * base:3.0f} ms; error {max(errors):.0e}; {profile}",
            flush=True,
        )

    for slit in ("gaussian:0.01", "gaussian:0.2", "gaussian:20", "triangular:1", "sinc:1"):
        show(slit, quantity="transmittance", slit=slit)
    show("radiance, gaussian:0.2", quantity="radiance", slit="gaussian:0.2")
    show("along T, p and x", gas={"gradient": ["T", "p", "x"]})
    for pressure in (1e-3, 0.1, 1, 10, 100):
        show(f"a cut of 25 at {pressure} atm", pressure=pressure, wing_cut=25)
    table, shifted = variants(hot)
    show("water's shifts at 1 atm", load(shifted), 1)
    show("H2 and He", load(table, "H2", "He"), gas={"mole_fraction": GIANT})


def jacobians(trifid: Any, hot: Path) -> None:
    plan = trifid.SpectrumPlan(trifid.Lines(hot, line_range=(2000, 2010)), (2000, 2010), 0.0002, quantity="radiance")
    for count in (10, 40, 160):

        def run(kelvin: float, count: int = count) -> Any:
            layers = [{"temperature": kelvin + k, "path_length": 1e-3} for k in range(count)]
            return plan(pressure=0.1, mole_fraction=0.1, layers=layers, gradient="T@each")

        print(f"  {count} layers: {1e3 * in_turn(run)[0] / count:.2f} ms for each")


def engine(build: Path, data: Path) -> None:
    trifid = __import__("trifid")
    warnings.simplefilter("ignore")
    scratch = build / "bench"
    scratch.mkdir(exist_ok=True)

    def packed(path: Path, *partners: str) -> Any:
        target = Path(f"{path}.tfl")
        if not target.exists():
            trifid.pack(path, target, broadeners=["air", *partners])
        return trifid.Lines(target, partners=partners)

    print("hot-2M")
    costs(trifid, lambda path, *partners: trifid.Lines(path, partners=partners), hot_file(data, scratch, 2))
    print("hot-8M, packed")
    costs(trifid, packed, hot_file(data, scratch, 8))
    print("a radiance with its derivative along each layer's temperature")
    jacobians(trifid, hot_file(data, scratch, 2))
