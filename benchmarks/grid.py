"""Rows against regressors: one shape from each cell of a grid, drawn from a seed."""

import itertools
import os
from collections.abc import Iterator

import numpy as np

from benchmarks.data import formula, numeric_table
from benchmarks.in_python import numeric_peers, ours
from benchmarks.results import FASTEST, HEADER, Result, quick_race

ROW_EDGES = (1000, 10_000, 100_000, 300_000, 2_000_000)
COLUMN_EDGES = (3, 15, 60, 400)
MOST_CELLS = 25_000_000


def draw_shapes(seed: int) -> Iterator[tuple[int, int]]:
    """Draw evenly on the scale of logarithms, and again if the table would be too large."""
    rng = np.random.default_rng(seed)
    for cell in itertools.product(itertools.pairwise(ROW_EDGES), itertools.pairwise(COLUMN_EDGES)):
        least, most = np.log(cell).T
        while (shape := np.exp(rng.uniform(least, most))).prod() > MOST_CELLS:
            continue
        yield round(shape[0]), round(shape[1])


def race_at_shape(rows: int, columns: int, wanted: float | None = None) -> Result:
    """Race polars-ds, the fastest of the peers, for a lead that may be `wanted`."""
    table = numeric_table(rows, columns)
    peer = {"polars-ds": numeric_peers(table)["polars-ds"]}
    work, targets = f"Python, {rows:,} × {columns}", {FASTEST: wanted} if wanted else None
    return quick_race(work, ours(formula(table), table), peer, targets)


def report() -> Iterator[str]:
    """Yield a table of the races, and then the worst and the best of them."""
    seed = int(os.environ.get("IMPREG_GRID_SEED", "0"))
    yield HEADER
    results = []
    for rows, columns in draw_shapes(seed):
        results.append(race_at_shape(rows, columns))
        yield results[-1].row()
    worst, *_, best = sorted(results, key=_lead)
    yield (
        f"\npolars-ds's time over impreg's, with seed {seed}: at worst {_lead(worst):.2f}× "
        f"({worst.work}), and at best {_lead(best):.2f}× ({best.work})."
    )


def _lead(result: Result) -> float:
    return result.peers["polars-ds"] / result.ours
