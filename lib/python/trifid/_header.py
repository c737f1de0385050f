"""Gives the library what an NDData or an HDU says of itself, as FITS cards."""

import contextlib
import warnings
from typing import Any

from ._convert import unit_of


def is_observation(image: object) -> bool:
    """Whether it is an NDData, a CCDData or an image HDU."""
    return hasattr(image, "data") and (hasattr(image, "uncertainty") or hasattr(image, "add_checksum"))


def header_text(image: Any) -> str:
    from astropy.io import fits

    header = fits.Header()
    meta = image.meta if hasattr(image, "meta") else image.header
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", fits.verify.VerifyWarning)
        for key, value in meta.items():
            with contextlib.suppress(ValueError, TypeError):  # what no card can hold says nothing to the library
                if isinstance(key, str) and 0 < len(key) <= 8:
                    header.append(fits.Card(key, value), end=True)
    wcs: Any = getattr(image, "wcs", None)
    if hasattr(wcs, "to_header"):
        header.update(wcs.to_header(relax=True))
    if unit_of(image):
        header["BUNIT"] = unit_of(image).encode("ascii", "replace").decode()
    return str(header.tostring())
