"""Speed-dependent lines beside HAPI, NIST's fit beside SciPy on HAPI's profile, and scans beside SciPy on RADIS."""

import contextlib
import functools
import io
import shutil
import sys
import tempfile
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from atmosphere_workloads import timed
from model_workloads import PEER
from running import run
from scipy.optimize import least_squares

sys.path.insert(0, str(Path(__file__).parents[1] / "python"))
import nist

SCANS, SCAN_POINTS = 10_000, 1000


def shapes(trifid: Any, data: Path) -> None:
    path = data / "physics/shapes/CO2_sdv.data"
    plans = {
        name: trifid.SpectrumPlan(trifid.Lines(path), (6330, 6380), 0.01, quantity="cross_section", profile=name)
        for name in ("sdv", "voigt")
    }
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        import hapi

        for ending in ".data", ".header":
            shutil.copy(path.with_suffix(ending), folder)
        hapi.db_begin(folder)
        for atm in 1, 0.1:
            (ours, found), (voigt, _) = (timed(functools.partial(plan, 296, atm), 300) for plan in plans.values())
            for wing in 0, 50:
                work = functools.partial(
                    hapi.absorptionCoefficient_SDVoigt, SourceTables=path.stem, WavenumberGrid=found.axis
                )
                theirs, (_, values) = timed(
                    functools.partial(work, WavenumberWing=wing, Environment={"T": 296, "p": atm}, Diluent={"air": 1})
                )
                print(
                    f"  CO2_sdv at {atm} atm: {1e3 * ours:.2f} ms, {ours / voigt:.2f} times our Voigt; "
                    f"{theirs / ours:.0f}x HAPI with WavenumberWing={wing}, which differs by "
                    f"{abs(values - found.values).max() / values.max():.1e} of the peak",
                    file=sys.stderr,
                )


def fit_by_scipy(trifid: Any, arguments: tuple[Any, ...], settings: dict[str, Any]) -> Any:
    """As MATS does it: HAPI's profile for each line in turn, under MINPACK with finite differences."""
    import hapi

    table, (axes, data) = pd.read_csv(arguments[0]), arguments[1:]
    strongest, lines = int(table.sw.idxmax()), list(table.itertuples())
    free = {
        "nu": 1e-3,
        "sw": 1e-24,
        "gamma0_air": 1e-2,
        "delta0_air": 1e-3,
        "SD_gamma_air": 0.1,
        "SD_delta_air": 0.1,
        "nuVC_air": 1e-3,
    }

    def residuals(values: Any) -> Any:
        moved = {
            name: getattr(lines[strongest], name) + size * move
            for (name, size), move in zip(free.items(), values, strict=False)
        }
        terms, left = values[len(free) :].reshape(len(axes), -1), []
        for axis, measured, kelvin, atm, own in zip(
            axes, data, settings["temperature"], settings["pressure"], terms, strict=True
        ):
            phases, total = 2 * np.pi * np.outer(1 / settings["etalon"], axis - 6360), np.zeros(axis.size)
            ratio = trifid.partition_sum(2, 1, 296) / trifid.partition_sum(2, 1, kelvin)
            for k, line in enumerate(lines):
                line = line._replace(**moved) if k == strongest else line
                width, shift = atm * line.gamma0_air * (296 / kelvin) ** line.n_gamma0_air, atm * line.delta0_air
                doppler = 3.5812e-7 * line.nu * np.sqrt(kelvin / 43.99)
                real, imaginary = hapi.pcqsdhc(
                    line.nu,
                    doppler,
                    width,
                    line.SD_gamma_air * width,
                    shift,
                    line.SD_delta_air * shift,
                    atm * line.nuVC_air,
                    0,
                    axis,
                )
                strength = line.sw * ratio * np.exp(-1.438777 * line.elower * (1 / kelvin - 1 / 296))
                total += strength * (real + atm * line.y_air * imaginary)
            model = 7.33894e27 * atm / kelvin * settings["mole_fraction"] * total + np.polyval(own[:3], axis - 6360)
            left.append(1e6 * measured - model - own[3:] @ np.vstack([np.cos(phases), np.sin(phases)]))
        return np.concatenate(left)

    return least_squares(residuals, np.zeros(len(free) + 9 * len(axes)), method="lm", ftol=1e-7, xtol=1e-7)


def multi_spectrum_fit(trifid: Any, data: Path) -> None:
    arguments, settings, _ = nist.carbon_dioxide(data)
    settings |= {
        "window": None,
        "free": None,
        "shared": f"strength+{settings['shared']}",
        "baseline": 2,
        "mixing": True,
    }
    ours, fit = timed(functools.partial(trifid.fit, *arguments, **settings), 5)
    theirs, result = timed(functools.partial(fit_by_scipy, trifid, arguments, settings), 1)
    print(
        f"  NIST's CO2 fit: {1e3 * ours:.1f} ms, {theirs / ours:.0f}x SciPy on HAPI; residuals {fit.residual_rms:.3e} "
        f"against {1e-6 * result.fun.std():.3e}"
    )


def many_scans(trifid: Any, data: Path, scratch: Path) -> None:
    """The peer's time is for one scan, and is multiplied."""
    path = Path(shutil.copy(data / "lines/hitran/co2_626_bandhead_2380-2400.par", scratch))
    lines, random = trifid.Lines(path), np.random.default_rng(1)
    axis, kelvins = np.linspace(2385, 2395, SCAN_POINTS), random.uniform(1200, 1800, SCANS)
    for slit in None, 0.2:
        gas = {"quantity": "transmittance", "path_length": 10, "slit": slit and f"gaussian:{slit}"}
        scans = random.normal(
            trifid.spectrum(lines, points=axis, temperature=kelvins, mole_fraction=0.1, **gas).values, 1e-3
        )
        ours, fits = timed(
            functools.partial(trifid.fit, lines, axis, scans, temperature=1000, mole_fraction=0.05, **gas), 1
        )
        scores = (fits.values["T"] - kelvins) / fits.uncertainties["T"]
        np.savetxt(scratch / "scan.txt", np.column_stack([axis, scans[0]]))
        settings: dict[str, object] = {"work": "fit", "file": path, "data": scratch / "scan.txt", "molecule": "CO2"}
        settings |= {"low": 2385, "high": 2395, "step": 0.01, "slit": slit or 0, "p": 1, "L": 10, "x": 0.1}
        peer = run(PEER, settings | {"start_T": 1000, "start_x": 0.05, "runs": 5})
        print(
            f"  {SCANS} scans, slit {slit}: {ours:.1f} s, {SCANS * peer['seconds'] / ours:.0f}x SciPy on RADIS; "
            f"{fits.converged.sum()} converged, in {fits.iterations.mean():.1f} iterations, "
            f"and T scatters by {scores.std():.2f} errors"
        )


def laboratory(build: Path, data: Path) -> None:
    import trifid

    print("laboratory")
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        shapes(trifid, data)
        multi_spectrum_fit(trifid, data)
        many_scans(trifid, data, build / "bench")
