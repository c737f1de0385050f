"""Rest wavelengths of common astronomical lines, and redshifts from them. Wavelengths are in angstroms.

A name may be written as "H-alpha", "halpha", "[O III] 5007" or "OIII_5007".
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from . import _core
from ._convert import Floats, Value, each, floats

__all__ = ["names", "observed", "redshift", "wavelength"]


def _through(function: Callable[..., Any], name: str, air: bool, given: Floats) -> Any:
    result = np.empty(given.shape)
    function(name, air, given.reshape(-1), given.size, result.reshape(-1))
    return result if result.ndim else float(result)


def names() -> list[str]:
    """Every line, in order of wavelength."""
    return [line["name"] for line in each(_core.specline_at)]


def wavelength(name: str, *, air: bool = False) -> float:
    """A line's rest wavelength, in vacuum or in standard air. There is none in air below 2000 angstroms."""
    return float(observed(name, 0, air=air))


def observed(name: str, redshift: Value, *, air: bool = False) -> Any:
    """Where a line is seen at these redshifts."""
    return _through(_core.specline_observe, name, air, floats(redshift, "", "the redshift"))


def redshift(name: str, wavelength: Value, *, air: bool = False) -> Any:
    """The redshifts at which a line is seen at these wavelengths."""
    return _through(_core.specline_redshift, name, air, floats(wavelength, "AA", "the wavelength", spectral=True))
