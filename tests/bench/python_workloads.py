"""What a call costs from Python, beyond the same call of the C API. They take turns in one process."""

import ctypes
import statistics
import sys
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from image_workloads import RANDOM, SIDE, check_convolution
from spectrum_workloads import workloads

ROUNDS = 101
FLOAT32 = 1
SIZES = {"view": 160, "spectrum_options": 64, "conditions": 32}  # in bytes, at the first release


class Library:
    """The package's own copy, with each call's arguments made once."""

    def __init__(self, build: Path) -> None:
        self.c = ctypes.CDLL(str(build / "python/trifid/libtrifid.so.0"))
        self.cpu = self.create("device_open", b"cpu")

    def call(self, name: str, *arguments: Any) -> None:
        if getattr(self.c, f"trifid_{name}")(*arguments, None) != 0:
            sys.exit(f"trifid_{name} failed")

    def create(self, name: str, *arguments: Any) -> ctypes.c_void_p:
        handle = ctypes.c_void_p()
        self.call(name, *arguments, ctypes.byref(handle))
        return handle

    def struct(self, name: str, *more: Any) -> Any:
        made = (ctypes.c_double * (SIZES[name] // 8))()
        getattr(self.c, f"trifid_{name}_init")(made, ctypes.c_size_t(SIZES[name]), *more)
        return made

    def numbers(self, name: str, *first_members: float) -> Any:
        made = self.struct(name)
        made[1 : 1 + len(first_members)] = first_members
        return made

    def view(self, array: Any) -> Any:
        return self.struct("view", ctypes.c_void_p(array.ctypes.data), FLOAT32, 2, array.ctypes.shape)

    def run_plan(self, plan: ctypes.c_void_p, gas: Any) -> None:
        self.c.trifid_spectrum_destroy(self.create("spectrum_plan_run", plan, gas, ctypes.c_size_t(1)))


def compare(label: str, from_c: Callable[[], object], from_python: Callable[[], object]) -> None:
    times: dict[object, list[float]] = {from_c: [], from_python: []}
    for turn in range(ROUNDS):
        for call in (from_c, from_python)[:: 1 - 2 * (turn % 2)]:
            start = time.perf_counter()
            call()
            times[call].append(time.perf_counter() - start)
    ratio = statistics.median(ours / theirs for ours, theirs in zip(times[from_python], times[from_c], strict=True))
    print(f"  {label:<22}{1e3 * statistics.median(times[from_c]):12.2f} ms from C, and {ratio - 1:+.1%} from Python")


def values_from(plan: Any, gas: list[Any]) -> object:
    return plan.run(*gas).values


def python(build: Path, data: Path) -> None:
    import trifid

    print("calls from Python")
    library = Library(build)
    for workload in workloads(data.resolve(), build / "bench")[:2]:
        low, high, step, *gas = (workload.settings[name] for name in ("low", "high", "step", "T", "p", "x"))
        paths = (ctypes.c_char_p * 1)(bytes(workload.file))
        lines = library.create("lines_load", paths, ctypes.c_size_t(1), None)
        theirs = library.create(
            "spectrum_plan_create", library.cpu, lines, library.numbers("spectrum_options", low, high, step)
        )
        ours = trifid.SpectrumPlan(workload.file, (low, high), step, device="cpu")
        compare(
            workload.name,
            partial(library.run_plan, theirs, library.numbers("conditions", *gas)),
            partial(values_from, ours, gas),
        )
    image = RANDOM.random((SIDE, SIDE), dtype="f4")
    out = image.copy()
    for taps in (3, 5, 11, 25, 101):
        kernel = RANDOM.random((taps, taps), dtype="f4")
        views = library.view(image), library.view(kernel), None, None, library.view(out)
        compare(
            f"image, {taps} x {taps}",
            partial(library.call, "convolve", library.cpu, *views, None),
            partial(trifid.convolve, image, kernel, out=out, device="cpu"),
        )
        check_convolution(image, kernel, out)
