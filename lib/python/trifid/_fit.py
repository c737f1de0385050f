"""Fits of a model to a measured spectrum."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np

from . import _core
from ._convert import Floats, Path, Value, each, filled, floats, floats_at, in_unit, is_quantity, listed, unit_of
from ._device import DeviceLike
from ._errors import ArgumentError
from ._gas import UNITS
from ._hooks import warn
from ._instrument import AXES, QUANTITIES, on_axis
from ._spectrum import LinesLike, Settings, Spectrum, plan_and_scene


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of `fit`. Values and their standard deviations go by the names in `free`, in the covariance's order.

    `spectrum` has the data, the model and the residual, on the points that were used, in ascending order.
    """

    converged: bool
    message: str
    iterations: int
    values: dict[str, float]
    uncertainties: dict[str, float]
    units: dict[str, str]
    at_bound: list[str]
    residual_rms: float
    reduced_chi_square: float
    covariance: Floats = field(repr=False)
    spectrum: Spectrum = field(repr=False)

    @property
    def model(self) -> Floats:
        """The fitted values, at `spectrum.axis`."""
        return np.asarray(self.spectrum.values[1])

    @property
    def residual(self) -> Floats:
        """The data less the model."""
        return np.asarray(self.spectrum.values[2])

    def plot(self, path: Path | None = None, **style: Any) -> Any:
        """Draw the data, the model and the residual, as `Spectrum.plot` does."""
        return self.spectrum.plot(path, **style)


def _columns(points: Floats, data: Value, errors: Value, unit: str) -> list[Floats]:
    """Those rows that have no gap, in order."""
    given = [points, floats(data, unit, "data")]
    if errors is not None:
        if unit_of(errors) or is_quantity(errors) or not unit_of(data):
            errors = floats(errors, unit, "errors")
        else:  # they are in the data's unit
            errors = floats(filled(errors) * data.unit, unit, "errors")
        given.append(np.full(points.shape, errors) if errors.ndim == 0 else errors)
    if points.ndim != 1 or any(column.shape != points.shape for column in given):
        raise ArgumentError("the points, the data and any errors must be 1-D, and equally long")
    kept = np.flatnonzero(~np.isnan(given).any(axis=0))
    return [column[kept[np.argsort(points[kept], kind="stable")]] for column in given]


def _result(handle: _core.Handle, names: list[str]) -> Fit:
    summary, parameters = _core.fit_describe(handle), list(each(_core.fit_parameter_at, handle))
    named = dict(zip(names + [one["name"] for one in parameters[len(names) :]], parameters, strict=True))
    curves = _core.fit_spectrum(handle)
    curves.owner = handle
    return Fit(
        **summary | {"converged": bool(summary["converged"])}
        | {"covariance": floats_at(summary["covariance"], (len(named), len(named)), handle)},
        values={name: one["value"] for name, one in named.items()},
        uncertainties={name: one["uncertainty"] for name, one in named.items()},
        units={name: one["unit"] for name, one in named.items()},
        at_bound=[name for name, one in named.items() if one["is_at_bound"]],
        spectrum=Spectrum(curves, (3,)),
    )  # fmt: skip


def fit(
    lines: LinesLike,
    axis_values: Value,
    data: Value,
    /,
    free: str | Sequence[str] = ("T", "x"),
    *,
    errors: Value = None,
    bounds: Mapping[str, tuple[Value, Value]] | None = None,
    baseline: int | None = None,
    iterations: int = 100,
    device: DeviceLike = None,
    **settings: Unpack[Settings],
) -> Fit:
    """Find the conditions that best explain `data` at `axis_values`, by bounded least squares.

    It takes the settings of `spectrum`, whose conditions are the start, and needs their `quantity`. Masked and NaN
    points are left out. A fit that does not converge warns, and says so in its result.

    free: names as for `gradient`, and perhaps "shift" and "scale".
    errors: standard deviations. With none, the uncertainties are scaled by the residual.
    bounds: such as {"T": (300, None)}.
    baseline: the degree of a polynomial that multiplies a transmittance, and adds to the other quantities.
    """
    if "quantity" not in settings:
        raise ArgumentError("say what the data are, with quantity='transmittance' or the like")
    points = on_axis(axis_values, settings.get("axis", "cm-1"), "the axis")
    plan, scene = plan_and_scene(lines, None, None, device, {**settings, "points": points})
    if len(scene.table) != 1:
        raise ArgumentError("a fit starts from one set of conditions; give single values")
    quantity, axis = plan._options["quantity"], AXES[plan._options["axis"]].removesuffix("-air")
    points, values, *deviations = _columns(
        points, data, errors, ("cm-1", "cm2", "", "", "", f"W/(cm2 sr {axis})")[quantity]
    )
    plan._options |= {"points": points, "point_count": points.size}

    words = [word.strip() for one in listed(free) for word in one.split(",")]
    variables = plan._variables(scene, [word for word in words if word not in ("shift", "scale")])
    limits = [[-math.inf] * len(variables), [math.inf] * len(variables)]
    for word, ends in (bounds or {}).items():
        named = plan._variables(scene, word).values()
        places = [at for at, one in enumerate(variables.values()) if one in named or one | {"layer": -1} in named]
        if not places:
            raise ArgumentError(f"bounds names {word}, which is not free")
        for side, end in zip(limits, ends, strict=True):
            for at in places if end is not None else ():
                side[at] = in_unit(end, UNITS[next(iter(named))["kind"]], "a bound")
    options: dict[str, Any] = {
        "data": values,
        "errors": deviations[0] if deviations else None,
        "most_iterations": iterations,
    }
    options |= {"variables": list(variables.values()), "variable_count": len(variables)}
    options |= {
        "least": limits[0],
        "greatest": limits[1],
        "fits_shift": "shift" in words,
        "gain_terms": "scale" in words,
    }
    if baseline is not None:
        options["gain_terms" if QUANTITIES[quantity] == "transmittance" else "baseline_terms"] = baseline + 1
    result = _result(_core.model_fit(plan._model(scene), scene.c_layers(), scene.layer_count, options), list(variables))
    if not result.converged:
        warn(f"the fit did not converge: {result.message}")
    return result
