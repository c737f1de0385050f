"""Draws the library's layout of a plot with Matplotlib."""

import io
import json
from collections.abc import Callable
from typing import Any

import numpy as np

from ._convert import Floats

MARKS: dict[str, dict[str, Any]] = {
    "line": {"linewidth": 0.8},
    "dashes": {"linewidth": 1.2, "linestyle": "--"},
    "dots": {"linestyle": "none", "marker": ".", "markersize": 4},
    "estimates": {"linestyle": "none", "marker": "."},
}
CAPTION_LETTERS = 75  # in a row
MOST_DECADES = 15  # below its peak, a spectrum is only accurate that far


def draw(to_bytes: Callable[[str], bytes], ax: Any, log: bool, style: dict[str, Any]) -> Any:
    """Returns the first panel's axes. Given axes get only that panel."""
    try:
        from matplotlib import pyplot
    except ImportError as error:
        raise ImportError("this plot needs Matplotlib; install it, or give a path that ends in .svg") from error
    layout, columns = json.loads(to_bytes("layout")), np.load(io.BytesIO(to_bytes("npy"))).T
    panels = layout["panels"][: None if ax is None else 1]
    if len(panels) == 1:
        axes = [pyplot.gca() if ax is None else ax]
    else:
        heights = [1.2 if panel["is_minor"] else 2.4 for panel in panels]
        size = (7.5, 1.4 + sum(heights))
        axes = pyplot.subplots(len(panels), sharex=True, height_ratios=heights, figsize=size, layout="constrained")[1]
    for own, panel in zip(axes, panels, strict=True):
        _draw_panel(own, panel, columns, style)
    axes[0].set_title("\n".join([layout["title"], *_rows(layout["captions"])]), loc="left", size=10, parse_math=False)
    axes[-1].set_xlabel(layout["axis_label"], parse_math=False)
    if log:
        axes[0].set_yscale("log")
        low, high = axes[0].get_ylim()
        axes[0].set_ylim(max(low, high / 10**MOST_DECADES), high)
    return axes[0]


def _draw_panel(ax: Any, panel: dict[str, Any], columns: Floats, style: dict[str, Any]) -> None:
    from matplotlib import cbook, lines

    curves, given = panel["curves"], cbook.normalize_kwargs(style, lines.Line2D)
    for number, curve in enumerate(curves):
        rows, breaks = (
            slice(curve["edges"][0], curve["edges"][-1]),
            np.subtract(curve["edges"][1:-1], curve["edges"][0]),
        )
        x, y = (np.insert(columns[k, rows], breaks.astype(int), np.nan) for k in (0, curve["column"]))
        look = MARKS[curve["mark"]] | {"label": curve["label"], "alpha": 0.4 if curve["is_pale"] else None}
        look["zorder"] = 2 + panel["order"].index(number) / (2 * len(curves))
        if len(curves) > 1:  # a lone curve takes Matplotlib's next colour, so that plots can share their axes
            look["color"] = curve["colour"]
        (line,) = ax.plot(x, y, **look | given)
        if curve["mark"] == "estimates":
            errors = columns[curve["column"] + 1, rows]
            ax.errorbar(x, y, np.where(np.isfinite(errors), errors, np.nan), fmt="none", color=line.get_color())
            ax.locator_params(axis="x", integer=True)
    ax.set_ylabel(
        panel["label"] if len(panel["label"]) < 30 else panel["label"].replace(" (", "\n(", 1), parse_math=False
    )
    if any(curve["label"] for curve in curves):
        for words in ax.legend(loc="upper left", bbox_to_anchor=(1, 1), frameon=False, fontsize=9).get_texts():
            words.set_parse_math(False)


def _rows(captions: list[str]) -> list[str]:
    rows: list[str] = []
    for caption in captions:
        if rows and len(rows[-1]) + len(caption) < CAPTION_LETTERS:
            rows[-1] += f",  {caption}"
        else:
            rows.append(caption)
    return rows
