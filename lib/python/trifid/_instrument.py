"""What is measured: the quantity, its axis, the slit, and how closely it is computed."""

from dataclasses import dataclass
from typing import Any, Literal, TypedDict

import numpy as np

from . import _core
from ._convert import Floats, Value, choose, filled, floats, in_unit, is_quantity
from ._errors import ArgumentError

QUANTITIES = ("absorption_coefficient", "cross_section", "optical_depth", "transmittance", "emissivity", "radiance")
AXES = ("cm-1", "nm", "um", "nm-air", "um-air")
SLITS = ("gaussian", "triangular", "trapezoidal", "sinc", "measured")


@dataclass(frozen=True, eq=False)
class Slit:
    """An instrument's line shape: "gaussian", "triangular", "trapezoidal" (with `top`), "sinc" or "measured".

    `width` is full, at half height. `unit` is "cm-1", "nm", or "R" for a resolving power; a quantity has its own.
    A measured one has the `values` that a sharp line is recorded as, at `places`.
    """

    shape: str
    width: Value = 0
    unit: str = "cm-1"
    top: Value = 0
    places: Value = None
    values: Value = None


class Instrument(TypedDict, total=False):
    quantity: str
    axis: str
    points: Value
    resolving_power: float | None
    slit: Slit | str | None
    background: Value
    wing_cut: Value
    tolerance: float
    method: Literal["auto", "matrix", "tree", "direct"]
    sampling: Literal["point", "average"]
    memory_limit: int | None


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


def parse_slit(text: str) -> Slit:
    """As the program takes it: "gaussian:0.5", "sinc:2nm" or "trapezoidal:R=5000:R=9000"."""
    shape, *widths = text.split(":")
    units = {"R" if word.upper().startswith("R=") else "nm" if word.endswith("nm") else "cm-1" for word in widths}
    try:
        (unit,) = units
        width, *top = (float(word.upper().removeprefix("R=").removesuffix(unit.upper())) for word in widths)
        (flat,) = top or [0.0]
    except ValueError:
        raise ArgumentError(f"slit cannot be {text!r}; write it as 'gaussian:0.5', ':2nm' or ':R=5000'") from None
    return Slit(shape, width, unit, flat)


def c_slit(given: Slit | str) -> dict[str, Any]:
    slit = parse_slit(given) if isinstance(given, str) else given
    scale, unit = slit.width if slit.places is None else slit.places, slit.unit
    if is_quantity(scale):
        unit = "nm" if scale.unit.is_equivalent("m") else "cm-1"
    options: dict[str, Any] = {
        "slit": 1 + choose("a slit's shape", slit.shape, SLITS),
        "slit_unit": choose("a slit's unit", unit, ("cm-1", "nm", "R")),
        "slit_width": in_unit(slit.width, unit, "the slit's width"),
        "slit_top": in_unit(slit.top, unit, "the slit's top"),
    }
    if slit.places is not None:
        places, values = floats(slit.places, unit, "the slit's places"), floats(filled(slit.values), "", "values")
        if places.shape != values.shape:
            raise ArgumentError("a measured slit needs one value for each place")
        kept = ~np.isnan(places + values)
        options |= {"slit_places": places[kept], "slit_values": values[kept], "slit_count": int(kept.sum())}
    return options


def c_instrument(span: Value, step: Value, given: Instrument) -> dict[str, Any]:
    """The members of trifid_model_options, less the gases."""
    axis, quantity = given.get("axis", "cm-1"), given.get("quantity", "k")
    options: dict[str, Any] = {
        "quantity": 0 if quantity == "k" else choose("quantity", quantity, QUANTITIES),
        "axis": choose("axis", axis, AXES),
        "step": in_unit(step, AXES[choose("axis", axis, AXES)].removesuffix("-air"), "step"),
        "resolving_power": given.get("resolving_power"),
        "background_k": in_unit(given.get("background"), "K", "background"),
        "wing_cut_cm1": in_unit(given.get("wing_cut"), "cm-1", "wing_cut"),
        "tolerance": given.get("tolerance"),
        "method": choose("method", given.get("method", "auto"), ("auto", "matrix", "tree", "direct")),
        "sampling": choose("sampling", given.get("sampling", "point"), ("point", "average")),
        "memory_limit_bytes": given.get("memory_limit"),
    }
    if (span is None) == (given.get("points") is None):
        raise ArgumentError("give either range=(low, high) or points")
    if span is None:
        points = on_axis(given["points"], axis, "points").flatten()
        options |= {"points": points, "point_count": points.size}
    else:
        ends = on_axis(span, axis, "range")
        if ends.shape != (2,):
            raise ArgumentError("range must be its two ends")
        options |= {"axis_min": ends.min(), "axis_max": ends.max()}
    return options if (slit := given.get("slit")) is None else options | c_slit(slit)


def c_plain(model: dict[str, Any]) -> dict[str, Any] | None:
    """The same as trifid_spectrum_options, if those can say it."""
    shared = ("tolerance", "method", "sampling", "memory_limit_bytes")
    renamed = {"axis_min": "wavenumber_min_cm1", "axis_max": "wavenumber_max_cm1", "step": "step_cm1"}
    if "points" in model or any(value for name, value in model.items() if name not in (*shared, *renamed)):
        return None
    return {renamed.get(name, name): model[name] for name in (*shared, *renamed)}
