"""NIST's cavity ring-down spectra, as the keywords of `trifid.fit`, with what MATS made of them."""

import numpy as np
import pandas as pd
from hartmann_tran import cross_section
from scipy import constants
from scipy.optimize import least_squares

import trifid

R16E = "6359.967"
O2_LINES, O2_SHARED = "13156.28+13156.62", ("width", "speed-dependence")
SHARED = {"position": "nu", "width": "gamma0_air", "shift": "delta0_air", "narrowing": "nuVC_air"}
SHARED |= {"speed-dependence": "SD_gamma_air", "speed-shift": "SD_delta_air"}


def spectra_in(path):
    """The points and the data of each spectrum, its conditions, and MATS's residuals."""
    parts = [part for _, part in pd.read_csv(path).groupby("Spectrum Number")]
    arrays = (
        [part["Wavenumber (cm-1)"].values for part in parts],
        [1e-6 * part["Alpha (ppm/cm)"].values for part in parts],
    )
    gas = {
        "quantity": "k",
        "pressure": [part["Pressure (Torr)"].iloc[0] / 760 for part in parts],
        "temperature": [part["Temperature (C)"].iloc[0] + 273.15 for part in parts],
    }
    return arrays, gas, np.array([1e-6 * np.sqrt((part["Residuals (ppm/cm)"] ** 2).mean()) for part in parts])


def carbon_dioxide(data):
    """MATS gives each quarter of a scan its own etalons."""
    arrays, gas, residuals = spectra_in(data / "physics/measured/co2_R16e_mats_fit.csv")
    settings = {"mole_fraction": 425.4e-6, "baseline": 1, "etalon": 1 / np.array([1.168, 59.38, 29.75])}
    settings |= {"free": f"strength:{R16E}", "shared": f"{'+'.join(SHARED)}:{R16E}"}
    settings |= {"window": ",".join(f"{6358.965 + k / 2:.4f}:{6359.4649 + k / 2 + k // 3:.4f}" for k in range(4))}
    return (data / "physics/measured/co2_R16e_lines.csv", *arrays), gas | settings, residuals


def oxygen(data):
    arrays, gas, residuals = spectra_in(data / "physics/measured/o2_mats_fit.csv")
    settings = {"mole_fraction": 0.01949, "baseline": 1, "etalon": 1 / 1.271443, "profile": "sdv"}
    settings |= {"free": f"position+strength:{O2_LINES}", "shared": f"{'+'.join(O2_SHARED)}:{O2_LINES}"}
    return (data / "physics/measured/o2_mats_fit_lines.csv", *arrays), gas | settings, residuals


def gases_of(settings):
    return [
        (*gas, settings["mole_fraction"]) for gas in zip(settings["temperature"], settings["pressure"], strict=True)
    ]


def absorption(table, axis, kelvin, atm, fraction):
    """In cm-1: as MATS has it, with each line cut at 25 half-widths, and then the wings that it leaves out."""
    masses = {(one.molecule, one.isotopologue): one.molar_mass_g for one in trifid.isotopologues()}
    parts = np.zeros((2, len(axis)))
    for row in table.fillna(0).to_dict("records"):
        lorentz = row["gamma0_air"] * atm * (296 / kelvin) ** row["n_gamma0_air"]
        speed = np.sqrt(2e3 * np.log(2) * constants.R * kelvin / masses[row["molec_id"], row["local_iso_id"]])
        reach = 25 * (0.5346 * lorentz + np.hypot(0.4654 * lorentz, row["nu"] * speed / constants.c))
        is_cut = abs(axis - row["nu"]) > reach
        parts += [~is_cut, is_cut] * cross_section([row], axis, kelvin, atm, {"air": 1})
    return parts * fraction * atm * 1e-6 * constants.atm / (constants.k * kelvin)


def parameters_of_mats(path, spectra, gases):
    """The list has only the values that MATS began from. These are the ones that give its model, in `spectra`."""
    table = pd.read_csv(path)
    is_free = abs(table.nu - float(R16E)) < 1e-3
    line, columns = table[is_free], [*SHARED.values(), "sw"]
    start = line[columns].values[0]
    others = [absorption(table[~is_free], axis, *gas) for (axis, _), gas in zip(spectra, gases, strict=True)]

    def values(moves, k):
        return dict(zip(columns, start + np.where(start > 1000, 1e-3, start) * [*moves[:6], moves[6 + k]], strict=True))

    def parts(moves):
        return [others[k] + absorption(line.assign(**values(moves, k)), spectra[k][0], *gases[k]) for k in range(8)]

    found = least_squares(
        lambda moves: (
            1e9 * np.concatenate([own[0] - theirs for own, (_, theirs) in zip(parts(moves), spectra, strict=True)])
        ),
        np.zeros(14),
        diff_step=1e-4,
    )
    return [values(found.x, k) for k in range(8)], [own[1] for own in parts(found.x)], 1e-9 * abs(found.fun).max()


def residuals_of(fit):
    numbers = fit.spectrum.values[3]
    return np.array([np.sqrt((fit.residual[numbers == k] ** 2).mean()) for k in np.unique(numbers)])
