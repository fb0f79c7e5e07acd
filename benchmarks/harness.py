"""Timing one case against its baseline."""

import statistics
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass

import psutil
from torch.utils.flop_counter import FlopCounterMode

LONG_SECONDS = 6


@dataclass(frozen=True)
class Case:
    """Something to time. Build its inputs before yielding it, so that they are not timed.

    Attributes:
        baseline: Another way to the same result, named by ``baseline_name`` and timed in the same run.
        flops: Arithmetic operations of one run, to give its share of the machine's peak.
        large: Whether ``--quick`` leaves it out.
    """

    name: str
    run: Callable[[], object]
    baseline: Callable[[], object] | None = None
    baseline_name: str = ""
    flops: float | None = None
    large: bool = False


@dataclass(frozen=True)
class Timing:
    """Median and range of seconds, and the most memory that a run added, child processes included."""

    median: float
    spread: float
    megabytes: float


def measure(run: Callable[[], object], budget: float = 1.0) -> Timing:
    """Warm up while watching memory, then repeat thrice and for ``budget`` seconds, unless a run is long."""
    first, megabytes = _watched(run)
    times: list[float] = []
    if first > LONG_SECONDS:
        return Timing(first, 0, megabytes)
    while len(times) < 3 or (sum(times) < budget and len(times) < 25):
        start = time.perf_counter()
        run()
        times.append(time.perf_counter() - start)
    return Timing(statistics.median(times), max(times) - min(times), megabytes)


def count_flops(run: Callable[[], object]) -> int:
    """Arithmetic in one run's matrix products and convolutions."""
    with FlopCounterMode(display=False) as counter:
        run()
    return counter.get_total_flops()


def _watched(run: Callable[[], object]) -> tuple[float, float]:
    process, done = psutil.Process(), threading.Event()
    peak = before = process.memory_info().rss

    def watch() -> None:
        nonlocal peak
        while not done.wait(0.02):
            try:
                peak = max(
                    peak, sum(p.memory_info().rss for p in [process, *process.children(recursive=True)])
                )
            except psutil.NoSuchProcess:
                continue

    watcher = threading.Thread(target=watch)
    watcher.start()
    start = time.perf_counter()
    try:
        run()
        seconds = time.perf_counter() - start
    finally:
        done.set()
        watcher.join()
    return seconds, (peak - before) / 1e6
