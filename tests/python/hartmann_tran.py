"""The Hartmann-Tran profile by SciPy: its closed form, and in the wings a quadrature over speeds."""

import numpy as np
from astropy import constants
from scipy.special import wofz

import trifid


def profile(offset, k, c0, c2, narrowing, correlation):
    b = (1 - correlation) * c2
    z = (1 - correlation) * (c0 - 1.5 * c2) + narrowing - 1j * offset
    v = 0.25 * np.arange(1, 30)
    terms = v * np.exp(-(v**2)) * np.arctan(k * v / (z[:, None] + b * v**2)) / (k * np.sqrt(np.pi))
    a, speeds = terms.sum(1), terms @ v**2
    near = abs(z) <= 12 * k + 60 * abs(b)
    q = k / 2 + np.sqrt(b * z[near] + k * k / 4)
    m = z[near] / q
    a[near] = np.sqrt(np.pi) / k * (wofz(1j * m) - (wofz(1j * q / b) if b else 0))
    if b:
        speeds[near] = np.sqrt(np.pi) / k * ((1 - m * m) * wofz(1j * m) - (1 - (q / b) ** 2) * wofz(1j * q / b)) - 1 / b
    return a / np.pi / (1 - (narrowing - correlation * (c0 - 1.5 * c2)) * a + correlation * c2 * speeds)


def cross_section(rows, axis, kelvin, atm, shares, mixing=False):
    """`rows` have MATS's columns, and `shares` are the mole fractions of the gases that they name."""
    facts = {(one.molecule, one.isotopologue): one for one in trifid.isotopologues()}
    c2, total = 1.438776877, np.zeros(len(axis))
    for row in rows:
        species, nu = (int(row["molec_id"]), int(row["local_iso_id"])), row["nu"]

        def summed(term, row=row):
            return sum(atm * share * term(lambda name, gas=gas: row[f"{name}_{gas}"]) for gas, share in shares.items())

        def power(amount, exponent):
            return summed(lambda of: np.prod([of(name) for name in amount]) * (296 / kelvin) ** of(exponent))

        def straight(amount, slope):
            return summed(lambda of: np.prod([of(name) for name in amount]) + of(slope) * (kelvin - 296))

        strength = row["sw"] * np.exp(-c2 * row["elower"] * (1 / kelvin - 1 / 296))
        strength *= np.expm1(-c2 * nu / kelvin) / np.expm1(-c2 * nu / 296)
        strength *= trifid.partition_sum(*species, 296) / trifid.partition_sum(*species, kelvin)
        shape = profile(
            axis - nu,
            nu * np.sqrt(2e3 * constants.R.value * kelvin / facts[species].molar_mass_g) / constants.c.value,
            power(["gamma0"], "n_gamma0") + 1j * straight(["delta0"], "n_delta0"),
            power(["gamma0", "SD_gamma"], "n_gamma2") + 1j * straight(["delta0", "SD_delta"], "n_delta2"),
            power(["nuVC"], "n_nuVC"),
            summed(lambda of: of("eta")) / atm,
        )
        total += strength * (shape.real + mixing * power(["y"], "n_y") * shape.imag)
    return total
