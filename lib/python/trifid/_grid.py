"""Opacity grids and k-tables."""

from typing import Unpack

from . import _core
from ._convert import Path, Value, check_names
from ._device import DeviceLike, Report, handle_of
from ._lines import LinesLike, Reading
from ._spectrum import request_for


def grid(
    lines: LinesLike,
    output: Path,
    range: Value = None,
    step: Value = None,
    *,
    temperature: Value,
    pressure: Value,
    mole_fraction: Value = None,
    resolving_power: float | None = None,
    bins: Value | Path = None,
    gauss_points: int | None = None,
    sampling: str | None = None,
    tolerance: float | None = None,
    wing_cut: Value = None,
    profile: str | None = None,
    mixing: bool = False,
    prepare: bool = True,
    resume: bool = False,
    device: DeviceLike = None,
    **reading: Unpack[Reading],
) -> Report:
    """Write cross-sections at every pair of temperatures and pressures to an HDF5 file, as `trifid grid` does.

    temperature, pressure: in K and atm, or quantities, or series such as "1e-6bar:100bar:17:log".
    mole_fraction: the absorber's, which is a trace by default, or those of the gases that broaden it, as {"He": 0.15}.
    bins: makes it a k-table. They are edges in cm-1, a file of them, or "R=1000" over the range.
    resume: go on from the parts that an interrupted call finished.
    """
    check_names(reading, Reading.__optional_keys__)
    request, _ = request_for(
        lines,
        {**reading, "mole_fraction": mole_fraction},
        output=output,
        range=range,
        step=step,
        temperature=temperature,
        pressure=pressure,
        resolving_power=resolving_power,
        bins=bins,
        gauss_points=gauss_points,
        sampling=sampling,
        tolerance=tolerance,
        wing_cut=wing_cut,
        profile=profile,
        mixing=bool(mixing),
        no_prepare=not prepare,
        resume=bool(resume),
    )
    return Report(**_core.request_grid(handle_of(device), request.handle, True))
