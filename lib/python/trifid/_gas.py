"""The gas: its conditions, its mixture, its layers, and the variables that derivatives and fits follow."""

from collections.abc import Mapping, Sequence
from typing import Any, TypedDict

import numpy as np

from ._convert import Value, check_names, choose, floats, listed
from ._errors import ArgumentError
from ._lines import molecule_number

VARIABLES = ("T", "p", "x", "L", "Tvib", "Trot")
LONG_NAMES = {"temperature": "T", "pressure": "p", "mole_fraction": "x", "path_length": "L"}
UNITS = ("K", "atm", "", "cm", "K", "K")
MOLE_FRACTION = 2


class Layer(TypedDict, total=False):
    temperature: Value
    pressure: Value
    mole_fraction: Value | Mapping[str, Value]
    path_length: Value
    tvib: Value
    trot: Value
    populations: Mapping[Any, float] | None


class Gas(Layer, total=False):
    layers: Sequence[Layer] | None


def c_population(key: Any, fraction: float) -> dict[str, Any]:
    """From v, CO2's five numbers, or (molecule, isotopologue, either of those)."""
    molecule, isotopologue, quanta = key if len(listed(key)) == 3 else (0, 0, key)
    which = {"molecule": molecule_number(molecule), "isotopologue": isotopologue}
    return {**which, "quanta": listed(quanta), "fraction": fraction}


class Scene:
    """Lines of sight, one for each element of the conditions, which broadcast."""

    def __init__(self, given: Mapping[str, Any]) -> None:
        check_names(given, Gas.__optional_keys__)
        layers = [{}] if given.get("layers") is None else given["layers"]
        for layer in layers:
            check_names(layer, Layer.__optional_keys__)
        merged = [{name: value for name, value in {**given, **layer}.items() if value is not None} for layer in layers]
        mixtures = [layer["mole_fraction"] for layer in merged if isinstance(layer.get("mole_fraction"), Mapping)]
        if 0 < len(mixtures) < len(merged):
            raise ArgumentError("some layers name their gases; give every mole_fraction as {gas: x}")
        self.gases = tuple(dict.fromkeys(gas for mixture in mixtures for gas in mixture))
        self.has_levels = any(layer.keys() & {"tvib", "trot", "populations"} for layer in merged)
        self.is_plain = len(merged) == 1 and not self.gases and not self.has_levels
        self.layer_count = len(merged)
        numbers = [self._numbers(layer) for layer in merged]
        try:
            self.shape = np.broadcast_shapes(*(one.shape for layer in numbers for one in layer))
        except ValueError:
            raise ArgumentError("the conditions have different lengths; give one value, or one for each") from None
        #: By line of sight and layer: T, p, length, Tvib, Trot and the mole fractions.
        self.table = np.empty((*self.shape, len(merged), len(numbers[0]) if numbers else 0))
        for at, row in enumerate(numbers):
            for column, values in enumerate(row):
                self.table[..., at, column] = values
        self.table = self.table.reshape(int(np.prod(self.shape)), *self.table.shape[-2:])
        self._populations = [[c_population(*item) for item in layer.get("populations", {}).items()] for layer in merged]

    def _numbers(self, layer: Mapping[str, Any]) -> list[Any]:
        fraction = layer.get("mole_fraction", 1)
        fractions = [fraction.get(gas, 0) for gas in self.gases] or [fraction]
        return [
            floats(layer.get("temperature", layer.get("trot", 296)), "K", "temperature"),
            floats(layer.get("pressure", 1), "atm", "pressure"),
            floats(layer.get("path_length", 1), "cm", "path_length"),
            floats(layer.get("tvib", 0), "K", "tvib"),
            floats(layer.get("trot", 0), "K", "trot"),
            *(floats(one, "", "mole_fraction") for one in fractions),
        ]

    def c_conditions(self) -> list[dict[str, float]]:
        rows = self.table[:, 0].tolist()
        return [{"temperature_k": row[0], "pressure_atm": row[1], "mole_fraction": row[5]} for row in rows]

    def c_layers(self) -> list[dict[str, Any]]:
        names = ("temperature_k", "pressure_atm", "length_cm", "vibrational_k", "rotational_k")
        return [
            dict(zip(names, row, strict=False), mole_fractions=row[5:], populations=own, population_count=len(own))
            for sight in self.table.tolist()
            for row, own in zip(sight, self._populations, strict=True)
        ]

    def variables(self, words: str | Sequence[str], absorbers: set[str]) -> dict[str, dict[str, int]]:
        """Each trifid_variable that these stand for, by its own name. `absorbers` are in lower case."""
        found = {}
        for word in (part.strip() for one in listed(words) for part in one.split(",")):
            name, _, place = word.partition("@")
            if place not in ("", "each") and not (place.isdigit() and 1 <= int(place) <= self.layer_count):
                raise ArgumentError(f"{word} names no layer; count them from 1 to {self.layer_count}, or write @each")
            layers = range(self.layer_count) if place == "each" else [int(place or 0) - 1]
            for label, (kind, gas) in self._named(name, absorbers).items():
                for layer in layers:
                    found[f"{label}@{layer + 1}" if place else label] = {"kind": kind, "layer": layer, "gas": gas}
        return found

    def _named(self, name: str, absorbers: set[str]) -> dict[str, tuple[int, int]]:
        choices = [*VARIABLES, *(f"x_{gas}" for gas in self.gases)]
        at = choose("a variable", LONG_NAMES.get(name, name), choices)
        if at >= len(VARIABLES):
            return {name: (MOLE_FRACTION, at - len(VARIABLES))}
        if at != MOLE_FRACTION or not self.gases:
            return {name: (at, 0)}
        own = {f"x_{gas}": (at, k) for k, gas in enumerate(self.gases) if gas.lower() in absorbers}
        return {name: own.popitem()[1]} if len(own) == 1 else own
