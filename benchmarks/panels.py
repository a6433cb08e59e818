"""Absorbed effects and robust errors, from Python, against pyfixest and R's fixest."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

import impreg
from benchmarks.data import MILLION, formula, numeric_table
from benchmarks.results import FASTEST, Result, quick_race

# Each work has the effects after its bar, its clusters, and the speed-up that is wanted.
WORKS = {
    "10⁶ × 5, 100,000 units and 10 years, clustered": (" | unit + year", "unit", 2),
    "10⁶ × 5, HC1": ("", None, 3),
    "10⁶ × 5, 100,000 units and 10,000 firms, clustered": (" | unit + firm", "unit", 1),
}


def panel_table() -> pd.DataFrame:
    table, rows = numeric_table(MILLION, 5), np.arange(MILLION)
    unit, year = rows // 10 + 1, rows % 10 + 2001
    firm = np.random.default_rng(2).integers(1, 10_001, MILLION)
    table = table.assign(unit=unit, year=year, firm=firm)
    return table.assign(x1=table.x1 + np.sin(unit), y=table.y + np.sin(unit) + np.cos(firm))


def results(times_in_r: Mapping[str, Mapping[str, float]]) -> Iterator[Result]:
    """Race from Python. Both that race and the one from R gain the other language's peer."""
    table = panel_table()
    for work, (effects, cluster, wanted) in WORKS.items():
        asked = formula(table) + effects, table, cluster
        ours = quick_race(work, partial(_impreg, *asked), {"pyfixest": partial(_pyfixest, *asked)})
        in_r = dict(times_in_r[f"panel, {work}"])
        from_r = in_r.pop("impreg")
        peers = {**ours.peers, **in_r}
        yield Result(f"Python, {work}", ours.ours, peers, {FASTEST: wanted})
        yield Result(f"R, {work}", from_r, peers, {FASTEST: wanted})


def _impreg(model: str, table: pd.DataFrame, cluster: str | None) -> Any:
    prior = impreg.Prior({"x1": (-2, -1), "x2": (-1, 0)}, (10, 100))
    fit = impreg.fit(model, table, prior, vcov=None if cluster else "HC1", cluster=cluster)
    return fit.summary().ls_se


def _pyfixest(model: str, table: pd.DataFrame, cluster: str | None) -> Any:
    import pyfixest

    vcov: Any = {"CRV1": cluster} if cluster else "HC1"
    fit: Any = pyfixest.feols(model, table, vcov=vcov, lean=True, copy_data=False, store_data=False)
    return fit.tidy()["Std. Error"]
