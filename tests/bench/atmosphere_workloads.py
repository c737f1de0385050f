"""The A band beside HAPI, a transit's gradient, and the near-infrared sky."""

import contextlib
import functools
import io
import shutil
import tempfile
import time
import warnings
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

#: About as many lines as HITRAN has from 3900 to 13500 cm-1, and where they are.
SKY_LINES = {
    "H2O": (130_000, 3900, 13500),
    "O2": (5_000, 6200, 13200),
    "CO2": (230_000, 3900, 9800),
    "CH4": (230_000, 3900, 11500),
}
SKY_RANGE = (4000, 13333)


def timed(work: Callable[[], Any], rounds: int = 3) -> tuple[float, Any]:
    seconds = []
    for _ in range(rounds):
        start = time.perf_counter()
        result = work()
        seconds.append(time.perf_counter() - start)
    return min(seconds), result


def a_band(trifid: Any, data: Path) -> None:
    levels = np.genfromtxt(data / "physics/atmospheres/afgl_1986_table_1f.csv", delimiter=",", names=True)
    layers = [
        {
            "temperature": float(row["t"]),
            "pressure": row["p"] / 1013.25,
            "mole_fraction": 0.209,
            "path_length": 1e5 * length,
        }
        for row, length in zip(levels, np.gradient(levels["z"]), strict=True)
    ]
    with tempfile.TemporaryDirectory() as folder, contextlib.redirect_stdout(io.StringIO()):
        import hapi

        for ending in "data", "header":
            shutil.copy(data / f"lines/hapi/O2.{ending}", folder)
        hapi.db_begin(folder)
        lines = trifid.Lines(f"{folder}/O2.data")
        work = functools.partial(trifid.spectrum, lines, (12950, 13200), 0.005, layers=layers, quantity="optical_depth")
        ours, depth = timed(work)

        def one_layer(layer: dict[str, float], wing: float) -> Any:
            state = {"T": layer["temperature"], "p": layer["pressure"]}
            _, k = hapi.absorptionCoefficient_Voigt(
                SourceTables="O2",
                WavenumberGrid=depth.axis,
                WavenumberWing=wing,
                HITRAN_units=False,
                Environment=state,
                Diluent={"air": 0.791, "self": 0.209},
            )
            return 0.209 * layer["path_length"] * k

        def by_hapi(wing: float) -> Any:
            return sum(one_layer(layer, wing) for layer in layers)

        runs = {wing: timed(functools.partial(by_hapi, wing), 1) for wing in (0, 25)}
    for wing, (seconds, theirs) in runs.items():
        miss = abs(np.exp(-theirs) - np.exp(-depth.values)).max()
        print(
            f"  A band, 50 layers: {1e3 * ours:.0f} ms, {seconds / ours:.0f}x HAPI "
            f"with WavenumberWing={wing}, whose transmittance differs by {miss:.1e}"
        )


def transit(trifid: Any, data: Path) -> None:
    lines = trifid.Lines(data / "lines/hitran/ch4_211_2833-3246.par")
    plan = trifid.SpectrumPlan(lines, (2850, 3230), 0.005, quantity="transit_depth")
    work = functools.partial(plan, 1000, 10, 1e-4, planet_radius="1Rjup", gravity="10m/s2", star_radius="1Rsun")
    value = timed(work)[0]
    for names in "T@each", "x_CH4@each", ["T@each", "x_CH4@each"]:
        ratio = timed(functools.partial(work, gradient=names))[0] / value
        print(f"  transit, 100 levels: {1e3 * value:.0f} ms; with {names}, {ratio:.2f} times that")


def sky(trifid: Any, data: Path) -> None:
    random = np.random.default_rng(1)
    lists = [
        trifid.Lines.from_arrays(
            gas,
            1,
            wavenumber=random.uniform(low, high, count),
            intensity=10 ** (-30 + 10 * random.random(count) ** 3),
            lower_state_energy=random.uniform(0, 2500, count),
            air_hwhm=random.uniform(0.04, 0.1, count),
            air_exponent=0.7,
        )
        for gas, (count, low, high) in SKY_LINES.items()
    ]
    continua = [data / "physics" / name for name in ("continuum/absco-ref_wv-mt-ckd.nc", "cia/CO2-CO2_2018.cia")]
    whole, seen = timed(
        lambda: trifid.spectrum(
            lists,
            SKY_RANGE,
            atmosphere="us-standard",
            airmass=1.5,
            slit="gaussian:R=100000",
            continuum=continua,
        ),
        1,
    )
    notes = [
        line.replace(",", " ").split()
        for line in seen.to_bytes("txt")[:100_000].decode().splitlines()
        if line.startswith("# layer")
    ]
    layers = [
        {
            "temperature": float(words[words.index("T") + 2]),
            "pressure": float(words[words.index("p") + 2]),
            "mole_fraction": {gas: float(words[words.index(gas) + 2]) for gas in SKY_LINES},
        }
        for words in notes
    ]
    plan = trifid.SpectrumPlan(lists, SKY_RANGE)
    plain = sum(timed(functools.partial(plan, **layer), 1)[0] for layer in layers)
    print(f"  sky, {len(layers)} layers: {whole:.1f} s, {whole / plain:.2f} times their plain spectra")


def atmospheres(build: Path, data: Path) -> None:
    import trifid

    print("atmospheres")
    with warnings.catch_warnings():
        for workload in a_band, transit, sky:
            warnings.simplefilter("ignore")  # importing HAPI turns them on again
            workload(trifid, data)
