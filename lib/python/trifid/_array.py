"""Arrays that live on a device, and their exchange with NumPy and through DLPack."""

import contextlib
import math
import operator
from collections.abc import Iterator, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy.lib.mixins import NDArrayOperatorsMixin
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._convert import (
    TYPES,
    Hdu,
    Memory,
    Path,
    filled,
    hdu_words,
    in_unit,
    is_quantity,
    listed,
    type_number,
    unit_of,
    view,
)
from ._device import Device, DeviceLike, opened
from ._errors import ArgumentError

DLPACK_CPU, DLPACK_CUDA, DLPACK_CUDA_MANAGED = 1, 2, 13
DLPACK_CODES = {"i": 0, "u": 1, "f": 2, "c": 5}
Axes: TypeAlias = int | Sequence[int] | None


class Array(NDArrayOperatorsMixin):
    """An array of 1 to 8 axes on a device, with a name and a unit.

    This copies `data`, with NaN for masked elements; `from_dlpack` shares it. With no device it is in the host's
    memory, or where `data` is. On the CPU, `numpy.asarray` views it with no copy.

    It has NumPy's operators. +, -, * and / run on its device, and the others on the host. A comparison, a selection by
    an array, and a function such as `numpy.exp` give NumPy arrays.
    """

    __array_priority__ = 20000  # above a Quantity's
    _handle: _core.Handle
    device: Device
    name: str
    unit: str
    shape: tuple[int, ...]
    dtype: np.dtype[Any]
    writeable: bool

    def __init__(
        self, data: Any, device: DeviceLike = None, dtype: DTypeLike | None = None, *, name: str = "", unit: str = ""
    ) -> None:
        source = as_array(in_unit(data, unit, "the data") if unit and unit_of(data) not in ("", unit) else data)
        target = source.device if device is None else opened(device)
        handle = source._handle
        if target != source.device:
            handle = _core.array_to_device(handle, target._handle)
        if target == source.device or dtype is not None:
            handle = _core.array_convert(handle, type_number(dtype))
        self._take(handle, target, name or source.name, unit or source.unit)

    def _take(self, handle: _core.Handle, device: Device, name: str = "", unit: str = "") -> "Array":
        layout = _core.array_view(handle)
        self._handle, self.device, self.name, self.unit, self.writeable = handle, device, name, unit, True
        self.shape, self.dtype = layout["shape"][: layout["rank"]], TYPES[layout["type"] - 1]
        self._address, self._strides = layout["data"], layout["strides"][: layout["rank"]]
        return self

    def _derived(self, handle: _core.Handle) -> "Array":
        return adopt(handle, self.device, self.name, self.unit)

    def _viewed(self, handle: _core.Handle) -> "Array":
        handle.owner = getattr(self._handle, "owner", None)
        made = self._derived(handle)
        made.writeable = self.writeable
        return made

    def _for_writing(self) -> _core.Handle:
        if not self.writeable:
            raise ArgumentError("the array shares read-only memory; write to a copy of it")
        return self._handle

    @property
    def ndim(self) -> int:
        """The number of axes."""
        return len(self.shape)

    @property
    def size(self) -> int:
        """The number of elements."""
        return math.prod(self.shape)

    def __len__(self) -> int:
        return self.shape[0]

    def __iter__(self) -> Iterator[Any]:
        return (self[k] for k in range(len(self)))

    def __repr__(self) -> str:
        labels = "".join(f" {text!r}" for text in (self.name, self.unit) if text)
        return f"<trifid.Array{labels} {self.shape} {self.dtype} on {self.device}>"

    def numpy(self) -> NDArray[Any]:
        """A view of it on the CPU, and a copy from any other device."""
        if self._address:
            layout = {"shape": self.shape, "strides": self._strides, "typestr": self.dtype.str}
            return np.asarray(Memory(self._handle, {"data": (self._address, not self.writeable), **layout}))
        copy = np.empty(self.shape, self.dtype)
        _core.array_download(self._handle, view(copy))
        return copy

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        if copy is False and not self._address:
            raise ValueError(f"NumPy cannot view an array on {self.device} without a copy")
        if copy is False and dtype is not None and np.dtype(dtype) != self.dtype:
            raise ValueError(f"NumPy cannot view an array of {self.dtype} as {np.dtype(dtype)} without a copy")
        return np.array(self.numpy(), dtype) if copy else np.asarray(self.numpy(), dtype)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, /, *inputs: Any, **options: Any) -> Any:
        from ._arithmetic import apply  # which needs this class

        return apply(ufunc, method, inputs, options)

    @contextlib.contextmanager
    def _on_host(self) -> Iterator[NDArray[Any]]:
        """Its elements, for NumPy to change."""
        handle, elements = self._for_writing(), self.numpy()
        yield elements
        if not self._address:
            _core.array_upload(handle, view(elements))

    def __contains__(self, value: object) -> bool:
        return bool(np.any(self == value))

    def __dlpack_device__(self) -> tuple[int, int]:
        if self._address:
            return DLPACK_CPU, 0
        if self.device.info.id.removeprefix("cuda:").isdigit():
            return DLPACK_CUDA, int(self.device.info.id.removeprefix("cuda:"))
        raise BufferError(f"DLPack cannot share an array on {self.device}; copy it with .to('cpu')")

    def __dlpack__(
        self,
        *,
        stream: object = None,
        max_version: tuple[int, int] | None = None,
        dl_device: tuple[int, int] | None = None,
        copy: bool | None = None,
    ) -> object:
        """The device finishes its work first, so that any stream may use the memory."""
        if dl_device is not None and tuple(dl_device) != self.__dlpack_device__():
            if copy is False or dl_device[0] != DLPACK_CPU:
                raise BufferError(f"the array is on {self.device}; move it with .to()")
            return self.to("cpu").__dlpack__(max_version=max_version)
        if copy:
            return self.copy().__dlpack__(max_version=max_version)
        place = self.__dlpack_device__()
        self.device.wait()
        element = DLPACK_CODES[self.dtype.kind], 8 * self.dtype.itemsize
        is_versioned = max_version is not None and max_version[0] >= 1
        return _core.export_tensor(self._handle, *element, *place, self.writeable, is_versioned)

    def __reduce__(self) -> tuple[object, ...]:
        return Array, (self.numpy(), self.device), {"name": self.name, "unit": self.unit}

    def item(self) -> Any:
        """Its only element, as a Python number."""
        return self.numpy().item()

    def __float__(self) -> float:
        return float(self.item())

    def __bool__(self) -> bool:
        return bool(self.numpy())

    def to(self, device: DeviceLike) -> "Array":
        """Itself if it is on that device, and else a copy there."""
        return self if opened(device) == self.device else Array(self, opened(device))

    def astype(self, dtype: DTypeLike, *, copy: bool = True) -> "Array":
        """A copy in C's order. An integer type takes the whole part, or the nearest that it holds, or 0 for NaN."""
        if not copy and np.dtype(dtype) == self.dtype:
            return self
        return self._derived(_core.array_convert(self._handle, type_number(dtype)))

    def copy(self) -> "Array":
        """A copy in C's order."""
        return self.astype(self.dtype)

    def _select(self, key: Any) -> tuple["Array", list[int]]:
        """The view with all its axes, and the shape that NumPy would give it."""
        keys = list(key) if isinstance(key, tuple) else [key]
        rest = [slice(None)] * (self.ndim - sum(one is not None and one is not ... for one in keys))
        at = next((k for k, one in enumerate(keys) if one is ...), len(keys))
        keys[at : at + 1] = rest
        if sum(one is not None for one in keys) > self.ndim:
            raise IndexError(f"too many indices for an array of {self.ndim} axes")
        part, shape, axis = self, [], 0
        for one in keys:
            if one is None:
                shape.append(1)
                continue
            taken: range | int = range(self.shape[axis])[one]
            if isinstance(taken, range):
                shape.append(len(taken))
            else:
                taken = range(taken, taken + 1)
            if not taken:
                raise IndexError("the slice is empty, which no trifid.Array can be")
            stop = taken.stop if taken.stop >= 0 else -(2**63)
            part = part._viewed(_core.array_slice(part._handle, axis, taken.start, stop, taken.step))
            axis += 1
        return part, shape

    def __getitem__(self, key: Any) -> Any:
        if not _is_basic(key):
            return self.numpy()[key]
        part, shape = self._select(key)
        return part.reshape(shape) if shape else part.item()

    def __setitem__(self, key: Any, value: Any) -> None:
        if self.unit and is_quantity(value):
            value = in_unit(value, self.unit, "the value")
        elif self.unit and unit_of(value) not in ("", self.unit):
            raise ArgumentError(f"the array is in {self.unit} and the value in {unit_of(value)}; convert one of them")
        if not _is_basic(key):
            with self._on_host() as elements:
                elements[key] = filled(value)
            return
        part, shape = self._select(key)
        _core.array_assign(part.reshape(shape or 1)._for_writing(), (None, operand(value, self.device)))

    def reshape(self, *shape: int | Sequence[int]) -> "Array":
        """A view with this shape, in which one length may be -1. It is a copy if no view could have it."""
        lengths = [operator.index(length) for part in shape for length in listed(part)]
        known = math.prod(length for length in lengths if length != -1)
        lengths = [self.size // known if length == -1 and known > 0 else length for length in lengths]
        try:
            return self._viewed(_core.array_reshape(self._handle, len(lengths), lengths))
        except ArgumentError:
            return self._derived(_core.array_reshape(self.copy()._handle, len(lengths), lengths))

    def ravel(self) -> "Array":
        """Its elements along one axis."""
        return self.reshape(-1)

    def tolist(self) -> Any:
        """Its elements as nested lists."""
        return self.numpy().tolist()

    def transpose(self, *axes: int | Sequence[int]) -> "Array":
        """A view with its axes in this order, or reversed."""
        order = [axis for part in axes for axis in listed(part)]
        if order and len(order) != self.ndim:
            raise ArgumentError(f"the order names {len(order)} axes; name all {self.ndim}")
        return self._viewed(_core.array_transpose(self._handle, order or None))

    @property
    def T(self) -> "Array":
        """A view with its axes reversed."""
        return self.transpose()

    @property
    def real(self) -> "Array":
        """A view of the real parts."""
        return self._viewed(_core.array_part(self._handle, 0)) if self.dtype.kind == "c" else self

    @property
    def imag(self) -> "Array":
        """A view of a complex array's imaginary parts."""
        return self._viewed(_core.array_part(self._handle, 1))

    def repeat(self, repeats: int | Sequence[int], axis: int | None = None) -> "Array":
        """As NumPy's, on the host. `trifid.repeat` works on the device."""
        return Array(self.numpy().repeat(repeats, axis), self.device, name=self.name, unit=self.unit)

    def _reduce(self, statistic: int, axis: Axes, keepdims: bool, skip_nan: bool, numpy: dict[str, Any]) -> Any:
        """`numpy` is what NumPy's functions of these names pass on."""
        ddof = numpy.pop("ddof", 0)
        if given := [name for name, value in numpy.items() if value is not None or name not in ("out", "dtype")]:
            raise TypeError(f"a trifid.Array's statistics take no {given[0]}; use .numpy() for that")
        axes = [] if axis is None else listed(axis)
        options = {"axes": axes, "axis_count": len(axes), "keep_axes": keepdims, "skip_nan": skip_nan, "ddof": ddof}
        result = self._derived(_core.array_reduce(self._handle, statistic, options))
        return result.item() if len(axes) in (0, self.ndim) and not keepdims else result

    def sum(self, axis: Axes = None, *, keepdims: bool = False, skip_nan: bool = False, **numpy: None) -> Any:
        """A compensated sum. This and the other statistics are numbers when no axis is left."""
        return self._reduce(0, axis, keepdims, skip_nan, numpy)

    def mean(self, axis: Axes = None, *, keepdims: bool = False, skip_nan: bool = False, **numpy: None) -> Any:
        """The mean, over all axes or these."""
        return self._reduce(1, axis, keepdims, skip_nan, numpy)

    def min(self, axis: Axes = None, *, keepdims: bool = False, skip_nan: bool = False, **numpy: None) -> Any:
        """The least element, over all axes or these."""
        return self._reduce(2, axis, keepdims, skip_nan, numpy)

    def max(self, axis: Axes = None, *, keepdims: bool = False, skip_nan: bool = False, **numpy: None) -> Any:
        """The greatest element, over all axes or these."""
        return self._reduce(3, axis, keepdims, skip_nan, numpy)

    def std(
        self, axis: Axes = None, *, ddof: int = 0, keepdims: bool = False, skip_nan: bool = False, **numpy: None
    ) -> Any:
        """The standard deviation, which divides by the count less `ddof`."""
        return self._reduce(4, axis, keepdims, skip_nan, {**numpy, "ddof": ddof})

    def save(self, path: Path, *, like: Path | None = None, hdu: Hdu = None, history: str = "") -> None:
        """Write a FITS image, with the header of the file `like`. A failure leaves an existing file as it was.

        The WCS follows a slice of that file's image, such as `read_fits(like)[100:200, ::2]`.
        """
        _core.array_save_fits(self._handle, path, None if like is None else open_fits(like, hdu), history)


def _is_basic(key: Any) -> bool:
    """Whether it selects a view."""
    return all(
        one is None or one is ... or (isinstance(one, slice | int | np.integer) and not isinstance(one, bool))
        for one in (key if isinstance(key, tuple) else [key])
    )


def adopt(handle: _core.Handle, device: Device, name: str = "", unit: str = "") -> Array:
    return Array.__new__(Array)._take(handle, device, name, unit)


def _borrow(device: Device, layout: tuple[object, ...], writeable: bool) -> Array:
    handle = _core.array_borrow(device._handle, layout)
    handle.owner = layout[-1]
    array = adopt(handle, device)
    array.writeable = writeable
    return array


def from_dlpack(source: Any) -> Array:
    """Share the memory of a NumPy, CuPy, PyTorch or JAX array, on the CPU or a CUDA device.

    Later work on CUDA's default stream keeps in order with Trifid's. Work on another stream must be finished first.
    """
    if isinstance(source, np.ndarray) and not source.flags.writeable and source.dtype.isnative:
        return _borrow(Device("cpu"), view(source), False)  # NumPy before 2.1 does not offer these
    address, (code, bits), shape, strides, (place, number), writeable, owner = _core.import_tensor(source)
    kinds = [kind for kind, its_code in DLPACK_CODES.items() if its_code == code]
    if not kinds or place not in (DLPACK_CPU, DLPACK_CUDA, DLPACK_CUDA_MANAGED):
        raise ArgumentError("Trifid shares only integer, real and complex arrays, on the CPU or a CUDA device")
    dtype = np.dtype(f"{kinds[0]}{bits // 8}")
    layout = address, type_number(dtype), False, shape, [stride * dtype.itemsize for stride in strides], owner
    return _borrow(Device("cpu" if place == DLPACK_CPU else f"cuda:{number}"), layout, writeable)


def is_resident(value: object) -> bool:
    """Whether it is an Array, or another library's array on a GPU."""
    place = getattr(value, "__dlpack_device__", None)
    return isinstance(value, Array) or (place is not None and place()[0] in (DLPACK_CUDA, DLPACK_CUDA_MANAGED))


def as_array(value: Any, device: Device | None = None) -> Array:
    """Without a copy where it can. Only the host's other arrays are moved to `device`."""
    if is_resident(value):
        return value if isinstance(value, Array) else from_dlpack(value)
    elements, device = np.atleast_1d(filled(value)), opened(device)
    is_even = all(stride % elements.itemsize == 0 for stride in elements.strides)
    if device == "cpu" and elements.dtype.isnative and is_even and elements.ctypes.data % elements.itemsize == 0:
        array = _borrow(device, view(elements), elements.flags.writeable)
    else:
        array = adopt(_core.array_from_view(device._handle, view(elements), 0), device)
    array.name, array.unit = str(getattr(value, "name", None) or ""), unit_of(value)
    return array


def device_among(values: Sequence[object], device: DeviceLike = None) -> Device:
    """The one named, or else that of the first resident array, or else the host."""
    found = (as_array(value).device for value in values if is_resident(value))
    return opened(device) if device is not None else next(found, None) or opened(None)


def delivered(result: Array, inputs: Sequence[Any]) -> Any:
    """A result is an Array if an input is resident, and else NumPy's, or a quantity if it has an input's unit."""
    if any(map(is_resident, inputs)):
        return result
    units: list[Any] = [value.unit for value in inputs if is_quantity(value) and unit_of(value) == result.unit != ""]
    return result.numpy() << units[0] if units else result.numpy()


def operand(value: Any, device: Device) -> object:
    """What the extension reads as the value of a trifid_argument."""
    if isinstance(value, int | float | np.integer | np.floating):
        return int(value) if isinstance(value, int | np.integer) else float(value)
    if not is_resident(value) and np.ndim(value) == 0 and not np.iscomplexobj(value):
        return filled(value).item()
    return as_array(value, device)._handle


def zeros(shape: int | Sequence[int], dtype: DTypeLike = np.float64, device: DeviceLike = None) -> Array:
    """An array of zeros."""
    lengths, target = listed(shape), opened(device)
    return adopt(_core.array_create(target._handle, type_number(dtype), len(lengths), lengths), target)


def empty(shape: int | Sequence[int], dtype: DTypeLike = np.float64, device: DeviceLike = None) -> Array:
    """An array whose elements are not set. The check device finds reads of those that nothing wrote."""
    lengths, target = listed(shape), opened(device)
    return adopt(_core.array_create_unset(target._handle, type_number(dtype), len(lengths), lengths), target)


def open_fits(path: Path, hdu: Hdu) -> Any:
    return _core.fits_open(path, hdu_words(hdu))


def read_fits(path: Path, hdu: Hdu = None, *, device: DeviceLike = None, dtype: DTypeLike | None = None) -> Array:
    """Read an image's physical values, with NaN for blanks. By default the HDU is the first with an image."""
    target = opened(device)
    return adopt(_core.array_from_fits(target._handle, open_fits(path, hdu), type_number(dtype)), target, str(path))
