"""Made-up lines of CO, and their exact spectrum by SciPy."""

import numpy as np
from astropy import constants
from scipy.special import voigt_profile

import trifid


def random_lines(count, low, high, decades, seed):
    random = np.random.default_rng(seed)
    return {
        "wavenumber": random.uniform(low, high, count),
        "intensity": 10 ** random.uniform(-19 - decades, -19, count),
        "lower_state_energy": random.uniform(0, 2000, count),
        "air_hwhm": random.uniform(0.04, 0.08, count),
        "air_exponent": 0.7,
    }


TABLE = random_lines(30, 2095, 2115, 3, seed=3)


def cross_section(axis, kelvin, atm, table=TABLE, cut=np.inf):
    c2, k = 1.438776877, constants.k_B.value
    nu, energy = table["wavenumber"], table["lower_state_energy"]
    strength = table["intensity"] * np.exp(-c2 * energy * (1 / kelvin - 1 / 296))
    strength *= np.expm1(-c2 * nu / kelvin) / np.expm1(-c2 * nu / 296)
    strength *= trifid.partition_sum("CO", 1, 296) / trifid.partition_sum("CO", 1, kelvin)
    sigma = nu * np.sqrt(k * kelvin / (27.994915 * constants.u.value)) / constants.c.value
    offsets = axis[:, None] - nu
    return (
        voigt_profile(offsets, sigma, table["air_hwhm"] * atm * (296 / kelvin) ** 0.7) * (abs(offsets) <= cut)
    ) @ strength


def exact(axis, kelvin, atm, x):
    return x * atm * 0.101325 / (constants.k_B.value * kelvin) * cross_section(axis, kelvin, atm)
