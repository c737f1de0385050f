"""From frames to sources: stacking, warping, the sky, filters, detection and deconvolution."""

import copy
import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import DTypeLike

from . import _core
from ._array import adopt, as_array, device_among, is_resident
from ._convert import (
    Floats,
    Hdu,
    Path,
    Value,
    check_names,
    each,
    floats_at,
    hdu_words,
    is_quantity,
    listed,
    on_host,
    unit_of,
)
from ._device import Device, DeviceLike, Report, opened
from ._errors import ArgumentError
from ._header import header_text, is_observation
from ._observation import uncertainty_of
from ._request import Request, angle_words


@dataclass(frozen=True)
class Frame:
    """An image, on any device, with what goes with it.

    `error` has standard deviations. The image is blank where `mask` is not 0, and `bad_bits` chooses among the `flags`.
    `header` is an Astropy Header or WCS, or the text of FITS cards.
    """

    image: Any
    error: Any = None
    flags: Any = None
    mask: Any = None
    header: Any = None


class Common(TypedDict, total=False):
    planes: str | Sequence[str]
    mask: Any
    bad_bits: int | str | Sequence[int] | None
    hdu: Hdu
    mask_hdu: Hdu
    output: Path | Sequence[Path] | None
    plot: Path | None
    history: str | None
    memory_limit: int | str | None
    dtype: DTypeLike | None
    device: DeviceLike
    resident: bool


class GridOptions(Common, total=False):
    to_hdu: Hdu
    expand: bool
    conserve: Literal["flux", "brightness"]
    coveredfrac: float
    errors: Literal["pixel", "aperture"]


class StackOptions(GridOptions, total=False):
    like: Literal["astropy", "gnuastro"]
    sigma: float | tuple[float, float]
    rounds: float
    weights: Value
    scales: Value
    offsets: Value
    ignore: str | Sequence[str]


class WarpOptions(GridOptions, total=False):
    rotate: Value
    scale: float | tuple[float, float]


class MeshOptions(Common, total=False):
    box: int | tuple[int, int]
    mesh_filter: int


class SkyOptions(MeshOptions, total=False):
    subtract: bool


class FilterOptions(Common, total=False):
    fill_blanks: bool


class KernelOptions(MeshOptions, total=False):
    kernel_hdu: Hdu
    kernel_axes: int
    kernel_scale: Value


class DetectOptions(KernelOptions, total=False):
    threshold: float
    sky: float
    noise: float | Literal["errors"]
    erode: int
    dilate: int
    connectivity: int
    min_area: int
    catalog: Path


class DeconvolveOptions(KernelOptions, total=False):
    rounds: int
    background: float | Literal["sky"]
    fill_blanks: bool


def _is_path(value: object) -> bool:
    return isinstance(value, str | os.PathLike)


def _cards(header: Any) -> str:
    header = header.to_header(relax=True) if hasattr(header, "to_header") else header
    return header or "" if header is None or isinstance(header, str) else str(header.tostring())


def _frame(given: Any, mask: Any) -> dict[str, Any]:
    """The members of a trifid_frame."""
    frame, kind = given if isinstance(given, Frame) else Frame(given), 0
    if is_observation(given):
        error, kind = uncertainty_of(given)
        cards = header_text(given) if hasattr(given, "uncertainty") else given.header
        frame = Frame(given, error, getattr(given, "flags", None), None, cards)
    header = _cards(frame.header)
    if unit_of(frame.image) and "BUNIT   =" not in header:
        header = f"BUNIT = '{unit_of(frame.image)}'\n{header}"
    pixels, own = (frame.image, None) if is_resident(frame.image) else on_host(frame.image)
    image = as_array(pixels)
    masks = [one for one in (own, frame.mask, mask) if one is not None]
    if len(masks) > 1:
        masks = [np.logical_or.reduce([np.broadcast_to(one, image.shape) for one in masks])]
    parts = {"mask": masks[0] if masks else None, "uncertainty": frame.error, "flags": frame.flags}
    members: dict[str, Any] = {"header": header, "image": image._handle, "uncertainty_kind": kind}
    for name, part in parts.items():
        fits = (
            part is not None and not is_resident(part) and np.shape(part) == image.shape[image.ndim - np.ndim(part) :]
        )
        if part is not None:
            members[name] = as_array(np.broadcast_to(part, image.shape) if fits else part)._handle
    return members


def _reference_cards(to: Any) -> str:
    header: Any
    header, shape = to if isinstance(to, tuple) else (to, getattr(to, "array_shape", None))
    if isinstance(header, Frame):
        header, shape = header.header, header.image.shape
    elif is_observation(header):
        header, shape = header_text(header), header.data.shape
    elif not (hasattr(header, "to_header") or hasattr(header, "cards") or isinstance(header, str)):
        raise ArgumentError("to has no WCS; give a FITS file, an HDU, a CCDData, a Header, or a WCS with a shape")
    size = "" if shape is None else f"NAXIS1 = {shape[-1]}\nNAXIS2 = {shape[-2]}\n"
    return size + _cards(header)


def posed_reduction(images: Sequence[Any], settings: dict[str, Any]) -> tuple[Request, list[dict[str, Any]]]:
    """The request, and the frames. Python counts axes from the slowest."""
    settings = dict(settings)
    kernel, to = settings.pop("kernel", None), settings.get("to")
    if not images:
        raise ArgumentError("there are no frames; give at least one")
    if all(map(_is_path, images)):
        frames, settings["image"] = [], list(images)
        if settings.get("mask") is not None and not _is_path(settings["mask"]):
            raise ArgumentError("a file's mask is a file too; name one, or read the image first")
    elif any(map(_is_path, images)):
        raise ArgumentError("some frames are files and some are not; give only files, or read them all")
    else:
        mask = settings.pop("mask", None)
        frames = [_frame(image, mask) for image in images]
    if to is not None and not _is_path(to):
        settings |= {"to": None, "to-header": _reference_cards(to)}
    for name in ("window", "box", "scale"):
        if settings.get(name) is not None:
            settings[name] = listed(settings[name])[::-1]
    if settings.get("dtype") is not None:
        settings["dtype"] = np.dtype(settings["dtype"]).name
    if settings.get("bad_bits") is not None:
        settings["bad_bits"] = ",".join(map(str, listed(settings["bad_bits"])))
    settings |= {name: angle_words(settings.get(name)) for name in ("rotate", "kernel_scale")}
    settings |= {name: hdu_words(settings.get(name)) for name in ("hdu", "kernel_hdu", "mask_hdu", "to_hdu")}
    request = Request(settings)
    request.set_image("kernel", kernel)
    return request, frames


def _catalog(product: Any) -> dict[str, Floats]:
    found = {}
    for column in each(_core.product_column, product):
        rows = column["row_count"]
        found[column["name"]] = floats_at(column["values"], (rows,), product).copy() if rows else np.empty(0)
    return found


def _like(observation: Any, made: dict[str, Any], is_warped: bool) -> Any:
    """An NDData or an HDU of the same kind."""
    from astropy import nddata, wcs
    from astropy.io import fits

    header = fits.Header.fromstring(made["header"])
    if not hasattr(observation, "uncertainty"):
        return type(observation)(made["image"], header)
    meta, before = copy.copy(observation.meta), fits.Header.fromstring(header_text(observation))
    for key in {key for key in meta if isinstance(key, str) and key.upper() in before} - {"", "COMMENT", "HISTORY"}:
        if key not in header:
            del meta[key]
        elif header[key] != before[key]:
            meta[key] = header[key]
    meta.update({key: header[key] for key in ("NCOMBINE", "BMGAUSS") if key in header})
    parts = {"unit": observation.unit, "meta": meta, "wcs": None if is_warped else copy.deepcopy(observation.wcs)}
    if is_warped and "CTYPE1" in header:
        parts["wcs"] = wcs.WCS(header, fix=False)
    if "error" in made:
        parts["uncertainty"] = nddata.StdDevUncertainty(made["error"], copy=False)
    if observation.mask is not None:
        parts["mask"] = np.isnan(made["image"])
    if "flags" in made:
        parts["flags"] = made["flags"]
    return type(observation)(made["image"], **parts)


def _companions(name: str, observation: Any, settings: dict[str, Any]) -> list[str]:
    """The planes that an NDData comes back with."""
    if not hasattr(observation, "uncertainty") or (name == "sky" and not settings.get("subtract")):
        return []
    has_errors = name == "stack" or (observation.uncertainty is not None and name != "deconvolve")
    return ["error"] * has_errors + ["flags"] * (getattr(observation, "flags", None) is not None)


def _reduce(name: str, images: Sequence[Any], known: Any, options: Any, **more: Any) -> Any:
    check_names(options, known.__optional_keys__)
    settings: dict[str, Any] = {**options, **more}
    asked = [word.strip() for words in listed(settings.pop("planes", ())) for word in words.split(",")]
    arrays = [image.image if isinstance(image, Frame) else image for image in images]
    stays, named = settings.pop("resident", False) or any(map(is_resident, arrays)), settings.pop("device", None)
    device = device_among(arrays, named) if named is not None or any(map(is_resident, arrays)) else None
    device = Device() if device is None and stays else device
    is_saved = settings.get("output") is not None
    is_rebuilt = bool(images) and is_observation(images[0]) and name != "detect" and not stays and not is_saved
    planes = [word for word in asked if word not in ("header", "report") and (word, name) != ("catalog", "detect")]
    planes += _companions(name, images[0], settings) if is_rebuilt else []
    request, frames = posed_reduction(images, settings | {"planes": ",".join(planes) or None})
    product = getattr(_core, name)(device and device._handle, request.handle, frames, len(frames))
    cards = _core.product_header(product)
    made: dict[str, Any] = {"report": Report(**_core.product_report(product)), "header": cards}
    made["catalog"] = _catalog(product)
    if is_saved:
        others = [made[word] for word in asked if word in made]
        return (made["report"], *others) if others else made["report"]
    for plane in {"image", *planes} - {"none"}:
        array = adopt(_core.product_plane(product, plane), device or opened(None))
        has_unit = plane in ("error", "sky", "noise") or (plane == "image" and name != "detect")
        array.unit = unit_of(arrays[0]) if has_unit else ""
        made[plane] = array if stays else array.numpy()
        if has_unit and is_quantity(arrays[0]) and not stays:
            made[plane] = made[plane] << arrays[0].unit
    if is_rebuilt:
        made["image"] = _like(images[0], made, name == "warp" or settings.get("to") is not None)
    others = [made[word] for word in asked if word != "none"]
    return (made["image"], *others) if others else made["image"]


def frames_in(frames: Any) -> list[Any]:
    """An array's are along its first axis."""
    return [frames] if isinstance(frames, Frame) or is_observation(frames) else listed(frames)


def _several(image: Any) -> list[Any]:
    """Only files may be several."""
    return list(image) if isinstance(image, list | tuple) and any(map(_is_path, image)) else [image]


def stack(frames: Any, method: str | None = None, *, to: Any = None, **options: Unpack[StackOptions]) -> Any:
    """Combine frames pixel by pixel: by the "clipped" mean, which drops cosmic rays, the "mean" or the "median".

    `frames` are FITS files, arrays, `Frame`s, CCDData or HDUs, or one array with the frames along its first axis. With
    `to`, each is first warped as by `warp`, whose options then apply.

    like: clip as "astropy" or "gnuastro" does; by default, once, by the median absolute deviation.
    sigma: the bound, or the lower and the upper; 4, or 3 with `like`.
    rounds: of clipping, with `like`; 5 for Astropy, and for Gnuastro a tolerance of 0.2.
    weights: one for each frame, or "errors" for each pixel's inverse variance.
    scales, offsets: each frame is multiplied by its scale, and its offset is added.
    ignore: "wcs", "unit" or both, to stack frames that differ in those.
    planes: "error", "count" and "flags". With any, the result is a tuple of the image and those.

    These are the same for `warp`, `sky`, `filter`, `detect` and `deconvolve`:

    planes: may also have "header", the text of the result's cards, and "report", for its times.
    resident: give `trifid.Array`s, which stay on the device. They do anyway if an input is one.
    output: write FITS instead, and return the report. `plot` names an SVG or a PNG.
    mask, bad_bits, hdu, mask_hdu, dtype, memory_limit, history: as for `convolve_fits`.
    """
    return _reduce("stack", frames_in(frames), StackOptions, options, method=method, to=to)


def warp(image: Any, to: Any = None, **options: Unpack[WarpOptions]) -> Any:
    """Resample an image or a cube by the exact overlap of its pixels. See `stack` for what all of these calls take.

    to: the new grid: a FITS file, an HDU, a CCDData, a `Frame`, a Header, or a pair of a WCS and a shape.
    expand: grow that grid until it holds all of the image.
    rotate, scale: in place of `to`, degrees anticlockwise, and how many times the pixels to have along each axis.
    conserve: "flux" or "brightness"; as the unit says, and with none, flux.
    coveredfrac: blank a pixel of which less than this is covered; 0.
    errors: whether they are right for one "pixel", or for the sum in an "aperture".
    planes: "coverage", "error" and "flags".
    """
    return _reduce("warp", _several(image), WarpOptions, options, to=to)


def sky(image: Any, **options: Unpack[SkyOptions]) -> Any:
    """The sky under an image, from a mesh of clipped boxes. See `stack` for what all of these calls take.

    box: the size of one, in pixels; 64.
    mesh_filter: the width of the median over the mesh; 3.
    subtract: give the image less its sky instead.
    planes: "noise" and, with `subtract`, "sky", "error" and "flags".
    """
    return _reduce("sky", _several(image), SkyOptions, options)


def filter(
    image: Any, window: int | Sequence[int] = 3, method: str = "median", **options: Unpack[FilterOptions]
) -> Any:
    """The "median", "minimum" or "maximum" of each window. See `stack` for what all of these calls take.

    Blanks and the outside are left out, and two middle values are averaged.

    window: its width along the last two axes, or its shape.
    fill_blanks: give blank pixels a value too.
    planes: "error" and "flags".
    """
    return _reduce("filter", _several(image), FilterOptions, options, window=window, method=method)


def detect(image: Any, kernel: Any = None, **options: Unpack[DetectOptions]) -> Any:
    """Label the sources of an image or a cube, from 1. See `stack` for what all of these calls take.

    kernel: the matched filter, as for `convolve`, or "none"; "gaussian:2".
    threshold: of the filtered signal to noise; 5.
    sky: its level; by default it is measured as by `sky`, with `box` and `mesh_filter`.
    noise: a pixel's, or "errors"; by default the sky's, or the pixel's own error if that is greater.
    erode, dilate: how many layers to peel off each source, and then to add; 0.
    connectivity: 1 for neighbours that share a side, up to the number of axes, which is the default.
    min_area: drop smaller sources.
    planes: "significance", and "catalog", which is a dict of columns. Its x, y and z count from 0.
    catalog: a file for that table, in which they count from 1.
    """
    return _reduce("detect", _several(image), DetectOptions, options, kernel=kernel)


def deconvolve(image: Any, kernel: Any, **options: Unpack[DeconvolveOptions]) -> Any:
    """Sharpen an image by Richardson and Lucy's method. See `stack` for what all of these calls take.

    kernel: the PSF, as for `convolve`.
    rounds: 30.
    background: the level that the image holds, or "sky" to measure it as by `sky`. The result is without it.
    fill_blanks: give blank pixels a value too.
    planes: "flags".
    """
    return _reduce("deconvolve", _several(image), DeconvolveOptions, options, kernel=kernel)


#: The arguments after the image, in order.
POSITIONAL = {
    "stack": ("method",), "warp": ("to",), "sky": (), "filter": ("window", "method"), "detect": ("kernel",),
    "deconvolve": ("kernel",),
}  # fmt: skip


def compare_reductions(names: list[str], name: str, image: Any, *arguments: Any, **settings: Any) -> Any:
    if len(arguments) > len(POSITIONAL[name]):
        raise TypeError(f"{name} is given too many arguments")
    images = frames_in(image) if name == "stack" else [image]
    request, frames = posed_reduction(images, dict(zip(POSITIONAL[name], arguments, strict=False)) | settings)
    return _core.reduction_compare(names, len(names), name, request.handle, frames, len(frames))[0]
