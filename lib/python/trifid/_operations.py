"""Fourier transforms and repeats."""

from collections.abc import Callable, Sequence
from typing import Any

from . import _core
from ._array import as_array, delivered, device_among
from ._convert import listed
from ._device import DeviceLike
from ._errors import ArgumentError

Counts = int | Sequence[int]


def _transform(kind: int, array: Any, axis_count: int | None, length: int, device: DeviceLike) -> Any:
    source = as_array(array, device_among([array], device))
    count = source.ndim if axis_count is None else axis_count
    return delivered(source._derived(_core.array_fft(source._handle, kind, count, length)), [array])


def fftn(array: Any, axis_count: int | None = None, *, device: DeviceLike = None) -> Any:
    """As NumPy's, over all the axes or the last `axis_count`."""
    return _transform(0, array, axis_count, 0, device)


def ifftn(array: Any, axis_count: int | None = None, *, device: DeviceLike = None) -> Any:
    """The inverse of `fftn`."""
    return _transform(1, array, axis_count, 0, device)


def rfftn(array: Any, axis_count: int | None = None, *, device: DeviceLike = None) -> Any:
    """The same for real input: a last axis of n becomes n // 2 + 1."""
    return _transform(2, array, axis_count, 0, device)


def irfftn(array: Any, axis_count: int | None = None, *, length: int | None = None, device: DeviceLike = None) -> Any:
    """The inverse of `rfftn`. `length` is that of the result's last axis, by default the even one."""
    return _transform(3, array, axis_count, length or 0, device)


def _repeated(function: Callable[..., Any], array: Any, inner: Counts, outer: Counts, device: DeviceLike) -> Any:
    source = as_array(array, device_among([array], device))
    counts = [listed(given) * (source.ndim if len(listed(given)) == 1 else 1) for given in (inner, outer)]
    if any(len(given) != source.ndim for given in counts):
        raise ArgumentError(f"the array has {source.ndim} axes; give one count for all of them, or one for each")
    return delivered(source._derived(function(source._handle, *counts)), [array])


def repeat(array: Any, inner: Counts = 1, outer: Counts = 1, *, device: DeviceLike = None) -> Any:
    """Repeat each element `inner` times along each axis, as NumPy's repeat does, then tile that `outer` times."""
    return _repeated(_core.array_repeat, array, inner, outer, device)


def repeat_gradient(gradient: Any, inner: Counts = 1, outer: Counts = 1, *, device: DeviceLike = None) -> Any:
    """The adjoint of `repeat`: each element gathers the sum of its copies."""
    return _repeated(_core.array_repeat_gradient, gradient, inner, outer, device)
