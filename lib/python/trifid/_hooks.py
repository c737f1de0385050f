"""What the extension calls back: errors, warnings and progress."""

import atexit
import contextlib
import os
import sys
import threading
import warnings
from collections.abc import Callable, Iterator
from contextvars import ContextVar

from . import _core
from ._errors import BY_STATUS, Error, TrifidWarning

Callback = Callable[[str, float], object]
QUIET_REPORTS = 4  # before a bar is drawn; they come ten times a second
BAR_WIDTH = 30


class Bar(threading.local):
    reports = 0
    width = 0


_chosen: ContextVar[Callback | bool | None] = ContextVar("progress", default=None)
_bar = Bar()


@contextlib.contextmanager
def progress(show: Callback | bool) -> Iterator[None]:
    """Choose how long work shows its progress, within a `with` block.

    By default there is a bar on stderr, in a terminal or a notebook. True or False forces that on or off. A function
    is called with the task and a fraction, up to ten times a second, and cancels the work by raising.
    """
    token = _chosen.set(show)
    try:
        yield
    finally:
        _chosen.reset(token)


def report(task: str, fraction: float) -> None:
    chosen = _chosen.get()
    if callable(chosen):
        chosen(task, fraction)
        return
    _bar.reports += 1
    if chosen is False or _bar.reports <= QUIET_REPORTS or sys.stderr is None:
        return
    if chosen or sys.stderr.isatty() or "ipykernel" in sys.modules:
        line = f"{task} [{'#' * round(BAR_WIDTH * fraction):<{BAR_WIDTH}}] {fraction:4.0%}".ljust(_bar.width)
        _bar.width = len(line)
        print("\r" + line, end="", file=sys.stderr, flush=True)


def finish() -> None:
    if _bar.width:
        print("\r" + " " * _bar.width + "\r", end="", file=sys.stderr, flush=True)
    _bar.reports = _bar.width = 0


def make_error(status: int, message: str, causes: list[str]) -> Error:
    error = BY_STATUS.get(status, Error)(message)
    for cause in causes:
        error.add_note(f"because {cause}")
    return error


def warn(message: str, category: type[Warning] = TrifidWarning) -> None:
    """Blames the first caller outside the package."""
    frame, level = sys._getframe(), 1
    while frame.f_back and frame.f_code.co_filename.startswith(os.path.dirname(__file__) + os.sep):
        frame, level = frame.f_back, level + 1
    warnings.warn(message, category, stacklevel=level)


def install() -> None:
    _core.set_hooks(sys.modules[__name__])
    atexit.register(_core.shut_down)
    os.register_at_fork(after_in_child=_core.forget_other_threads)
