"""Shapes, designs and files that are hard for impreg, each against its target."""

import subprocess
import tempfile
import timeit
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import rdata

import impreg
from benchmarks.data import MILLION, factor_table, numeric_table
from benchmarks.grid import race_at_shape
from benchmarks.in_python import ours
from benchmarks.results import FASTEST, Contender, Result, quick_time

# The lead over polars-ds that is wanted at some rows and regressors. Small tables have none.
SHAPES = {
    (1000, 5): None,
    (10_000, 10): None,
    (30_000, 12): None,
    (100_000, 5): 1.5,
    (100_000, 15): 1.5,
    (300_000, 5): 2,
    (300_000, 15): 2,
    (100_000, 60): 2,
    (50_000, 150): 2,
    (50_000, 400): 3,
}
_WRITE_RDS = """
    set.seed(1)
    rows <- data.frame(y = rnorm(2e5), x1 = rnorm(2e5), x2 = rnorm(2e5))
    for (name in letters[1:5]) rows[[name]] <- paste("note", sample(1e6, 2e5))
    saveRDS(rows, commandArgs(TRUE))
"""


def results() -> Iterator[Result]:
    for shape, wanted in SHAPES.items():
        yield race_at_shape(*shape, wanted)
    yield from _many_levels()
    yield from _second_groupings()
    with tempfile.TemporaryDirectory() as folder:
        yield _unused_text(Path(folder) / "rows.rds")
        yield _text_identifiers(Path(folder) / "rows.parquet")


def _many_levels() -> Iterator[Result]:
    """Each design is compared with impreg's own time for an easy one like it."""

    def seconds(terms: str, table: pd.DataFrame) -> float:
        return quick_time(ours(f"y ~ x1 + x2 + {terms}", table))[0]

    table = factor_table(300_000, 2, 999)
    last = table.g.cat.add_categories("rare").mask(table.index == 12_345, "rare")
    first = last.cat.reorder_categories(["rare", *table.g.cat.categories])
    yield Result(
        "Python, 300,000 rows and 1,000 levels, the first with one row",
        seconds("g", table.assign(g=first)),
        {"that level last": seconds("g", table.assign(g=last))},
        {FASTEST: 0.5},
    )
    table, rng = factor_table(300_000, 2, 500), np.random.default_rng(2)
    table = table.assign(yr=rng.integers(1990, 2021, len(table)), z=rng.normal(size=len(table)))
    easy = {"`g` alone": seconds("g", table)}
    for terms in ("yr + I(yr^2) + g", "z * g"):
        work = f"Python, 300,000 rows and 500 levels, `{terms}`"
        yield Result(work, seconds(terms, table), easy, {FASTEST: 0.1})


def _second_groupings() -> Iterator[Result]:
    """These have a large factor, and then a second one or robust errors."""

    def seconds(terms: str, **errors: Any) -> float:
        formula = f"y ~ x1 + x2 + g + {terms}"
        return quick_time(lambda: impreg.fit(formula, table, **errors))[0]

    table, rng = factor_table(300_000, 2, 500), np.random.default_rng(2)
    unit, period = np.divmod(np.arange(len(table)), 1000)
    table = table.assign(unit=unit, period=period, yr=rng.integers(1990, 2021, len(table)))
    work = "Python, 300,000 rows and 500 levels"
    yield Result(
        f"{work}, `yr + I(yr^2)` and 300 more levels",
        seconds("factor(unit) + yr + I(yr^2)"),
        {"without the square": seconds("factor(unit) + yr")},
    )
    plain = {"ordinary errors": seconds("yr")}
    yield Result(f"{work}, HC3", seconds("yr", vcov="HC3"), plain)
    yield Result(f"{work}, two-way clusters", seconds("yr", cluster=["unit", "period"]), plain)


def _unused_text(path: Path) -> Result:
    subprocess.run(["Rscript", "-e", _WRITE_RDS, path], check=True)
    return Result(
        "Python, an RDS of 200,000 rows with 5 unused text columns",
        quick_time(ours("y ~ x1 + x2", path))[0],
        {"rdata's parser alone": _one_call(partial(rdata.parser.parse_file, path))},
        {FASTEST: 5},
    )


def _text_identifiers(path: Path) -> Result:
    units = pd.Series(np.random.default_rng(2).permutation(2 * MILLION) // 2)
    numeric_table(2 * MILLION, 2).assign(unit=units, name="u" + units.astype(str)).to_parquet(path)
    return Result(
        "Python, a Parquet file of 2 × 10⁶ rows in no order, absorbing 10⁶ names",
        _one_call(ours("y ~ x1 + x2 | name", path)),
        {"numbers for names": _one_call(ours("y ~ x1 + x2 | unit", path))},
    )


def _one_call(work: Contender) -> float:
    """Time work that takes seconds, and gains nothing from being warm."""
    return timeit.timeit(work, number=1)
