"""Time RADIS on one workload, with its defaults, and print a line of JSON.

It takes spectrum_bench's settings, as KEY=VALUE, and `molecule`. `file` should be in a scratch folder.
"""

import contextlib
import json
import resource
import statistics
import sys
import time
import warnings

from radis import SpectrumFactory

BAR_PER_ATM = 1.01325


def measure(settings: dict[str, str]) -> dict[str, float]:
    factory = SpectrumFactory(
        wavenum_min=float(settings["low"]),
        wavenum_max=float(settings["high"]),
        wstep=float(settings["step"]),
        pressure=float(settings["p"]) * BAR_PER_ATM,
        mole_fraction=float(settings["x"]),
        molecule=settings["molecule"],
        isotope="all",
        verbose=0,
        warnings={"AccuracyError": "ignore"},
    )
    start = time.perf_counter()
    factory.load_databank(path=settings["file"], format="hitran", db_use_cached=False)
    load_seconds = time.perf_counter() - start
    megabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024e-6

    times = []
    for run in range(int(settings["runs"]) + 1):  # the first compiles its kernels, and is not counted
        start = time.perf_counter()
        spectrum = factory.eq_spectrum(Tgas=float(settings["T"]) + run)
        times.append(time.perf_counter() - start)
    others = []
    for kelvin, atm in json.loads(settings.get("others", "[]")):  # further conditions, once each
        start = time.perf_counter()
        factory.eq_spectrum(Tgas=kelvin, pressure=atm * BAR_PER_ATM)
        others.append(time.perf_counter() - start)
    return {
        "others_seconds": sum(others),
        "seconds": statistics.median(times[1:]),
        "first_seconds": times[0],
        "load_seconds": load_seconds,
        "load_megabytes": megabytes,
        "peak": float(spectrum.get("abscoeff", wunit="cm-1", Iunit="cm-1")[1].max()),
    }


def main() -> None:
    warnings.simplefilter("ignore")
    with contextlib.redirect_stdout(sys.stderr):
        result = measure(dict(word.split("=", 1) for word in sys.argv[1:]))
    print(json.dumps(result))


if __name__ == "__main__":
    main()
