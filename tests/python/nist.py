"""NIST's cavity ring-down spectra, as the keywords of `trifid.fit`, with what MATS made of them."""

import numpy as np
import pandas as pd

R16E = "6359.967"
O2_LINES = "13156.28+13156.62"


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
    arrays, gas, residuals = spectra_in(data / "physics/measured/co2_R16e_mats_fit.csv")
    settings = {"mole_fraction": 425.4e-6, "mixing": True, "baseline": 2, "etalon": 1 / np.array([1.168, 59.38, 29.75])}
    settings |= {"shared": f"position+strength+width+shift+speed-dependence+speed-shift+narrowing:{R16E}"}
    return (data / "physics/measured/co2_R16e_lines.csv", *arrays), gas | settings, residuals


def carbon_dioxide_without_background(data):
    """MATS's background has more freedom than three etalons, so its residuals are compared with that taken off."""
    (lines, axes, values), settings, residuals = carbon_dioxide(data)
    parts = pd.read_csv(data / "physics/measured/co2_R16e_mats_fit.csv").groupby("Spectrum Number")
    values = [own - 1e-6 * part["Background"].values for own, (_, part) in zip(values, parts, strict=True)]
    settings |= {"etalon": None, "free": f"position+strength:{R16E}"}
    settings |= {"shared": f"width+speed-dependence+speed-shift+narrowing:{R16E}"}
    return (lines, axes, values), settings, residuals


def oxygen(data):
    arrays, gas, residuals = spectra_in(data / "physics/measured/o2_mats_fit.csv")
    settings = {"mole_fraction": 0.01949, "baseline": 1, "etalon": 1 / 1.271443, "profile": "sdv"}
    settings |= {"free": f"position+strength:{O2_LINES}", "shared": f"width+speed-dependence:{O2_LINES}"}
    return (data / "physics/measured/o2_mats_fit_lines.csv", *arrays), gas | settings, residuals


def residuals_of(fit):
    numbers = fit.spectrum.values[3]
    return np.array([np.sqrt((fit.residual[numbers == k] ** 2).mean()) for k in np.unique(numbers)])
