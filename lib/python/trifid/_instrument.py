"""The keywords of what is measured: the quantity, its axis, the slit, and how closely it is computed."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np

from . import _core
from ._convert import Floats, Path, Value, choose, floats, is_quantity
from ._request import Request, words

AXES = ("cm-1", "nm", "um", "nm-air", "um-air")


@dataclass(frozen=True, eq=False)
class Slit:
    """An instrument's line shape: "gaussian", "lorentzian", "voigt", "triangular", "trapezoidal", "sinc" or "measured".

    `top` is a trapezoid's, or the Lorentzian width of a Voigt slit, whose `width` is then the Gaussian one.
    Widths are full, at half height. `unit` is that of bare numbers, such as "nm" or "GHz", or "R" for a resolving
    power; by default it is the axis's. A measured one has the `values` that a sharp line is recorded as, at `places`.
    """

    shape: str
    width: Value = None
    unit: str | None = None
    top: Value = None
    places: Value = None
    values: Value = None


class Instrument(TypedDict, total=False):
    quantity: str
    axis: str
    points: Value | Path
    block: int | str | None
    resolving_power: float | None
    slit: Slit | Path | None
    background: Value
    continuum: Path | Sequence[Path] | None
    wing_cut: Value
    profile: Literal["auto", "voigt", "sdv", "ht"] | None
    mixing: bool
    tolerance: float
    method: Literal["auto", "matrix", "tree", "direct"]
    sampling: Literal["point", "average"]


def convert_axis(values: Value, source: str, target: str) -> Any:
    """Convert between "cm-1", "nm" and "um" in vacuum, and "nm-air" and "um-air"."""
    given, ends = on_axis(values, source, "values"), (choose("source", source, AXES), choose("target", target, AXES))
    result = np.empty(given.size)
    for at, value in enumerate(given.flat):
        _core.axis_convert(value, *ends, result[at:])
    return result.reshape(given.shape) if given.ndim else float(result[0])


def on_axis(values: Value, axis: str, name: str) -> Floats:
    """A wavelength is in air if the axis is."""
    axis = AXES[choose("axis", axis, AXES)]
    if isinstance(values, list | tuple) and any(map(is_quantity, values)):
        return np.array([on_axis(value, axis, name) for value in values])
    if axis.endswith("air") and is_quantity(values) and not values.unit.is_equivalent("m"):
        return np.asarray(convert_axis(values, "cm-1", axis))
    return floats(values, axis.removesuffix("-air"), name, spectral=True)


def set_slit(request: Request, slit: Slit | Path | None) -> None:
    if not isinstance(slit, Slit):
        request.set("slit", slit)
        return
    request.set("slit", slit.places, "places", slit.unit)
    request.set("slit", slit.values, "values")
    if slit.shape.lower() != "measured" or slit.places is None:
        form = "R={}" if slit.unit in ("R", "r") else "{} " + (slit.unit or "")
        given = [0 if width is None else width for width in (slit.width, slit.top)]
        widths = given if slit.shape.lower() in ("trapezoidal", "voigt") or np.any(given[1] != 0) else given[:1]
        parts = [words(width) if is_quantity(width) else form.format(words(width)).rstrip() for width in widths]
        request.set("slit", ":".join([slit.shape, *parts]))
