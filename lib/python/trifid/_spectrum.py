"""Spectra: in one call, or from a plan."""

import copy
import functools
import hashlib
import math
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack

import numpy as np

from . import _core, _plot
from ._convert import Floats, Path, Value, check_names, each, floats, floats_at, listed
from ._device import DeviceLike, Report, handle_of
from ._errors import FileError
from ._gas import Gas, Shape, set_gas
from ._instrument import Instrument, set_slit
from ._lines import Lines, LinesLike, Reading, set_lines
from ._request import Request


class Setup(Instrument, Reading, total=False):
    pass


class Settings(Setup, Gas, total=False):
    pass


def request_for(lines: LinesLike, settings: Mapping[str, Any], **more: Any) -> tuple[Request, Shape]:
    """With the shape of the conditions."""
    check_names(settings, Settings.__optional_keys__)
    request = Request(more)
    set_lines(request, lines, settings.get("partitions"))
    set_slit(request, settings.get("slit"))
    for name, value in settings.items():
        if name not in Gas.__optional_keys__ and name not in ("partitions", "slit"):
            request.set(name, value)
    return request, set_gas(request, {name: value for name, value in settings.items() if name in Gas.__optional_keys__})


class Spectrum:
    """A result. Its arrays are read-only views of the library's.

    axis, axis_unit: the points.
    values, unit: one for each point, after the axes of the conditions if those were arrays.
    derivatives: arrays of that shape, by the names given as `gradient`.
    """

    def __init__(self, handle: _core.Handle, shape: Shape = ()) -> None:
        self._handle, self._shape = handle, shape

    @cached_property
    def axis(self) -> Floats:
        return floats_at(_core.spectrum_axis(self._handle), (_core.spectrum_point_count(self._handle),), self._handle)

    @cached_property
    def values(self) -> Floats:
        count = _core.spectrum_condition_count(self._handle)  # words such as "300,900" have no shape
        shape = (
            *(self._shape if count == math.prod(self._shape) else [count]),
            _core.spectrum_point_count(self._handle),
        )
        return floats_at(_core.spectrum_values(self._handle, 0), shape, self._handle)

    @cached_property
    def derivatives(self) -> dict[str, Floats]:
        handle, found = self._handle, {}
        for at, name in enumerate(each(_core.spectrum_variable, handle)):
            rows = [
                floats_at(_core.spectrum_derivative(handle, k, at), self.values.shape[-1:], handle)
                for k in range(_core.spectrum_condition_count(handle))
            ]
            found[name] = np.stack(rows).reshape(self.values.shape) if self.values.ndim > 1 else rows[0]
        return found

    @property
    def axis_unit(self) -> str:
        return str(_core.spectrum_axis_unit(self._handle))

    @property
    def unit(self) -> str:
        return str(_core.spectrum_unit(self._handle))

    @property
    def report(self) -> Report:
        """The device, the method, and each stage's time."""
        return Report(**_core.spectrum_report(self._handle))

    def __repr__(self) -> str:
        ends = f"{self.axis[0]:g} to {self.axis[-1]:g} {self.axis_unit}"
        return f"<trifid.Spectrum {self.values.shape} from {ends}, on {self.report.device}>"

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (_core.spectrum_serialize(self._handle), self._shape)

    def quantiles(self, edges: Value, shares: Value) -> Floats:
        """Correlated-k coefficients: for each bin between the edges, the values that these shares of it lie below."""
        ends, parts = (
            floats(edges, self.axis_unit, "edges", spectral=True).ravel(),
            floats(shares, "", "shares").ravel(),
        )
        found = np.empty((*self.values.shape[:-1], max(ends.size - 1, 0), parts.size))
        for k, at in enumerate(np.ndindex(found.shape[:-2])):
            _core.spectrum_quantiles(self._handle, k, ends, ends.size, parts, parts.size, found[at])
        return found

    def to_bytes(self, format: str) -> bytes:
        """What `save` would write."""
        return bytes(_core.spectrum_write(self._handle, format))

    def _repr_svg_(self) -> str:
        return self.to_bytes("svg").decode()

    def save(self, path: Path, format: str | None = None) -> None:
        """Write "txt", "csv", "npy", "fits" or "svg", by default as the name says. A failure keeps an existing file."""
        _core.spectrum_save(self._handle, path, format)

    def plot(self, path: Path | None = None, *, ax: Any = None, log: bool = False, **style: Any) -> Any:
        """Draw it with Matplotlib, save the figure if there is a path, and return the first panel's axes.

        Derivatives and a fit's residual have panels of their own, unless you give `ax`.
        A path that ends in .svg, with no axes or style, gets the library's own plot and needs no Matplotlib.

        log: give the values a logarithmic scale.
        style: Matplotlib's keywords for a line.
        """
        if path is not None and os.fspath(path).lower().endswith(".svg") and ax is None and not style:
            return self.save(path, "svg-log" if log else "svg")
        if isinstance(path, str | os.PathLike):
            _core.spectrum_check_path(self._handle, path)
        ax = _plot.draw(self.to_bytes, ax, log, style)
        if path is not None:
            ax.figure.savefig(path, bbox_inches="tight")
        return ax


def _restore(data: bytes, shape: Shape) -> Spectrum:
    return Spectrum(_core.spectrum_deserialize(data, len(data)), shape)


@dataclass(frozen=True)
class Preparation:
    """How many lines were merged, the bytes that they keep on the device, and the time that it took."""

    merged_lines: int
    bytes: int
    seconds: float


class SpectrumPlan:
    """Keeps lines on a device, for spectra at any conditions.

    It takes what `spectrum` does, less the gas, which each run is given. An unpickled plan is made and prepared anew.
    """

    def __init__(
        self,
        lines: LinesLike,
        range: Value = None,
        step: Value = None,
        *,
        device: DeviceLike = None,
        **options: Unpack[Setup],
    ) -> None:
        check_names(options, Setup.__optional_keys__)
        sources = [one if isinstance(one, Lines) else os.fspath(one) for one in listed(lines)]
        request, _ = request_for(sources, options, range=range, step=step)
        self._handle = _core.request_plan_create(handle_of(device), request.handle)
        given: dict[str, Any] = copy.deepcopy({"range": range, "step": step, **options})
        tables = {}
        for name in ("slit", "points"):
            if isinstance(given.get(name), str | os.PathLike) and (digest := _digest(given[name])):
                given[name] = os.path.abspath(given[name])
                tables[given[name]] = digest
        sources = [
            os.path.abspath(one) if not isinstance(one, Lines) and os.path.exists(one) else one for one in sources
        ]
        self._recipe = functools.partial(_plan_again, tables, sources, device=device, **given)
        self.has_fixed_axis = any(given.get(name) is not None for name in ("step", "points", "resolving_power"))
        self._prepared: tuple[Value, ...] | None = None

    def __reduce__(self) -> tuple[object, ...]:
        return self._recipe, (), self._prepared

    def __setstate__(self, prepared: tuple[Value, ...]) -> None:
        self.prepare(*prepared)

    def run(
        self,
        temperature: Value = None,
        pressure: Value = None,
        mole_fraction: Value = None,
        *,
        gradient: str | Sequence[str] | None = None,
        **gas: Any,
    ) -> Spectrum:
        """Compute at these conditions. `gas` is any of the other keywords of a gas, an atmosphere or a planet."""
        request, shape = _gas_request(temperature, pressure, mole_fraction, **gas)
        request.set("gradient", gradient)
        return Spectrum(_core.request_plan_run(self._handle, request.handle), shape)

    __call__ = run

    def group(self, temperature: Value, pressure: Value, mole_fraction: Value) -> Any:
        """For each of these conditions, 0 or the number of a group of them for which preparing would pay."""
        request, shape = _gas_request(temperature, pressure, mole_fraction)
        groups = np.zeros(math.prod(shape), np.intc)
        _core.request_plan_group(self._handle, request.handle, groups, groups.size)
        return groups.reshape(shape)

    def prepare(self, temperature: Value, pressure: Value, mole_fraction: Value) -> Preparation:
        """Merge the crowded weak lines once, for runs within these ranges. Each is (least, greatest), or one value."""
        request, _ = _gas_request(temperature, pressure, mole_fraction)
        done = Preparation(**_core.request_plan_prepare(self._handle, request.handle))
        self._prepared = copy.deepcopy((temperature, pressure, mole_fraction))
        return done


def _digest(table: Path) -> bytes | None:
    """Of the file in FILE or FILE:UNIT, if there is one."""
    for path in filter(os.path.isfile, (table, os.fsdecode(table).rpartition(":")[0])):
        with open(path, "rb") as file:
            return hashlib.file_digest(file, "sha256").digest()
    return None


def _plan_again(tables: dict[str, bytes], lines: LinesLike, **keywords: Any) -> SpectrumPlan:
    for path, digest in tables.items():
        if _digest(path) != digest:
            raise FileError(f"{path} is not what it was when the plan was made; restore it, or make a new plan")
    return SpectrumPlan(lines, **keywords)


def _gas_request(temperature: Value, pressure: Value, mole_fraction: Value, **gas: Any) -> tuple[Request, Shape]:
    check_names(gas, Gas.__optional_keys__)
    request = Request()
    gas |= {"temperature": temperature, "pressure": pressure, "mole_fraction": mole_fraction}
    return request, set_gas(request, gas)


def spectrum(
    lines: LinesLike,
    range: Value = None,
    step: Value = None,
    *,
    device: DeviceLike = None,
    gradient: str | Sequence[str] | None = None,
    **settings: Unpack[Settings],
) -> Spectrum:
    """Compute a line-by-line spectrum, within `tolerance` of the exact sum over every line.

    The keywords are the options of `trifid spectrum`. Each takes numbers, quantities, or words such as "1bar".

    lines: a `Lines`, a file, a name such as "hitran:CO", several, or []. They are read with the keywords of `Lines`.
    continuum: files, or "mt-ckd", "cia:N2-N2", "rayleigh" and "h-".
    atmosphere: such as "us-standard", with altitude, airmass or zenith_angle, pwv, and scale_column={"CO2": 1.05}.
    planet_radius, gravity, star_radius: for "transit_depth", with cloud_top, helium, top_pressure and level_count.
    range, step: in the axis's unit, with both ends included. With no step, one resolves the lines.
    temperature, pressure, mole_fraction, path_length: 296 K, 1 atm, 1 and 1 cm; a cross-section is that of a trace.
        Arrays give a spectrum for each element. A mixture is {"CO": 0.01, "H2O": 0.1}.
    quantity: "absorption_coefficient", "cross_section", "optical_depth", "absorbance", "transmittance", "emissivity"
        or "radiance".
    axis: "cm-1", "nm", "um", "nm-air" or "um-air". `points` replace the range, and `resolving_power` the step.
    slit: a `Slit`, a file, or such as "gaussian:0.5". background: a black body's temperature. wing_cut: in cm-1.
    profile: the richest that a line may take: "voigt", "sdv" or "ht". mixing: add first-order line mixing.
    tvib1, tvib2, tvib3: the temperatures of CO2's modes. distribution: "boltzmann" or "treanor".
    tvib, trot, populations: a gas out of equilibrium. Populations are a file, or {v: fraction}, or by CO2's
        (v1, v2, l2, v3, r), or by (molecule, isotopologue, either).
    layers: a file, or dicts of those conditions, from the farthest to the nearest. What they leave out comes from here.
    gradient: any of "T", "p", "x", "x_GAS", "L", "Tvib" and "Trot", each perhaps with "@2" or "@each" for layers.
    tolerance: 1e-3. method: "auto", "matrix", "tree" or "direct". sampling: "point" or "average".
    memory_limit: the bytes of lines held at once; more are streamed.
    """
    request, shape = request_for(lines, settings, range=range, step=step, gradient=gradient)
    return Spectrum(_core.request_spectrum(handle_of(device), request.handle), shape)
