"""What the workloads share: running a benchmark program, and printing a ratio."""

import json
import subprocess
import sys
from typing import Any

Result = dict[str, Any]


def run_all(command: list[str], settings: dict[str, object]) -> list[Result]:
    words = command + [f"{key}={value}" for key, value in settings.items()]
    done = subprocess.run(words, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        sys.exit(f"{' '.join(words)} failed:\n{done.stdout}{done.stderr}")
    return [json.loads(line) for line in done.stdout.splitlines() if line.startswith("{")]


def run(command: list[str], settings: dict[str, object]) -> Result:
    return run_all(command, settings)[-1]


def row(label: str, seconds: float, peer_seconds: float, note: str) -> None:
    print(f"  {label:<22}{1e3 * seconds:12.1f} ms{peer_seconds / seconds:9.3g}x   {note}", flush=True)
