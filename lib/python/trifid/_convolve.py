"""Convolution of images and cubes."""

import os
from collections.abc import Sequence
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._array import Array, adopt, as_array, device_among, empty, is_resident, open_fits, read_fits
from ._convert import Path, check_names, choose, filled, is_quantity, on_host, type_number, view
from ._device import Device, DeviceLike, Report, handle_of, opened
from ._errors import ArgumentError


class Options(TypedDict, total=False):
    like: Literal["gnuastro", "astropy"]
    boundary: Literal["ignore", "fill", "extend", "wrap", "reflect", "mirror"]
    blanks: Literal["interpolate", "fill", "propagate"]
    fill_value: float
    keep_blanks: bool
    infinity: Literal["blank", "data"]
    normalize: bool
    flip: bool
    axis: int | None
    channels: Sequence[int]
    method: Literal["auto", "spatial", "direct", "separable", "fft"]
    dtype: DTypeLike | None


BOUNDARIES = ("ignore", "fill", "extend", "wrap", "reflect", "mirror")


def c_options(given: Options, ndim: int) -> dict[str, Any]:
    check_names(given, Options.__optional_keys__)
    astropy = choose("like", given.get("like", "gnuastro"), ("gnuastro", "astropy")) == 1
    axis = given.get("axis")
    if axis is not None and not -ndim <= axis < ndim:
        raise ArgumentError(f"axis is {axis}, and the image has {ndim} axes; count them from 0")
    return {
        "boundary": choose("boundary", given.get("boundary", "fill" if astropy else "ignore"), BOUNDARIES),
        "blanks": choose("blanks", given.get("blanks", "interpolate"), ("interpolate", "fill", "propagate")),
        "fill_value": given.get("fill_value"),
        "convolve_blanks": not given.get("keep_blanks", not astropy),
        "infinity_is_data": choose("infinity", given["infinity"], ("blank", "data"))
        if "infinity" in given
        else astropy,
        "no_normalize": not given.get("normalize", True),
        "no_flip": not given.get("flip", True),
        "fits_axis": 0 if axis is None else ndim - axis % ndim,
        "fits_channels": list(given.get("channels", ()))[::-1],
        "method": choose("method", given.get("method", "auto"), ("auto", "spatial", "direct", "separable", "fft")),
        "precision": type_number(given.get("dtype")),
    }


def profile(description: str, ndim: int = 2) -> NDArray[np.float64]:
    """A kernel of unit sum, with sizes in pixels.

    "gaussian:FWHM", "gaussian:MAJOR,MINOR,PA", "moffat:FWHM[,BETA]", "airy:FWHM", "tophat:RADIUS" or "box:W[,H[,D]]".
    """
    return adopt(_core.profile_create(description, ndim), opened(None)).numpy()


def match_psf(blurry: Any, sharp: Any, radius: int, *, least_amplitude: float = 0.005) -> NDArray[np.float64]:
    """The kernel, 2 * radius - 1 a side, that turns the image `sharp` into `blurry`."""
    kernel = _core.profile_match(view(filled(blurry)), view(filled(sharp)), radius, least_amplitude)
    return adopt(kernel, opened(None)).numpy()


def example_field(width: int = 1024, height: int = 1024, seed: int = 1) -> NDArray[np.float32]:
    """A modelled star field with noise and a few blanks, for trying Trifid out."""
    return adopt(_core.example_field(width, height, seed), opened(None)).numpy()


def kernel_view(kernel: Any, shape: Sequence[int], options: Options) -> tuple[object, ...]:
    if isinstance(kernel, str) and not os.path.exists(kernel) and ":" in kernel:
        is_line = options.get("axis") is not None or sum(length > 1 for length in shape) < 2
        return view(profile(kernel, 1 if is_line else 3 if kernel.startswith("box") and kernel.count(",") == 2 else 2))
    if isinstance(kernel, str | os.PathLike):
        kernel = read_fits(kernel, dtype=np.float64)
    return view(filled(kernel))


def image_views(image: Any, mask: Any) -> tuple[NDArray[Any], tuple[object, ...] | None]:
    """The pixels, and the view of both masks together."""
    pixels, blank = on_host(image)
    if mask is not None:
        given = np.asarray(mask)
        if given.shape != pixels.shape[pixels.ndim - given.ndim :]:
            raise ArgumentError(f"the mask's shape is {given.shape}; give it the image's, {pixels.shape}, or a plane's")
        blank = np.broadcast_to(given != 0, pixels.shape) if blank is None else blank | (given != 0)
    return pixels, None if blank is None else view(blank.view(np.uint8))


def result_type(dtype: np.dtype[Any], options: Options) -> np.dtype[Any]:
    wanted = options.get("dtype")
    return np.promote_types(dtype, np.float32) if wanted is None else np.dtype(wanted)


def host_output(out: Any, pixels: NDArray[Any], dtype: np.dtype[Any]) -> NDArray[Any]:
    if out is None:
        return np.empty(pixels.shape, dtype)
    if not isinstance(out, np.ndarray) or not out.flags.writeable:
        raise ArgumentError("out must be a writeable NumPy array, or a trifid.Array if the image is one")
    return out


def with_unit(result: NDArray[Any], image: Any) -> Any:
    return result << image.unit if is_quantity(image) else result


def convolve(
    image: Any, kernel: Any, *, mask: Any = None, out: Any = None, device: DeviceLike = None, **options: Unpack[Options]
) -> Any:
    """Convolve an image or cube, to 1e-5 of each window's magnitudes in float32, or 1e-10 in float64.

    `kernel` is an array, an Astropy kernel, a FITS file, or a `profile` such as "gaussian:4". NaNs, masked pixels, and
    those where `mask` is not 0 are blank. The defaults are Gnuastro's; `like="astropy"` changes those in brackets.

    boundary: "ignore" ["fill"], "extend", "wrap", "reflect" or "mirror".
    blanks: what one does to its windows: "interpolate", "fill" or "propagate".
    fill_value: for either kind of fill; 0.
    keep_blanks: whether a blank pixel stays blank; True [False].
    infinity: "blank" ["data"].
    normalize, flip: divide the kernel by its sum, and convolve rather than correlate; both True.
    axis: the image's axis on which the kernel's last one lies. It makes a profile 1-D.
    channels: how many equal blocks along the last axes are convolved apart.
    method: "auto", "spatial", "direct", "separable" or "fft". The answer is the same.
    dtype: float32 or float64; by default what holds the image's values.
    """
    if is_resident(image):
        image = as_array(image)
        options["dtype"] = result_type(image.dtype, options)
        plan = ConvolvePlan(image.shape, kernel, device=device_among([image], device), **options)
        return plan.run(image, mask=mask, out=out)
    pixels, blank = image_views(image, mask)
    settings, taps = c_options(options, pixels.ndim), kernel_view(kernel, pixels.shape, options)
    result = host_output(out, pixels, result_type(pixels.dtype, options))
    _core.convolve(handle_of(device), view(pixels), taps, blank, settings, view(result), False)
    return with_unit(result, image)


class ConvolvePlan:
    """Keeps a kernel and its working memory on a device, for frames of one shape.

    It takes the options of `convolve`. Its `dtype` is float32 unless that is given.
    """

    def __init__(
        self, shape: Sequence[int], kernel: Any, *, device: DeviceLike = None, **options: Unpack[Options]
    ) -> None:
        self.device = Device() if device is None else opened(device)
        self.dtype = result_type(np.dtype(np.float32), options)
        self.report: Report | None = None  #: of the latest run
        frame = view(np.broadcast_to(np.zeros((), self.dtype), shape))
        settings = c_options(options, len(shape))
        self._handle = _core.convolve_plan_create(
            self.device._handle, frame, kernel_view(kernel, shape, options), settings
        )

    def run(self, image: Any, *, mask: Any = None, out: Any = None) -> Any:
        """Convolve one frame. Nothing is copied for Arrays of the plan's device and dtype."""
        if not is_resident(image):
            pixels, blank = image_views(image, mask)
            result = host_output(out, pixels, self.dtype)
            self.report = Report(**_core.convolve_plan_run_view(self._handle, view(pixels), blank, view(result), True))
            return with_unit(result, image)
        source = as_array(image)
        if out is None:
            out = empty(source.shape, self.dtype, self.device)
            out.name, out.unit = source.name, source.unit
        elif not isinstance(out, Array):
            raise ArgumentError("the image is a trifid.Array, so out must be one; share it with trifid.from_dlpack")
        if mask is not None:
            mask = as_array(mask if is_resident(mask) else np.broadcast_to(mask, source.shape), self.device)._handle
        self.report = Report(**_core.convolve_plan_run(self._handle, source._handle, mask, out._for_writing(), True))
        return out

    __call__ = run


def convolve_fits(
    image: Path,
    kernel: Any,
    output: Path,
    *,
    hdu: int | str | None = None,
    mask: Path | None = None,
    mask_hdu: int | str | None = None,
    plot: Path | None = None,
    history: str | None = None,
    memory_limit: int | None = None,
    device: DeviceLike = None,
    **options: Unpack[Options],
) -> Report:
    """Convolve from FITS file to FITS file, a piece at a time, and keep the header. `plot` names a PNG.

    It takes the options of `convolve`. A failure leaves an existing output as it was.
    """
    source, blank = open_fits(image, hdu), None if mask is None else open_fits(mask, mask_hdu)
    layout = _core.fits_view(source)
    taps = kernel_view(kernel, layout["shape"][: layout["rank"]], options)
    files = {"path": output, "plot_path": plot, "history": history, "memory_limit_bytes": memory_limit}
    settings = c_options(options, layout["rank"])
    return Report(**_core.convolve_fits(handle_of(device), source, taps, blank, settings, files, True))
