"""Warm calls from Python."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import polars as pl
import polars_ds
import pyfixest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from sklearn.linear_model import LinearRegression

import impreg
from benchmarks.data import MILLION, factor_table, formula, numeric_table, regressors
from benchmarks.results import FASTEST, Contender, Result, quick_race, quick_rerun

PRIOR = impreg.Prior({"x1": (-2, -1), "x2": (-1, 0)}, n0=(10, 100))
BY_SD = impreg.Prior(PRIOR.mean, sd={"x1": (0.1, 0.3), "x2": (0.2, 0.6)})


def ours(model: str, table: Any, prior: impreg.Prior = PRIOR, **options: Any) -> Contender:
    return lambda: impreg.fit(model, table, prior, **options).summary().ls


def fixest(model: str, table: pd.DataFrame, **options: Any) -> Contender:
    quickest = {"vcov": "iid", "copy_data": False, "store_data": False, "lean": True}
    return lambda: pyfixest.feols(model, table, **quickest, **options).coef()


def numeric_peers(table: pd.DataFrame, **options: Any) -> dict[str, Contender]:
    names, frame = regressors(table), pl.from_pandas(table)
    report = polars_ds.lin_reg_report(*names, target="y", add_bias=True, **options)
    return {
        "polars-ds": lambda: frame.select(report.alias("fit")).unnest("fit")["beta"],
        "pyfixest": fixest(formula(table), table),
    }


def slower_peers(table: pd.DataFrame) -> dict[str, Contender]:
    names = regressors(table)

    def statsmodels() -> Any:
        result = sm.OLS(table.y, sm.add_constant(table[names])).fit()
        return result.conf_int().mean(axis=1)

    return {
        "statsmodels": statsmodels,
        "scikit-learn": lambda: LinearRegression().fit(table[names], table.y).coef_,
    }


def results() -> Iterator[Result]:
    yield from _targets()
    yield from _other_data()
    yield from _other_priors()


def _targets() -> Iterator[Result]:
    table = numeric_table(MILLION, 20)
    peers, x = numeric_peers(table) | slower_peers(table), table[regressors(table)].to_numpy()

    def bare() -> None:
        x.T @ x

    targets = {tuple(peers): 2, ("X.T @ X",): 0.4}
    model = formula(table)
    result = quick_race("Python, 10⁶ × 20", ours(model, table), peers | {"X.T @ X": bare}, targets)
    yield result
    yield quick_rerun(result, "sd on 2", ours(model, table, BY_SD))
    on_all = impreg.Prior({".": (-1, 1)}, sd={".": (0.01, 0.1)})
    yield quick_rerun(result, "sd on all 20", ours(model, table, on_all))

    table = factor_table(MILLION, 10, 50)
    peers = {
        "pyfixest": fixest(formula(table, "g"), table),
        "pyfixest absorbing": fixest(formula(table) + " | g", table),
    }
    targets = {("pyfixest",): 5, ("pyfixest absorbing",): 2}
    model = formula(table, "g")
    result = quick_race("Python, 10⁶ × (10 + 50 levels)", ours(model, table), peers, targets)
    yield result
    yield quick_rerun(result, "sd on 2", ours(model, table, BY_SD))

    small = numeric_table(32, 3)
    peers = {"statsmodels": lambda: smf.ols(formula(small), small).fit().conf_int().mean(axis=1)}
    yield quick_race("Python, 32 × 3", ours(formula(small), small), peers, {FASTEST: 2})


def _other_data() -> Iterator[Result]:
    table, rng = numeric_table(MILLION, 20), np.random.default_rng(2)
    model, weighted = formula(table), table.assign(w=rng.uniform(0.5, 2, MILLION))
    peers = {
        "pyfixest": fixest(model, weighted, weights="w")
    }  # polars-ds 0.13's weights need Polars 1
    yield quick_race("Python, 10⁶ × 20, weights", ours(model, weighted, weights="w"), peers)
    gaps = table.mask(rng.random(table.shape) < 0.005)
    peers = numeric_peers(gaps, null_policy="skip")
    yield quick_race("Python, 10⁶ × 20, a tenth of rows missing", ours(model, gaps), peers)
    close = table.assign(x20=table.x19 + table.x20 / 700)
    yield quick_race(
        "Python, 10⁶ × 20, correlation 0.999999", ours(model, close), slower_peers(close)
    )
    frame = pl.from_pandas(table)
    yield quick_race(
        "Python, 10⁶ × 20 in Polars",
        ours(model, frame),
        {"polars-ds": numeric_peers(table)["polars-ds"]},
    )

    table = factor_table(MILLION, 10, 50)
    nested = table.assign(region=table.g.cat.codes // 10)
    peers = {"pyfixest absorbing": fixest(formula(nested) + " | g + region", nested)}
    contender = ours(formula(nested, "g", "factor(region)"), nested)
    yield quick_race("Python, 10⁶ × (10 + 50 levels + 5 collinear)", contender, peers)

    table = factor_table(MILLION, 10, 8)
    text = table.assign(g=table.g.astype(str))
    for work, model, rows in (
        ("a text column", formula(text, "g"), text),
        ("interactions", formula(table, "g * x1", "x2:x3"), table),
    ):
        yield quick_race(
            f"Python, 10⁶ × 10, {work}", ours(model, rows), {"pyfixest": fixest(model, rows)}
        )
    model = "y ~ bs(x3, df = 6) + x1 + x2"
    peers = {"statsmodels": lambda: smf.ols(model, table).fit().params}
    yield quick_race("Python, 10⁶ rows, a spline", ours(model, table), peers)


def _other_priors() -> Iterator[Result]:
    table = numeric_table(MILLION, 20)
    names, peer = regressors(table), {"polars-ds": numeric_peers(table)["polars-ds"]}
    six = impreg.Prior(dict.fromkeys(names[:6], (-1, 1)), n0=(10, 100))
    conjugate = ours(formula(table), table, six, sigma=impreg.InverseGamma(0, 0))
    yield quick_race("Python, 10⁶ × 20, inverse gamma, 6 ranges", conjugate, peer)
