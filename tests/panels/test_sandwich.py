"""Robust errors that write out neither a factor's dummies nor the scores of lone pairs."""

import tracemalloc

import dask.dataframe as dd
import mpmath
import numpy as np
import pandas as pd
import pytest

from tests.panels.tables import assert_same_fit, panel, quiet_fit

ERRORS = [
    {"vcov": "HC0"},
    {"vcov": "HC3"},
    {"cluster": "unit"},
    {"cluster": ["unit", "firm"]},
]


def errors(formula, table, **options):
    return quiet_fit(formula, table, None, **options).breakdown().ls_se.dropna().to_numpy()


def with_dummies(table, name, prefix):
    columns = pd.get_dummies(table[name], prefix=prefix, dtype=float).add_suffix("_")
    return table.join(columns), list(columns)


@pytest.mark.parametrize("options", ERRORS)
@pytest.mark.parametrize("weights", [None, "w0"])
@pytest.mark.parametrize(
    "before", ["x + gappy + z + twice", "0 + x", "x + factor(year) + I(state > 3)"]
)
def test_a_factor_gives_the_errors_of_its_dummies(before, weights, options):
    table, dummies = with_dummies(panel(4000, 150), "state", "s")
    dummies = dummies if before.startswith("0") else dummies[1:]
    found, expected = (
        errors(f"y ~ {before} + {terms}", table, weights=weights, **options)
        for terms in ("factor(state)", " + ".join(dummies))
    )
    np.testing.assert_allclose(found, expected, 1e-8, 1e-12)


@pytest.mark.parametrize("options", ERRORS)
def test_an_ordered_factor_gives_the_errors_of_its_contrasts(options):
    table = panel(4000, 150)
    table["grade"] = pd.Categorical(table.year, ordered=True)
    # With equal steps, its contrasts are orthogonal polynomials.
    basis, triangle = np.linalg.qr(np.vander(np.arange(12) - 5.5, increasing=True))
    names = [f"degree{each}" for each in range(1, 12)]
    table[names] = (basis * np.sign(np.diag(triangle)))[table.year - 2001, 1:]
    found, expected = (
        errors(f"y ~ x + {terms}", table, **options) for terms in ("grade", " + ".join(names))
    )
    np.testing.assert_allclose(found, expected, 1e-8)


def test_a_factor_alone_gives_each_mean_its_own_error():
    table = panel(2000, 150)
    by_state = table.groupby("state").y
    found = errors("y ~ 0 + factor(state)", table, vcov="HC2")
    np.testing.assert_allclose(found, by_state.sem(), 1e-12)


def test_digits_survive_an_ill_conditioned_design_beside_a_factor():
    rng = np.random.default_rng(3)
    x, level = 1000.0 + rng.integers(0, 100, 80), np.arange(80) % 10
    y = np.sin(x) + rng.normal(size=80) * (1 + level)
    table = {"x": x, "y": y, "level": level}
    found = errors("y ~ x + I(x^2) + I(x^3) + factor(level)", table, vcov="HC0")
    columns = np.hstack([x[:, None] ** np.arange(4), np.eye(10)[level, 1:]])
    with mpmath.workdps(60):
        design = mpmath.matrix(columns.tolist())
        inverse = (design.T * design) ** -1 * design.T
        scores = inverse * mpmath.diag(mpmath.matrix(y) - design * (inverse * mpmath.matrix(y)))
        expected = [float(mpmath.norm(scores[row, :])) for row in range(13)]
    np.testing.assert_allclose(found, expected, 1e-9)


@pytest.mark.parametrize("order", ["unit", "x"])
def test_a_pair_that_is_alone_in_one_partition_may_recur_in_another(order):
    table = panel(3000, 400).sort_values(order, ignore_index=True)
    found, expected = (
        quiet_fit("y ~ x + gappy", each, weights="w0", cluster=["unit", "firm"])
        for each in (dd.from_pandas(table, npartitions=5), table)
    )
    assert_same_fit(found, expected)


def test_two_way_clusters_keep_no_scores_for_each_row_of_a_panel():
    unit, year = np.divmod(np.arange(200_000), 100)
    x, y = np.random.default_rng(0).normal(size=(2, len(unit)))
    table = pd.DataFrame({"unit": unit, "year": year, "state": unit % 100, "x": x, "y": y})
    tracemalloc.start()
    quiet_fit("y ~ x + factor(state)", table, cluster=["unit", "year"])
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 8 * len(table) * 100 / 4
