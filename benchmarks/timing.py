"""Timing, and rows of the table: (what, ours, the peer's, ratio, target)."""

import time
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from statistics import median


def seconds(work):
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def typical(work, budget=1.0):
    """The median time of as many runs as fit the budget, and at least three, after a warm-up."""
    time.sleep(0.2)  # let the other library's worker threads stop spinning
    first = seconds(work)
    if first > 5 * budget:
        return first
    return median(seconds(work) for _ in range(min(max(3, int(budget / first)), 300)))


def in_new_process(work, *arguments):
    # A fork server's children start small. On Linux, a spawned child inherits its parent's peak.
    with ProcessPoolExecutor(1, get_context("forkserver")) as pool:
        return pool.submit(work, *arguments).result()


def duration(time):
    return f"{time:.3g} s" if time >= 1 else f"{1000 * time:.3g} ms"


def beside(what, ours, theirs, target=None):
    verdict = f"{target:g}×{'' if theirs / ours >= target else ', missed'}" if target else ""
    return what, duration(ours), duration(theirs), f"{theirs / ours:.2f}×", verdict
