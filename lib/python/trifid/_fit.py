"""Fits of a model to a measured spectrum."""

import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Unpack

import numpy as np

from . import _core
from ._convert import Floats, Path, Value, each, floats_at, listed
from ._device import DeviceLike, handle_of
from ._errors import ArgumentError, DataError
from ._hooks import warn
from ._lines import LinesLike
from ._request import is_mixed, words
from ._spectrum import Settings, Spectrum, request_for


@dataclass(frozen=True, eq=False)
class Fit:
    """The result of `fit`. Values and their standard deviations go by the names in `free`, in the covariance's order.

    `spectrum` has the data, the model and the residual, on the points that were used, in ascending order.
    Spectra that were fitted together follow one another there, and a fourth row has their numbers.
    `degenerate` names the parameters that the data fix far better in combination than alone.
    `corrected`, after a fit of an atmosphere's transmittance, has the data over that, their errors, and that.
    """

    converged: bool
    message: str
    iterations: int
    values: dict[str, float]
    uncertainties: dict[str, float]
    units: dict[str, str]
    at_bound: list[str]
    degenerate: list[str]
    residual_rms: float
    reduced_chi_square: float
    covariance: Floats = field(repr=False)
    _curves: Spectrum | None = field(repr=False)
    corrected: Spectrum | None = field(default=None, repr=False)
    source: str = ""
    _handle: _core.Handle | None = field(default=None, repr=False)

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__ | {"_handle": None}

    @property
    def spectrum(self) -> Spectrum:
        if self._curves is None:
            raise DataError(f"this scan was not fitted: {self.message}")
        return self._curves

    def save_lines(self, path: Path) -> None:
        """Write the lines with their fitted parameters, as a CSV list in the layout of MATS."""
        if self._handle is None:
            raise ArgumentError("an unpickled fit has no lines; save them before you pickle it")
        _core.fit_save_lines(self._handle, path)

    @property
    def model(self) -> Floats:
        """The fitted values, at `spectrum.axis`."""
        return np.asarray(self.spectrum.values[1])

    @property
    def residual(self) -> Floats:
        """The data less the model."""
        return np.asarray(self.spectrum.values[2])

    def plot(self, path: Path | None = None, **style: Any) -> Any:
        """Draw the data, the model, the residual and the fitted values, as `Spectrum.plot` does."""
        return self.spectrum.plot(path, **style)


class Scans(Sequence[Fit]):
    """The result of `fit` for scans that share nothing: a `Fit` for each, and arrays with an element for each.

    values, uncertainties: arrays by the names in `free`, with NaN for a scan that could not be begun.
    converged, at_bound, degenerate: booleans. residual_rms, reduced_chi_square, iterations: numbers.
    table: all of those, to save or plot.
    """

    def __init__(self, handle: _core.Handle) -> None:
        self._handle = handle
        self.table = Spectrum(_owned(_core.fit_spectrum(handle), handle), (-1,))
        self.units = {one["name"]: one["unit"] for one in each(_core.fit_parameter_at, handle)}
        *estimates, self.residual_rms, self.reduced_chi_square, iterations, converged, bound, open_ = self.table.values
        self.values, self.uncertainties = (dict(zip(self.units, estimates[k::2], strict=True)) for k in (0, 1))
        self.iterations = iterations.astype(int)
        self.converged, self.at_bound, self.degenerate = converged > 0, bound > 0, open_ > 0

    def __len__(self) -> int:
        return len(self.converged)

    def __getitem__(self, index: Any) -> Any:
        at = range(len(self))[index]
        if isinstance(at, range):
            return [self[k] for k in at]
        return _result(_owned(_core.fit_scan(self._handle, at), self._handle))

    def __iter__(self) -> Iterator[Fit]:
        return (self[k] for k in range(len(self)))

    def __repr__(self) -> str:
        return f"<trifid.Scans: {self.converged.sum()} of {len(self)} converged, with {', '.join(self.units)}>"


def _owned(part: Any, owner: _core.Handle) -> Any:
    if part is not None:
        part.owner = owner
    return part


def _result(handle: _core.Handle) -> Fit:
    summary, named = _core.fit_describe(handle), {one["name"]: one for one in each(_core.fit_parameter_at, handle)}
    curves, corrected = (_owned(part(handle), handle) for part in (_core.fit_spectrum, _core.fit_corrected))
    return Fit(
        **summary | {"converged": bool(summary["converged"])}
        | {"covariance": floats_at(summary["covariance"], (len(named), len(named)), handle)},
        values={name: one["value"] for name, one in named.items()},
        uncertainties={name: one["uncertainty"] for name, one in named.items()},
        units={name: one["unit"] for name, one in named.items()},
        at_bound=[name for name, one in named.items() if one["is_at_bound"]],
        degenerate=[name for name, one in named.items() if one["is_degenerate"]],
        _curves=Spectrum(curves, (3,)) if curves else None,
        _handle=handle,
        corrected=Spectrum(corrected, (3,)) if corrected else None,
    )  # fmt: skip


def _bound(name: str, ends: tuple[Value, Value]) -> str:
    return f"{name}=" + ":".join("" if end is None or end in (-np.inf, np.inf) else words(end) for end in ends)


def _are_paths(value: Any) -> bool:
    return all(isinstance(one, str | os.PathLike) for one in listed(value))


def _spectra(column: Value) -> tuple[list[Value], bool]:
    """Its arrays, and whether it is several: a 2-D array, or a list of arrays."""
    if isinstance(column, list | tuple) and len(column) > 0 and np.ndim(column[0]) > 0:
        return list(column), True
    column = type(column[0])(column) if is_mixed(column) else column
    if np.ndim(column) > 2:
        raise ArgumentError("the points, the data and any errors must be 1-D, or 2-D with a row for each spectrum")
    return (list(column), True) if np.ndim(column) == 2 else ([column], False)


def fit(
    lines: LinesLike,
    axis_values: Value | Path | Sequence[Path],
    data: Value = None,
    /,
    free: str | Sequence[str] | None = None,
    *,
    shared: str | Sequence[str] | None = None,
    scans: str | Sequence[int | str] | None = None,
    etalon: Value = None,
    errors: Value = None,
    columns: Sequence[int | str] | None = None,
    range: Value = None,
    window: Value = None,
    exclude: Value = None,
    bounds: Mapping[str, tuple[Value, Value]] | str | None = None,
    baseline: int | None = None,
    iterations: int | None = None,
    device: DeviceLike = None,
    **settings: Unpack[Settings],
) -> Any:
    """Find the conditions that best explain `data` at `axis_values`, by bounded least squares.

    A table, JCAMP-DX or FITS file may stand for those two, as in `trifid fit --data`; `columns` and `block` choose.
    It takes the settings of `spectrum`, whose conditions are the start, and arrays need their `quantity`. Masked and
    NaN points are left out. A fit that does not converge warns, and says so in its result.

    Several spectra are a 2-D array with a row for each, a list of arrays or of files, or the `scans` columns of a file.
    Each may have its own start. With nothing shared they are fitted apart, and the result is a `Scans`.
    In every other case it is a `Fit`.

    free: names as for `gradient`; "slit", "shift", "stretch", "scale" and "period"; or a line's own, such as
        "width:6359.967". Each spectrum has its own values. They are T and x, unless something is shared.
    shared: likewise, with one value for all the spectra.
    etalon: the periods of fringes to fit.
    errors: standard deviations. With none, the uncertainties are scaled by the residual.
    range: fit only the data in here. window: several such pairs, each with its own scale and baseline.
    exclude: pairs between which the data are masked.
    bounds: such as {"T": (300, None)}.
    baseline: the degree of a polynomial that multiplies a transmittance, and adds to the other quantities.
    iterations: the most that are tried; 100.
    """
    limits = [_bound(*item) for item in bounds.items()] if isinstance(bounds, Mapping) else bounds
    free = ("T", "x") if free is None and shared is None else free
    more = {"shared": shared, "scans": scans, "etalon": etalon} | {
        "free": free,
        "columns": columns,
        "range": range,
        "baseline": baseline,
        "iterations": iterations,
    }
    request, _ = request_for(lines, settings, bounds=limits, window=window, exclude=exclude, **more)
    if not isinstance(axis_values, np.ndarray) and _are_paths(axis_values):
        if data is not None or errors is not None:
            raise ArgumentError("the file has the data and their errors; give free= by name, and no arrays")
        request.set("data", axis_values)
    else:
        for key, column in {"places": axis_values, "values": data, "errors": errors}.items():
            arrays, are_several = _spectra(column)
            for array in arrays:
                request.set("data", array, key)
            if are_several and key == "values":
                request.set("scans", "all")
    handle = _core.request_fit(handle_of(device), request.handle)
    summary, has_scans = _core.fit_describe(handle), _core.fit_scan(handle, 0) is not None
    if not summary["converged"]:
        warn(summary["message"] if has_scans else f"the fit did not converge: {summary['message']}")
    return Scans(handle) if has_scans else _result(handle)
