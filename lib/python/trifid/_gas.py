"""The keywords of a gas: its conditions, which broadcast, its mixture and its layers."""

import math
import os
from collections.abc import Iterator, Mapping, Sequence
from typing import Any, TypedDict

import numpy as np

from . import _core
from ._convert import Path, Value, check_names, floats, listed, real
from ._errors import ArgumentError
from ._request import Request, is_mixed, unit_words

Shape = tuple[int, ...]


class Layer(TypedDict, total=False):
    temperature: Value
    pressure: Value
    mole_fraction: Value | Mapping[str, Value]
    path_length: Value
    tvib: Value
    tvib1: Value
    tvib2: Value
    tvib3: Value
    distribution: str | None
    trot: Value
    populations: Mapping[Any, float] | Path | Sequence[Path] | None


class Gas(Layer, total=False):
    layers: Sequence[Layer] | Path | None
    atmosphere: Path | None
    altitude: Value
    airmass: Value
    zenith_angle: Value
    pwv: Value
    scale_column: Mapping[str, Value] | str | None
    planet_radius: Value
    gravity: Value
    star_radius: Value
    cloud_top: Value
    helium: float | None
    top_pressure: Value
    level_count: int | None


def _conditions(layer: Mapping[str, Any]) -> Iterator[tuple[str, str | None, Value]]:
    """Each one's keyword, any gas, and its values."""
    for name, value in layer.items():
        if name in ("mole_fraction", "scale_column") and isinstance(value, Mapping):
            for gas, share in value.items():
                if isinstance(share, str):
                    yield name, None, f"{gas}={share}"
                else:
                    yield name, gas, floats(share, "", name) if is_mixed(share) else share
        elif name not in ("populations", "layers") and value is not None:
            yield name, None, value


def _shape(value: Value) -> Shape:
    if type(value) in (float, int, str):
        return ()
    return (len(value), *_shape(value[0])) if is_mixed(value) else tuple(np.shape(value))


def _elements(value: Value) -> list[Value]:
    return [one for part in value for one in _elements(part)] if _shape(value) else [value]


def _set_layer(request: Request, layer: Mapping[str, Any], shape: Shape) -> None:
    for name, gas, value in _conditions(layer):
        own = _shape(value) if shape else shape
        if own in ((), shape):
            request.set(name, value, gas)
        elif is_mixed(value):
            elements, places = _elements(value), np.arange(math.prod(own)).reshape(own)
            request.set(name, [elements[at] for at in np.broadcast_to(places, shape).flat])
        else:
            request.set(name, np.broadcast_to(real(value, name), shape), gas, unit_words(value))
    if not isinstance(populations := layer.get("populations"), Mapping):
        request.set("populations", populations)
        return
    for key, fraction in populations.items():
        molecule, *level = key if len(listed(key)) == 3 else (0, key)
        row = [number for part in level for number in listed(part)]
        request.set("populations", [*row, float(floats(fraction, "", "a population"))], str(molecule))


def set_gas(request: Request, gas: Mapping[str, Any]) -> Shape:
    """Returns the shape that the conditions broadcast to."""
    layers = gas.get("layers")
    if isinstance(layers, str | os.PathLike) or layers is None:
        request.set("layers", layers)
        layers = []
    elif isinstance(layers, Mapping) or hasattr(layers, "columns"):
        raise ArgumentError('layers is a file, or a dict for each: [{"pressure": 1, "temperature": 900}, ...]')
    elif len(layers) == 0:
        raise ArgumentError("layers is empty; give at least one")
    for layer in layers:
        check_names(layer, Layer.__optional_keys__)
    shapes = {_shape(value) for layer in (gas, *layers) for _, _, value in _conditions(layer)} or {()}
    try:
        shape = shapes.pop() if len(shapes) == 1 else np.broadcast_shapes(*shapes)
    except ValueError:
        raise ArgumentError("the conditions have different lengths; give one value, or one for each") from None
    _set_layer(request, gas, shape)
    for layer in layers:
        _set_layer(own := Request(), layer, shape)
        _core.request_add_layer(request.handle, own.handle)
    return shape
