"""Convolution of images and cubes."""

import functools
import os
from collections.abc import Callable, Sequence
from typing import Any, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import DTypeLike, NDArray

from . import _core
from ._array import Array, adopt, as_array, device_among, empty, is_resident, open_fits
from ._convert import Hdu, Path, Value, check_names, filled, hdu_words, is_quantity, listed, on_host, view
from ._device import Device, DeviceLike, Report, handle_of, opened
from ._errors import ArgumentError
from ._header import is_observation
from ._match import Match
from ._observation import convolve_observation
from ._request import Request, angle_words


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
    kernel_hdu: Hdu
    kernel_axes: int | None
    kernel_scale: Value
    beam: Value
    bad_bits: int | str | Sequence[int] | None


def _request(kernel: Any, given: Options, ndim: Callable[[], int], **more: Any) -> Request:
    """Python counts axes from the slowest, and has truth values where the program has flags."""
    check_names(given, Options.__optional_keys__)
    settings: dict[str, Any] = {**given, **more}
    if (axis := settings.get("axis")) is not None:
        if not -(rank := ndim()) <= axis < rank:
            raise ArgumentError(f"axis is {axis}, and the image has {rank} axes; count them from 0")
        settings["axis"] = rank - axis % rank
    if settings.get("channels") is not None:
        settings["channels"] = list(settings["channels"])[::-1]
    if settings.get("dtype") is not None:
        settings["dtype"] = np.dtype(settings["dtype"]).name
    if (keeps := settings.pop("keep_blanks", None)) is not None:
        settings["keep-blanks" if keeps else "conv-on-blank"] = True
    settings |= {"nokernelnorm": not settings.pop("normalize", True), "nokernelflip": not settings.pop("flip", True)}
    if isinstance(kernel, Match) and kernel.pixel_arcsec and settings.get("kernel_scale") is None:
        settings["kernel_scale"] = f"{kernel.pixel_arcsec!r}arcsec"
    settings |= {name: angle_words(settings.get(name)) for name in ("beam", "kernel_scale")}
    settings |= {name: hdu_words(settings.get(name)) for name in ("hdu", "kernel_hdu", "mask_hdu")}
    if settings.get("bad_bits") is not None:
        settings["bad_bits"] = ",".join(map(str, listed(settings["bad_bits"])))
    request = Request(settings)
    request.set_image("kernel", kernel)
    return request


def posed(kernel: Any, frame: NDArray[Any], options: Options) -> tuple[NDArray[Any], dict[str, Any]]:
    """The taps and the C API's options, for an image like `frame`."""
    is_named = isinstance(kernel, str | os.PathLike)
    if kernel is None and options.get("beam") is None:
        raise ArgumentError('a kernel is required; give an array, a FITS file, or a profile such as "gaussian:4"')
    request = _request(kernel if is_named else None, options, lambda: frame.ndim)
    settings, _, taps, _ = _core.request_convolution(request.handle, view(frame))
    return adopt(taps, opened(None)).numpy() if is_named else filled(kernel), settings


def profile(description: str, ndim: int = 2) -> NDArray[np.float64]:
    """A kernel of unit sum, with sizes in pixels.

    "gaussian:FWHM", "gaussian:MAJOR,MINOR,PA", "moffat:FWHM[,BETA]", "airy:FWHM", "tophat:RADIUS" or "box:W[,H[,D]]".
    """
    return adopt(_core.profile_create(description, ndim), opened(None)).numpy()


def example_field(width: int = 1024, height: int = 1024, seed: int = 1) -> NDArray[np.float32]:
    """A modelled star field with noise and a few blanks, for trying Trifid out."""
    return adopt(_core.example_field(width, height, seed), opened(None)).numpy()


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
    if out is None and pixels.size >= 1 << 20:  # the library reuses large blocks, whose new pages would be slow to get
        return empty(pixels.shape, dtype, "cpu").numpy()
    if out is None:
        return np.empty(pixels.shape, dtype)
    if not isinstance(out, np.ndarray) or not out.flags.writeable:
        raise ArgumentError("out must be a writeable NumPy array, or a trifid.Array if the image is one")
    return out


def with_unit(result: NDArray[Any], image: Any) -> Any:
    return result << image.unit if is_quantity(image) else result


def _observed(image: Any, kernel: Any, mask: Any, out: Any, device: DeviceLike, options: Options) -> tuple[Any, Report]:
    if out is not None:
        raise ArgumentError("an observation comes back as a new one; leave out `out`, or pass its .data")
    pixels, blank = image_views(image, mask)
    dtype = None if options.get("dtype") is None else np.dtype(options["dtype"])
    return convolve_observation(image, blank, _request(kernel, options, lambda: pixels.ndim), dtype, device)


def convolve(
    image: Any,
    kernel: Any = None,
    *,
    mask: Any = None,
    out: Any = None,
    device: DeviceLike = None,
    **options: Unpack[Options],
) -> Any:
    """Convolve an image or cube, to 1e-5 of each window's magnitudes in float32, or 1e-10 in float64.

    `kernel` is an array, an Astropy kernel, a FITS file, or a `profile` such as "gaussian:4". NaNs, masked pixels, and
    those where `mask` is not 0 are blank. The defaults are Gnuastro's; `like="astropy"` changes those in brackets.

    A CCDData, NDData or image HDU comes back as one, with its uncertainty, flags and beam. Its WCS lets a profile have
    units, as in "gaussian:2arcsec" or "box:5km/s".

    beam: in place of a kernel, the beam to smooth to: "10arcsec", a quantity, three of them, or a radio-beam Beam.
    bad_bits: the flags that make a pixel blank; none.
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
    kernel_hdu, kernel_axes: a kernel file's HDU, and how many axes a profile has.
    kernel_scale: the size of a kernel's pixels, which are resampled to the image's, or "none"; what its file says.
    """
    if is_observation(image):
        return _observed(image, kernel, mask, out, device, options)[0]
    if is_resident(image):
        image = as_array(image)
        options["dtype"] = result_type(image.dtype, options)
        plan = ConvolvePlan(image.shape, kernel, device=device_among([image], device), **options)
        return plan.run(image, mask=mask, out=out)
    pixels, blank = image_views(image, mask)
    taps, settings = posed(kernel, pixels, options)
    result = host_output(out, pixels, result_type(pixels.dtype, options))
    _core.convolve(handle_of(device), view(pixels), view(taps), blank, settings, view(result), False)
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
        frame = np.broadcast_to(np.zeros((), self.dtype), shape)
        taps, settings = posed(kernel, frame, options)
        self._handle = _core.convolve_plan_create(self.device._handle, view(frame), view(taps), settings)
        has_scale = isinstance(kernel, str | os.PathLike | Match) or is_observation(kernel)
        self._kernel, self._options = kernel if has_scale else taps.copy(), options
        kept: dict[str, Any] = {
            **options,
            "kernel_hdu": None,
            "kernel_axes": None,
            "kernel_scale": None,
            "device": self.device,
        }
        self._recipe = functools.partial(ConvolvePlan, frame.shape, taps.copy(), **kept)

    def __reduce__(self) -> tuple[object, ...]:
        return self._recipe, ()

    def run(self, image: Any, *, mask: Any = None, out: Any = None) -> Any:
        """Convolve one frame. Nothing is copied for Arrays of the plan's device and dtype."""
        if is_observation(image):
            observed, self.report = _observed(image, self._kernel, mask, out, self.device, self._options)
            return observed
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


def _rank(image: Path, hdu: Hdu) -> int:
    return int(_core.fits_view(open_fits(image, hdu))["rank"])


def convolve_fits(
    image: Path | Sequence[Path],
    kernel: Any = None,
    output: Path | Sequence[Path] | None = None,
    *,
    hdu: Hdu = None,
    mask: Path | None = None,
    mask_hdu: Hdu = None,
    plot: Path | None = None,
    history: str | None = None,
    memory_limit: int | str | None = None,
    device: DeviceLike = None,
    **options: Unpack[Options],
) -> Report:
    """Convolve from FITS file to FITS file, a piece at a time: every science image, with its errors, flags and beam.

    It takes the options of `convolve`, and `beam="common"`. Several images need as many outputs, or one folder. `hdu`
    keeps to one science image, and `plot` names an SVG or a PNG. A failure keeps an existing output.
    """
    files = {"image": image, "hdu": hdu, "mask": mask, "mask_hdu": mask_hdu, "output": output, "plot": plot}
    more = {"history": history, "memory_limit": memory_limit, **files}
    request = _request(kernel, options, lambda: _rank(listed(image)[0], hdu), **more)
    return Report(**_core.request_convolve(handle_of(device), request.handle, True))
