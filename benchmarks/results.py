"""Timing, and the table that a run prints."""

import statistics
import time
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import numpy as np

# Does the work from the user's table to the finished result, and returns values to compare.
Contender = Callable[[], Any]
Timer = Callable[[Contender], tuple[float, Any]]


@dataclass(frozen=True)
class Result:
    """Median seconds. `targets` gives the speed-up wanted over the fastest of some peers."""

    work: str
    ours: float
    peers: Mapping[str, float]
    targets: Mapping[tuple[str, ...], float] = field(default_factory=dict)

    def row(self) -> str:
        peers = sorted(self.peers.items(), key=lambda peer: peer[1])
        times = "; ".join(
            f"{name} {_time(each)} ({each / self.ours:,.2f}×)" for name, each in peers
        )
        verdicts = []
        for group, wanted in self.targets.items():
            name = min(group or self.peers, key=self.peers.__getitem__)
            met = self.peers[name] / self.ours >= wanted
            verdicts.append(f"{wanted:,g}× {name}: {'met' if met else '**missed**'}")
        return f"| {self.work} | {_time(self.ours)} | {times} | {'; '.join(verdicts)} |"


HEADER = "| work | impreg | peers (their time over impreg's) | target |\n|---|---|---|---|"
FASTEST: tuple[str, ...] = ()


def median_time(contender: Contender, calls: int = 3, seconds: float = 1) -> tuple[float, Any]:
    """The better of two rounds after a first call, each of at least these calls and seconds."""
    value, medians = contender(), []
    for _ in range(2):
        times: list[float] = []
        while len(times) < calls or sum(times) < seconds:
            start = time.perf_counter()
            contender()
            times.append(time.perf_counter() - start)
        medians.append(statistics.median(times))
    return min(medians), value


def race(
    work: str,
    ours: Contender,
    peers: Mapping[str, Contender],
    targets: Mapping[tuple[str, ...], float] | None = None,
    timer: Timer = median_time,
) -> Result:
    """A peer returns the last of our values (all, unless it absorbs some), or else None."""
    seconds, expected = timer(ours)
    timed = {}
    for name, peer in peers.items():
        timed[name], found = timer(peer)
        if found is not None:
            found = np.asarray(found, dtype=float)
            wanted = np.asarray(expected, dtype=float)[-len(found) :]
            np.testing.assert_allclose(np.sort(found), np.sort(wanted), 1e-6, 1e-8, err_msg=name)
    return Result(work, seconds, timed, targets or {})


def rerun(result: Result, variant: str, ours: Contender, timer: Timer = median_time) -> Result:
    """Time a variant of our work, against the peers' times and the targets of an earlier race."""
    seconds, _ = timer(ours)
    return Result(f"{result.work}, {variant}", seconds, result.peers, result.targets)


# Warm calls of least squares vary little, and there are many of them to time.
quick_time = partial(median_time, calls=1, seconds=0.2)
quick_race = partial(race, timer=quick_time)
quick_rerun = partial(rerun, timer=quick_time)


def _time(seconds: float) -> str:
    return f"{seconds:.2f} s" if seconds >= 0.9995 else f"{seconds * 1000:.3g} ms"
