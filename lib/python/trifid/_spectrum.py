"""Spectra: in one call, or from a plan."""

import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Unpack, cast

import numpy as np

from . import _core
from ._convert import Floats, Path, Value, check_names, floats, floats_at, listed
from ._device import DeviceLike, Report, handle_of
from ._errors import ArgumentError
from ._gas import Gas, Scene
from ._instrument import Instrument, c_instrument, c_plain
from ._lines import Lines

LinesLike = Lines | Path | Sequence[Lines | Path]
BARE_NUMBERS = {int, float, np.float64}


class Settings(Instrument, Gas, total=False):
    pass


class Spectrum:
    """A result. Its arrays are read-only views of the library's.

    axis, axis_unit: the points.
    values, unit: one for each point, after the axes of the conditions if those were arrays.
    derivatives: arrays of that shape, by the names given as `gradient`.
    """

    def __init__(self, handle: _core.Handle, shape: tuple[int, ...] = (), variables: Sequence[str] = ()) -> None:
        self._handle, self._shape, self._variables = handle, shape, variables

    @cached_property
    def axis(self) -> Floats:
        return floats_at(_core.spectrum_axis(self._handle), (_core.spectrum_point_count(self._handle),), self._handle)

    @cached_property
    def values(self) -> Floats:
        shape = (*self._shape, _core.spectrum_point_count(self._handle))
        return floats_at(_core.spectrum_values(self._handle, 0), shape, self._handle)

    @cached_property
    def derivatives(self) -> dict[str, Floats]:
        handle, found = self._handle, {}
        for at, name in enumerate(self._variables):
            rows = [
                floats_at(_core.spectrum_derivative(handle, k, at), self.values.shape[-1:], handle)
                for k in range(_core.spectrum_condition_count(handle))
            ]
            found[name] = np.stack(rows).reshape(self.values.shape) if self._shape else rows[0]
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
        raise TypeError("a Spectrum cannot be pickled; pass on its .axis and .values")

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

    def plot(self, path: Path | None = None, *, ax: Any = None, **style: Any) -> Any:
        """Draw it with Matplotlib and return the axes, saving the figure if there is a path.

        A path that ends in .svg, with no axes or style, gets the library's own plot and needs no Matplotlib.
        """
        if path is not None and os.fspath(path).lower().endswith(".svg") and ax is None and not style:
            return self.save(path, "svg")
        try:
            from matplotlib import pyplot
        except ImportError as error:
            raise ImportError("this plot needs Matplotlib; install it, or give a path that ends in .svg") from error
        ax = pyplot.gca() if ax is None else ax
        ax.plot(self.axis, self.values.reshape(-1, self.axis.size).T, **{"lw": 0.7, **style})
        ax.set(xlabel=self.axis_unit, ylabel=self.unit)
        if path is not None:
            ax.figure.savefig(path)
        return ax


@dataclass(frozen=True)
class Preparation:
    """How many lines were merged, the bytes that they keep on the device, and the time that it took."""

    merged_lines: int
    bytes: int
    seconds: float


class SpectrumPlan:
    """Keeps lines on a device, for spectra at any conditions.

    It takes what `spectrum` does, less the gas, which each run is given.
    """

    def __init__(
        self,
        lines: LinesLike,
        range: Value = None,
        step: Value = None,
        *,
        device: DeviceLike = None,
        **options: Unpack[Instrument],
    ) -> None:
        check_names(options, Instrument.__optional_keys__)
        self._sources, self._device = listed(lines), handle_of(device)
        self._options = c_instrument(range, step, options)
        self._plain = c_plain(self._options) if len(self._sources) == 1 or self._are_files() else None
        self._loaded: dict[object, list[Lines]] = {}
        self._handles: dict[object, _core.Handle] = {}

    def _are_files(self) -> bool:
        return not any(isinstance(source, Lines) for source in self._sources)

    def _lists(self, scene: Scene) -> list[Lines]:
        """Files are read with the widths and levels that the gas needs."""
        key = scene.gases, scene.has_levels
        if key not in self._loaded:
            sources = [self._sources] if self._are_files() and not scene.gases else self._sources
            self._loaded[key] = [
                one if isinstance(one, Lines) else Lines(one, partners=scene.gases, levels=scene.has_levels)
                for one in sources
            ]
        return self._loaded[key]

    def _model_arguments(self, scene: Scene) -> tuple[object, ...]:
        lists = [lines._handle for lines in self._lists(scene)]
        return lists, len(lists), self._options | {"gases": list(scene.gases), "gas_count": len(scene.gases)}

    def _model(self, scene: Scene) -> _core.Handle:
        key = scene.gases, scene.has_levels
        if key not in self._handles:
            self._handles[key] = _core.model_create(self._device, *self._model_arguments(scene))
        return self._handles[key]

    def _plan(self, scene: Scene) -> _core.Handle:
        if None not in self._handles:
            self._handles[None] = _core.spectrum_plan_create(self._device, self._lists(scene)[0]._handle, self._plain)
        return self._handles[None]

    def _variables(self, scene: Scene, names: str | Sequence[str]) -> dict[str, dict[str, int]]:
        absorbers = {one.isotopologue.formula.lower() for lines in self._lists(scene) for one in lines.species}
        return scene.variables(names, absorbers)

    def _run_arguments(self, scene: Scene, variables: Mapping[str, object]) -> tuple[object, ...]:
        return scene.c_layers(), scene.layer_count, len(scene.table), list(variables.values()), len(variables)

    def _is_plain(self, scene: Scene, gradient: str | Sequence[str] = ()) -> bool:
        return self._plain is not None and scene.is_plain and not gradient

    def run(
        self,
        temperature: Value = None,
        pressure: Value = None,
        mole_fraction: Value = None,
        *,
        gradient: str | Sequence[str] = (),
        **gas: Any,
    ) -> Spectrum:
        """Compute at these conditions. `gas` is any of path_length, tvib, trot, populations and layers."""
        given = {type(temperature), type(pressure), type(mole_fraction)}
        if given <= BARE_NUMBERS and not gas and not gradient and None in self._handles:
            # A Scene takes a twentieth as long as a small spectrum.
            conditions = [{"temperature_k": temperature, "pressure_atm": pressure, "mole_fraction": mole_fraction}]
            return Spectrum(_core.spectrum_plan_run(self._handles[None], conditions, 1))
        scene = Scene({"temperature": temperature, "pressure": pressure, "mole_fraction": mole_fraction, **gas})
        return self._run(scene, gradient)

    __call__ = run

    def _run(self, scene: Scene, gradient: str | Sequence[str]) -> Spectrum:
        if self._is_plain(scene, gradient):
            conditions = scene.c_conditions()
            return Spectrum(_core.spectrum_plan_run(self._plan(scene), conditions, len(conditions)), scene.shape)
        variables = self._variables(scene, gradient) if gradient else {}
        made = _core.model_run(self._model(scene), *self._run_arguments(scene, variables))
        return Spectrum(made, scene.shape, list(variables))

    def _plain_scene(self, temperature: Value, pressure: Value, mole_fraction: Value) -> Scene:
        scene = Scene({"temperature": temperature, "pressure": pressure, "mole_fraction": mole_fraction})
        if not self._is_plain(scene):
            raise ArgumentError("only a plan for one gas's absorption coefficient, on a range in cm-1, can be prepared")
        return scene

    def group(self, temperature: Value, pressure: Value, mole_fraction: Value) -> Any:
        """For each of these conditions, 0 or the number of a group of them for which preparing would pay."""
        scene = self._plain_scene(temperature, pressure, mole_fraction)
        conditions = scene.c_conditions()
        groups = np.zeros(len(conditions), np.intc)
        _core.spectrum_plan_group(self._plan(scene), conditions, len(conditions), groups)
        return groups.reshape(scene.shape)

    def prepare(self, temperature: Value, pressure: Value, mole_fraction: Value) -> Preparation:
        """Merge the crowded weak lines once, for runs within these ranges. Each is (least, greatest), or one value."""
        scene = self._plain_scene(temperature, pressure, mole_fraction)
        conditions = scene.c_conditions()
        least, greatest = ({name: end(one[name] for one in conditions) for name in conditions[0]} for end in (min, max))
        return Preparation(**_core.spectrum_plan_prepare(self._plan(scene), least, greatest))


def plan_and_scene(
    lines: LinesLike, span: Value, step: Value, device: DeviceLike, settings: Mapping[str, Any]
) -> tuple[SpectrumPlan, Scene]:
    check_names(settings, Settings.__optional_keys__)
    options = {name: value for name, value in settings.items() if name in Instrument.__optional_keys__}
    scene = Scene({name: value for name, value in settings.items() if name not in options})
    return SpectrumPlan(lines, span, step, device=device, **cast(Instrument, options)), scene


def spectrum(
    lines: LinesLike,
    range: Value = None,
    step: Value = None,
    *,
    device: DeviceLike = None,
    gradient: str | Sequence[str] = (),
    **settings: Unpack[Settings],
) -> Spectrum:
    """Compute a line-by-line spectrum, within `tolerance` of the exact Voigt sum over every line.

    lines: a `Lines`, a file, or several.
    range, step: in the axis's unit, with both ends included. With no step, one resolves the lines.
    temperature, pressure, mole_fraction, path_length: 296 K, 1 atm, 1 and 1 cm. Arrays give a spectrum for each
        element. A mixture is {"CO": 0.01, "H2O": 0.1}.
    quantity: "absorption_coefficient", "cross_section", "optical_depth", "transmittance", "emissivity" or "radiance".
    axis: "cm-1", "nm", "um", "nm-air" or "um-air". `points` replace the range, and `resolving_power` the step.
    slit: a `Slit`, or such as "gaussian:0.5". background: a black body's temperature. wing_cut: in cm-1.
    tvib, trot, populations: a gas out of equilibrium. Populations are {v: fraction}, or by CO2's (v1, v2, l2, v3, r),
        or by (molecule, isotopologue, either).
    layers: dicts of those conditions, from the farthest to the nearest. What they leave out comes from here.
    gradient: any of "T", "p", "x", "x_GAS", "L", "Tvib" and "Trot", each perhaps with "@2" or "@each" for layers.
    tolerance: 1e-3. method: "auto", "matrix", "tree" or "direct". sampling: "point" or "average".
    memory_limit: the bytes of lines held at once; more are streamed.
    """
    plan, scene = plan_and_scene(lines, range, step, device, settings)
    if not plan._is_plain(scene, gradient):
        return plan._run(scene, gradient)
    conditions, handle = scene.c_conditions(), plan._lists(scene)[0]._handle
    return Spectrum(_core.spectrum_compute(plan._device, handle, plan._plain, conditions, len(conditions)), scene.shape)
