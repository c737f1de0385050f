"""What the workloads share: running a benchmark program, and printing and plotting ratios."""

import json
import subprocess
import sys
from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

Result = dict[str, Any]
HEADLINES: dict[str, float] = {}


def run_all(command: list[str], settings: dict[str, object]) -> list[Result]:
    words = command + [f"{key}={value}" for key, value in settings.items()]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def run(command: list[str], settings: dict[str, object]) -> Result:
    return run_all(command, settings)[-1]


def row(label: str, seconds: float, peer_seconds: float, note: str, headline: str = "") -> None:
    """With a `headline`, the ratio goes into the plot too."""
    if headline:
        HEADLINES[headline] = peer_seconds / seconds
    print(f"  {label:<22}{1e3 * seconds:12.1f} ms{peer_seconds / seconds:9.3g}x   {note}", flush=True)


def plot_headlines(path: Path) -> None:
    figure = Figure((7.5, 0.9 + 0.27 * len(HEADLINES)), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(list(HEADLINES), [ratio - 1 for ratio in HEADLINES.values()], left=1, color="#3a6ea5")
    axes.bar_label(
        bars, [f"{ratio:.{1 if ratio < 10 else 0}f}\N{MULTIPLICATION SIGN}" for ratio in HEADLINES.values()], padding=3
    )
    axes.set(xscale="log", xlabel="The peer's time over Trifid's", xlim=(1, 2.5 * max(HEADLINES.values())))
    axes.invert_yaxis()
    axes.margins(y=0.01)
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(path, dpi=110)
