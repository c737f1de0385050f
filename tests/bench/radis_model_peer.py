"""Have RADIS fit a transmittance, or compute a gas out of equilibrium, and print a line of JSON.

It takes model_bench's settings, as KEY=VALUE, and `molecule`. `file` should be in a scratch folder.
"""

import contextlib
import json
import statistics
import sys
import time
import warnings

import numpy as np
from numpy.typing import NDArray
from radis import SpectrumFactory
from radis_peer import BAR_PER_ATM
from scipy.optimize import least_squares


def factory_for(settings: dict[str, str], margin: float, **more: object) -> SpectrumFactory:
    return SpectrumFactory(
        wavenum_min=float(settings["low"]) - margin,
        wavenum_max=float(settings["high"]) + margin,
        pressure=float(settings["p"]) * BAR_PER_ATM,
        path_length=float(settings["L"]),
        mole_fraction=float(settings["x"]),
        molecule=settings["molecule"],
        verbose=0,
        warnings={"AccuracyError": "ignore"},
        **more,
    )


def fit(settings: dict[str, str]) -> dict[str, float]:
    """RADIS has its defaults, and SciPy's bounded least squares drives it with forward differences."""
    points, data = np.loadtxt(settings["data"]).T
    width = float(settings["slit"])
    factory = factory_for(settings, 5 * width, isotope="all")
    factory.load_databank(path=settings["file"], format="hitran", db_use_cached=False)
    start = np.array([float(settings["start_T"]), float(settings["start_x"])])
    spectra = 0

    def residuals(scaled: NDArray[np.float64]) -> NDArray[np.float64]:
        nonlocal spectra
        spectra += 1
        temperature, fraction = scaled * start
        spectrum = factory.eq_spectrum(Tgas=temperature, mole_fraction=fraction)
        if width > 0:
            spectrum.apply_slit(width, "cm-1", shape="gaussian", verbose=False)
        axis, values = spectrum.get("transmittance" if width > 0 else "transmittance_noslit", wunit="cm-1")
        return np.asarray(np.interp(points, axis, values) - data)

    residuals(np.ones(2))  # this compiles its kernels, and is not counted
    times = []
    for _ in range(int(settings["runs"])):
        spectra, began = 0, time.perf_counter()
        # It stops at changes of about a hundredth of the uncertainty, as Trifid does.
        result = least_squares(
            residuals, np.ones(2), bounds=([300, 0] / start, [3000, 1] / start), diff_step=1e-4, xtol=1e-5, ftol=1e-6
        )
        times.append(time.perf_counter() - began)
    temperature, fraction = result.x * start
    return {"seconds": statistics.median(times), "spectra": spectra, "T": temperature, "x": fraction}


def out_of_equilibrium(settings: dict[str, str]) -> dict[str, float]:
    """Saves the axis, k and the radiance in `data`. Nothing is cut, and each line has its own profile."""
    factory = factory_for(
        settings, 0, isotope="1", wstep=float(settings["step"]), cutoff=0, optimization=None, truncation=50
    )
    factory.load_databank(
        path=settings["file"],
        format="hitran",
        db_use_cached=False,
        levelsfmt="radis",
        load_energies=True,
        load_columns="noneq",
        lvl_use_cached=False,
    )
    vibrational, rotational = float(settings["Tvib"]), float(settings["Trot"])
    spectrum = factory.non_eq_spectrum(Tvib=vibrational, Trot=rotational, Ttrans=rotational)
    axis, k = spectrum.get("abscoeff", wunit="cm-1", Iunit="cm-1")
    radiance = spectrum.get("radiance_noslit", wunit="cm-1", Iunit="W/cm2/sr/cm-1")[1]
    np.save(settings["data"], np.column_stack([axis, k, radiance]))
    return {"points": len(axis)}


def main() -> None:
    warnings.simplefilter("ignore")
    settings = dict(word.split("=", 1) for word in sys.argv[1:])
    with contextlib.redirect_stdout(sys.stderr):
        result = fit(settings) if settings["work"] == "fit" else out_of_equilibrium(settings)
    print(json.dumps(result))


if __name__ == "__main__":
    main()
