"""The same work on several devices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from . import _core
from ._convert import Value, choose, each, listed, view
from ._convolve import Options, c_options, image_views, kernel_view
from ._device import DeviceLike, Report
from ._spectrum import LinesLike, plan_and_scene


@dataclass(frozen=True)
class Comparison:
    """One device against the first.

    `difference` is the worst, by the measure that the tolerance bounds, at `index` in the flattened result. `report`
    and `speedup` are of a second run.
    """

    device: str
    agrees: bool
    difference: float
    speedup: float
    index: int
    value: float
    reference: float
    setup_seconds: float
    report: Report


def _spectra(
    names: list[str], lines: LinesLike, range: Value = None, step: Value = None, *, gradient: Any = (), **settings: Any
) -> Any:
    plan, scene = plan_and_scene(lines, range, step, None, settings)
    if plan._is_plain(scene, gradient):
        conditions, handle = scene.c_conditions(), plan._lists(scene)[0]._handle
        return _core.spectrum_compare(names, len(names), handle, plan._plain, conditions, len(conditions))[0]
    run = plan._run_arguments(scene, plan._variables(scene, gradient))
    return _core.model_compare(names, len(names), *plan._model_arguments(scene), *run)[0]


def _convolutions(names: list[str], image: Any, kernel: Any, *, mask: Any = None, **options: Unpack[Options]) -> Any:
    pixels, blank = image_views(image, mask)
    taps = kernel_view(kernel, pixels.shape, options)
    return _core.convolve_compare(names, len(names), view(pixels), taps, blank, c_options(options, pixels.ndim))


def compare(
    work: Callable[..., Any] | str, /, *arguments: Any, devices: Sequence[DeviceLike] = (), **settings: Any
) -> list[Comparison]:
    """Run `trifid.spectrum` or `trifid.convolve` with these arguments on each device, by default all but "check"."""
    names = [str(getattr(device, "id", device)) for device in listed(devices)]
    is_convolution = choose("the work", getattr(work, "__name__", str(work)), ("spectrum", "convolve"))
    found = _convolutions(names, *arguments, **settings) if is_convolution else _spectra(names, *arguments, **settings)
    return [
        Comparison(row["report"]["device"], **row | {"agrees": bool(row["agrees"]), "report": Report(**row["report"])})
        for row in each(_core.comparison_device, found)
    ]
