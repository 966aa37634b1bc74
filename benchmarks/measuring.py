"""Timing, and the table that the benchmarks print."""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import TypeVar

import psutil

T = TypeVar("T")
MEDCAP = (sys.executable, "-m", "medcap_core")


def row(what: str, measured: str, baseline: str = "", target: str = "") -> None:
    print(f"| {what} | {measured} | {baseline} | {target} |", flush=True)


def span(seconds: float) -> str:
    return f"{seconds * 1000:.0f} ms" if seconds < 1 else f"{seconds:.1f} s"


def timed(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def median_time(action: Callable[[T], object], inputs: Iterable[T]) -> float:
    return statistics.median(timed(partial(action, given)) for given in inputs)


def run_medcap(*arguments: object) -> tuple[float, float]:
    """Seconds, and the peak of resident memory in megabytes. A refusal counts as a result."""
    start, peak = time.perf_counter(), 0
    process = psutil.Popen([*MEDCAP, *map(str, arguments)], stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    while True:
        with suppress(psutil.NoSuchProcess):
            peak = max(peak, process.memory_info().rss)
        with suppress(subprocess.TimeoutExpired):
            errors = process.communicate(timeout=0.1)[1]
            break
    if process.returncode and b"limit" not in errors:
        raise RuntimeError(errors.decode())
    return time.perf_counter() - start, peak / 1e6
