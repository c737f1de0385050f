"""Takes Astropy's NDData and HDUs apart for the library, and puts its results together as the same."""

import copy
from typing import Any

import numpy as np

from . import _core
from ._convert import on_host, view
from ._device import DeviceLike, Report, handle_of
from ._errors import ArgumentError
from ._header import header_text
from ._request import Request

UNCERTAINTIES = ("std", "var", "ivar")  # trifid_uncertainty, by Astropy's uncertainty_type


def uncertainty_of(image: Any) -> tuple[Any, int]:
    """Its array, or None, and its kind."""
    uncertainty = getattr(image, "uncertainty", None)
    if uncertainty is None or uncertainty.array is None:
        return None, 0
    if uncertainty.uncertainty_type not in UNCERTAINTIES:
        raise ArgumentError("the uncertainty is of no known kind; give a StdDevUncertainty or the like")
    return on_host(uncertainty.array)[0], UNCERTAINTIES.index(uncertainty.uncertainty_type)


def convolve_observation(
    image: Any, blank: Any, request: Request, dtype: np.dtype[Any] | None, device: DeviceLike
) -> tuple[Any, Report]:
    """`blank` is the view of its own mask and the caller's together, or None."""
    from astropy.io import fits

    pixels = on_host(image.data)[0]
    inputs = {"image": pixels}
    (uncertainty, kind), flags = uncertainty_of(image), getattr(image, "flags", None)
    if uncertainty is not None:
        inputs["uncertainty"] = np.broadcast_to(uncertainty, pixels.shape)
    outputs = {name: np.empty(one.shape, dtype or np.promote_types(one.dtype, "f4")) for name, one in inputs.items()}
    if flags is not None:
        inputs["flags"] = on_host(flags)[0]
        outputs["flags"] = np.empty(pixels.shape, inputs["flags"].dtype.newbyteorder("="))
    given = {name: view(one) for name, one in inputs.items()}
    cards, report = _core.request_convolve_observation(
        handle_of(device),
        request.handle,
        given | {"header": header_text(image), "mask": blank, "uncertainty_kind": kind},
        {name: view(one) for name, one in outputs.items()},
        True,
    )
    meta = copy.copy(image.meta if hasattr(image, "meta") else image.header)
    for card in fits.Header.fromstring(cards).cards:
        meta[card.keyword.lower() if card.keyword.lower() in meta else card.keyword] = card.value
    if not hasattr(image, "uncertainty"):
        for stale in ("BLANK", "DATAMIN", "DATAMAX", "CHECKSUM", "DATASUM"):
            meta.remove(stale, ignore_missing=True)
        return type(image)(outputs["image"], meta), Report(**report)
    parts = {"unit": image.unit, "wcs": copy.deepcopy(image.wcs), "meta": meta}
    if "uncertainty" in outputs:
        parts["uncertainty"] = type(image.uncertainty)(outputs["uncertainty"], unit=image.uncertainty.unit, copy=False)
    if image.mask is not None or blank is not None:
        parts["mask"] = np.isnan(outputs["image"])
    if "flags" in outputs:
        parts["flags"] = outputs["flags"].astype(image.flags.dtype, copy=False)
    return type(image)(outputs["image"], **parts), Report(**report)
