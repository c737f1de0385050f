"""A plan as a function of its conditions, with their derivatives, for `trifid.jax` and `trifid.torch`."""

import copy
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from ._convert import Floats
from ._errors import ArgumentError, DataError
from ._spectrum import SpectrumPlan

#: The keys that lead to one number among a gas's keywords, such as ("layers", 1, "mole_fraction", "CO").
Place = tuple[str | int, ...]


def leaves(keywords: Any, place: Place = ()) -> Iterator[tuple[Place, Any]]:
    """Each value, with its place."""
    if isinstance(keywords, Mapping) and place[-1:] != ("populations",):
        for key, value in keywords.items():
            yield from leaves(value, (*place, key))
    elif place == ("layers",) and isinstance(keywords, list | tuple):
        for at, layer in enumerate(keywords):
            yield from leaves(layer, (*place, at))
    else:
        yield place, keywords


class Differentiable:
    """Any condition of `start` that is one bare number can be given again, and has a derivative."""

    def __init__(self, plan: SpectrumPlan, start: Mapping[str, Any]) -> None:
        if not plan.has_fixed_axis:
            raise ArgumentError("the points must not change with the conditions; give the plan a step, or points")
        self._plan, self._start = plan, copy.deepcopy(dict(start))
        first = plan(**start)
        if first.values.ndim > 1:
            raise ArgumentError("the start is one set of conditions; give one value for each, and map over the rest")
        self.axis: Floats = first.axis
        self._places = {place for place, _ in leaves(start)}

    def places_and_values(self, conditions: Mapping[str, Any]) -> tuple[tuple[Place, ...], list[Any]]:
        given = dict(leaves(conditions))
        for place, value in given.items():
            if place not in self._places:
                raise ArgumentError(f"{'/'.join(map(str, place))} has no start; give it one when you wrap the plan")
            if isinstance(value, str) or getattr(value, "ndim", isinstance(value, list | tuple)) > 0:
                raise ArgumentError(f"{'/'.join(map(str, place))} must be one number; use vmap for several")
        return tuple(given), list(given.values())

    def _names(self, place: Place) -> list[str]:
        """The variables of `gradient` whose derivatives add up to this condition's."""
        if place[0] == "layers":
            return [f"{place[-1]}@{int(place[1]) + 1}"]
        layers = self._start.get("layers")
        if not isinstance(layers, list | tuple):
            return [str(place[-1])]
        return [f"{place[-1]}@{at + 1}" for at in range(len(layers)) if ("layers", at, *place) not in self._places]

    def run(self, places: Sequence[Place], values: Sequence[float], sloped: Sequence[int]) -> Floats:
        """The spectrum, and then its derivative along each of the `sloped` places, as rows.

        A sampler may try conditions that are impossible. They give NaN, so that it rejects them.
        """
        gas = copy.deepcopy(self._start)
        for place, value in zip(places, values, strict=True):
            owner: Any = gas
            for key in place[:-1]:
                owner = owner[key]
            owner[place[-1]] = float(value)
        names = [self._names(places[k]) for k in sloped]
        gradient = [name for some in names for name in some] or None
        try:
            result = self._plan(**gas, gradient=gradient)
        except (ArgumentError, DataError):
            self._plan(**self._start, gradient=gradient)  # which raises, if the fault is not in the values
            return np.full((1 + len(sloped), self.axis.size), np.nan)
        return np.stack([result.values, *(sum(result.derivatives[name] for name in some) for some in names)])
