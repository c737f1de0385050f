"""Line lists: loading, packing, and the isotopologues in them."""

import functools
import os
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from . import _core
from ._convert import Path, Value, check_names, each, floats, listed
from ._errors import ArgumentError
from ._request import Request

Paths = Path | Sequence[Path]
Partitions = Mapping[Any, Any] | Paths | None
#: Each column's name in the C API, and its unit.
COLUMNS = {
    "wavenumber": ("wavenumber_cm1", "cm-1"),
    "intensity": ("intensity_cm", "cm"),
    "lower_state_energy": ("lower_state_energy_cm1", "cm-1"),
    "air_hwhm": ("air_hwhm_cm1_atm", "cm-1 / (101325 Pa)"),
    "air_exponent": ("air_exponent", ""),
    "self_hwhm": ("self_hwhm_cm1_atm", "cm-1 / (101325 Pa)"),
    "self_exponent": ("self_exponent", ""),
    "air_shift": ("air_shift_cm1_atm", "cm-1 / (101325 Pa)"),
}
QUANTA_BYTES = 88
LINES_PER_COPY = 65536


@dataclass(frozen=True)
class Isotopologue:
    """One of HITRAN's, by its numbers, or an ExoMol set's, with zeros for them."""

    molecule: int
    isotopologue: int
    formula: str
    name: str
    abundance: float
    molar_mass_g: float
    max_temperature_k: float


@dataclass(frozen=True)
class Species:
    """The lines of one isotopologue in a list. Their intensities are summed at 296 K."""

    isotopologue: Isotopologue
    line_count: int
    wavenumber_min_cm1: float
    wavenumber_max_cm1: float
    intensity_sum_cm: float


@dataclass(frozen=True)
class Level:
    """A vibrational level. Its quanta are v and zeros, or CO2's v1, v2, l2, v3 and r."""

    isotopologue: Isotopologue
    state: str
    quanta: tuple[int, ...]
    energy_cm1: float


def isotopologues() -> list[Isotopologue]:
    """Every isotopologue that HITRAN lists."""
    return [Isotopologue(**found) for found in each(_core.isotopologue_at)]


def molecule_number(molecule: int | str) -> int:
    if not isinstance(molecule, str):
        return molecule
    for known in isotopologues():
        if known.formula.lower() == molecule.lower():
            return known.molecule
    raise ArgumentError(f"HITRAN has no molecule {molecule!r}; give a formula such as CO2, or its number")


def partition_sum(molecule: int | str, isotopologue: int, temperature: Value) -> Any:
    """The built-in total internal partition sum, TIPS-2025."""
    number, kelvin = molecule_number(molecule), floats(temperature, "K", "temperature")
    sums = np.empty(kelvin.size)
    for at, one in enumerate(kelvin.flat):
        _core.partition_sum(number, isotopologue, one, sums[at:])
    return sums.reshape(kelvin.shape) if kelvin.ndim else float(sums[0])


class Selection(TypedDict, total=False):
    molecule: int | str | None
    isotopologues: int | Sequence[int]
    line_range: Value
    extra_columns: str | Sequence[str] | None


class Reading(Selection, total=False):
    broadener: str | None
    fallback: str | None
    partitions: Partitions
    memory_limit: int | str | None


def _owner(key: Any) -> tuple[int | str, int]:
    return key if isinstance(key, tuple) else (0, key)


def set_lines(request: Request, lines: "LinesLike", partitions: Partitions = None) -> None:
    for one in listed(lines):
        if isinstance(one, Lines):
            _core.request_add_lines(request.handle, one._handle)
        else:
            request.set("lines", os.fspath(one))
    if not isinstance(partitions, Mapping):
        request.set("partitions", partitions)
        return
    for key, table in partitions.items():
        owner = "{}:{}".format(*_owner(key))
        if isinstance(table, str | os.PathLike):
            request.set("partitions", f"{owner}={os.fspath(table)}")
            continue
        for column in table[0], table[1]:
            request.set("partitions", column, owner)


def _c_arrays(molecule: Any, isotopologue: Any, columns: Mapping[str, Value]) -> dict[str, Any]:
    check_names(columns, frozenset(COLUMNS))
    arrays: dict[str, NDArray[Any]] = {
        COLUMNS[name][0]: floats(values, COLUMNS[name][1], name, spectral=name == "wavenumber")
        for name, values in columns.items()
    }
    arrays["molecule"] = np.asarray(molecule_number(molecule)).astype(np.intc, casting="same_kind")
    arrays["isotopologue"] = np.asarray(isotopologue).astype(np.intc, casting="same_kind")
    whole = [np.ascontiguousarray(array) for array in np.broadcast_arrays(*arrays.values())]
    return {**dict(zip(arrays, whole, strict=True)), "count": whole[0].size}


class Lines:
    """A line list, from HITRAN, HITEMP, HAPI, CDSD, GEISA, MATS, ExoMol or packed files, or a folder of them.

    molecule, isotopologues, line_range: keep only these lines. The others' wings are then lost.
    extra_columns: the names of the columns after each record, where no header gives them.
    broadener: a gas, such as "H2", whose widths replace air's.
    partners: the gases of a mixture, whose widths are kept too. `fallback` stands in for those that a file lacks.
    levels: find the vibrational levels, which a gas out of equilibrium needs.
    partitions: by isotopologue, or (molecule, isotopologue): a file of T and Q, or those two arrays.
    memory_limit: the bytes past which lines go to a temporary file.

    A pickled list carries its lines, or the path of a packed file that it reads in place.
    """

    def __init__(
        self, paths: Paths, *, partners: Sequence[str] = (), levels: bool = False, **reading: Unpack[Reading]
    ) -> None:
        check_names(reading, Reading.__optional_keys__)
        request = Request({**reading, "partitions": None, "partners": listed(partners), "levels": bool(levels)})
        set_lines(request, paths, reading.get("partitions"))
        self._handle = _core.request_lines(request.handle)

    def _replace(self, partitions: Mapping[Any, Any]) -> None:
        for key, table in partitions.items():
            molecule, isotopologue = _owner(key)
            which = self._handle, molecule_number(molecule), isotopologue
            if isinstance(table, str | os.PathLike):
                _core.lines_load_partition(*which, table)
                continue
            kelvin, sums = floats(table[0], "K", "a partition table's T"), floats(table[1], "", "its Q")
            if kelvin.shape != sums.shape:
                raise ArgumentError("a partition table needs one Q for each T")
            _core.lines_set_partition(*which, kelvin, sums, sums.size)

    @classmethod
    def _adopt(cls, handle: _core.Handle) -> "Lines":
        lines = cls.__new__(cls)
        lines._handle = handle
        return lines

    @classmethod
    def from_arrays(
        cls, molecule: Any, isotopologue: Any, *, partitions: Mapping[Any, Any] | None = None, **columns: Value
    ) -> "Lines":
        """Copy lines from arrays in HITRAN's units, which broadcast.

        It needs wavenumber, intensity, lower_state_energy, air_hwhm and air_exponent, and may have self_hwhm,
        self_exponent and air_shift.
        """
        lines = cls._adopt(_core.lines_from_arrays(_c_arrays(molecule, isotopologue, columns)))
        lines._replace(partitions or {})
        return lines

    def __reduce__(self) -> tuple[object, ...]:
        return _restore, (_core.lines_serialize(self._handle),)

    def __len__(self) -> int:
        return int(_core.lines_count(self._handle))

    def __repr__(self) -> str:
        return f"<trifid.Lines: {len(self)} of {', '.join(one.isotopologue.name for one in self.species)}>"

    def _described(self, at: Any) -> list[dict[str, Any]]:
        return [one | {"isotopologue": Isotopologue(**one["isotopologue"])} for one in each(at, self._handle)]

    @property
    def species(self) -> list[Species]:
        """Each isotopologue's count, range and total intensity."""
        return [Species(**one) for one in self._described(_core.lines_species)]

    @property
    def levels(self) -> list[Level]:
        """The vibrational levels, if it was loaded with them."""
        return [Level(**one) for one in self._described(_core.lines_level)]

    def read(self, start: int = 0, stop: int | None = None) -> NDArray[np.void]:
        """Copy out these lines, in order of wavenumber, with the columns of `from_arrays` and any packed quanta."""
        taken = range(len(self))[start:stop]
        fields = [("molecule", "i4"), ("isotopologue", "i4"), *((name, "f8") for name in COLUMNS)]
        table = np.empty(len(taken), [*fields, ("quanta", f"S{QUANTA_BYTES}")])
        for first in range(0, len(taken), LINES_PER_COPY):
            part = table[first : first + LINES_PER_COPY]
            numbers, quanta = np.empty((len(part), len(fields))), np.empty(len(part), f"S{QUANTA_BYTES}")
            _core.lines_copy(self._handle, taken[first], len(part), numbers, quanta.view(np.uint8))
            for column, (name, _) in enumerate(fields):
                part[name] = numbers[:, column]
            part["quanta"] = quanta
        return table


LinesLike = Lines | Path | Sequence[Lines | Path]


def _restore(data: bytes) -> Lines:
    return Lines._adopt(_core.lines_deserialize(data, len(data)))


class Packer:
    """Packs any number of lines into 24 bytes each, in a .tfl file or, with no path, in memory.

    `broadeners` are the gases whose widths are kept, and `memory_limit` the bytes for sorting.
    """

    def __init__(
        self,
        path: Path | None = None,
        *,
        broadeners: Sequence[str] = (),
        quanta: bool = False,
        memory_limit: int | None = None,
    ) -> None:
        gases = listed(broadeners)
        options = {"broadeners": gases, "broadener_count": len(gases), "with_quanta": quanta}
        self._handle = _core.packer_create(path, {**options, "memory_limit_bytes": memory_limit})
        self._recipe = functools.partial(Packer, path, broadeners=gases, quanta=quanta, memory_limit=memory_limit)
        self._added: list[tuple[list[Path], Selection]] | None = []

    def add_files(self, paths: Paths, **selection: Unpack[Selection]) -> None:
        """Add what `Lines` would load."""
        check_names(selection, Selection.__optional_keys__)
        set_lines(request := Request(selection), paths := listed(paths))
        _core.packer_add_request(self._handle, request.handle)
        if self._added is not None:
            self._added.append((paths, selection))

    def add_arrays(self, molecule: Any, isotopologue: Any, **columns: Value) -> None:
        """Add what `Lines.from_arrays` would copy."""
        _core.packer_add_arrays(self._handle, _c_arrays(molecule, isotopologue, columns))
        self._added = None

    def finish(self) -> Lines:
        """Only now does the file appear, whole."""
        return Lines._adopt(_core.packer_finish(self._handle))

    def __reduce__(self) -> tuple[object, ...]:
        if self._added is None:
            raise TypeError("a Packer does not keep the arrays that it is given; pickle the Lines from its finish()")
        return self._recipe, (), self._added

    def __setstate__(self, added: list[tuple[list[Path], Selection]]) -> None:
        for paths, selection in added:
            self.add_files(paths, **selection)


def pack(
    paths: Paths,
    output: Path | None = None,
    *,
    broadeners: Sequence[str] = (),
    quanta: bool = False,
    memory_limit: int | str | None = None,
    **selection: Unpack[Selection],
) -> Lines:
    """Pack these files in one call, as a `Packer` does."""
    check_names(selection, Selection.__optional_keys__)
    gases = listed(broadeners) or None
    settings = {"output": output, "broadener": gases, "quanta": bool(quanta), "memory_limit": memory_limit}
    set_lines(request := Request({**settings, **selection}), paths)
    return Lines._adopt(_core.request_pack(request.handle))


def example_co(path: Path) -> Path:
    """Write a modelled list of carbon monoxide in HITRAN's format, for trying Trifid out, and return its path."""
    _core.example_co(os.fspath(path))
    return path
