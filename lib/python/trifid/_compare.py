"""The same work on several devices."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Unpack

from . import _core
from ._convert import Value, choose, each, listed, view
from ._convolve import Options, image_views, posed
from ._device import DeviceLike, Report
from ._lines import LinesLike
from ._reduction import POSITIONAL, compare_reductions
from ._spectrum import request_for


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
    names: list[str],
    lines: LinesLike,
    range: Value = None,
    step: Value = None,
    *,
    gradient: Any = None,
    **settings: Any,
) -> Any:
    request, _ = request_for(lines, settings, range=range, step=step, gradient=gradient)
    return _core.request_compare(names, len(names), request.handle)[0]


def _convolutions(names: list[str], image: Any, kernel: Any, *, mask: Any = None, **options: Unpack[Options]) -> Any:
    pixels, blank = image_views(image, mask)
    taps, settings = posed(kernel, pixels, options)
    return _core.convolve_compare(names, len(names), view(pixels), view(taps), blank, settings)


def compare(
    work: Callable[..., Any] | str, /, *arguments: Any, devices: Sequence[DeviceLike] = (), **settings: Any
) -> list[Comparison]:
    """Run `trifid.spectrum`, `convolve`, `stack` or the like with these arguments on each device: all but "check"."""
    names = [str(getattr(device, "id", device)) for device in listed(devices)]
    works = "spectrum", "convolve", *POSITIONAL
    name = works[choose("the work", getattr(work, "__name__", str(work)), works)]
    if name in POSITIONAL:
        found = compare_reductions(names, name, *arguments, **settings)
    else:
        found = (_convolutions if name == "convolve" else _spectra)(names, *arguments, **settings)
    return [
        Comparison(row["report"]["device"], **row | {"agrees": bool(row["agrees"]), "report": Report(**row["report"])})
        for row in each(_core.comparison_device, found)
    ]
