import itertools

import numpy as np
import pytest

import impreg
from impreg import ImpregError, Prior
from tests.panels.tables import FLAT, panel, quiet_fit

TABLE = panel().assign(
    one=1,
    row=np.arange(900),
    first=np.arange(900) == 0,
    side=lambda rows: rows.unit % 2,
    long=lambda rows: rows.unit * 1e17,
    nothing=np.nan,
    pair=np.arange(900) // 2,
    same_pair=np.arange(900) // 2,
)


@pytest.mark.parametrize(
    ("formula", "options", "message"),
    [
        ("y ~ x", {"cluster": "one"}, 'all in one cluster of "one"'),
        ("y ~ x", {"cluster": ["unit", "one"]}, 'all in one cluster of "one"'),
        ("y ~ x", {"cluster": "unt"}, 'Did you mean "unit"'),
        ("y ~ x", {"cluster": ["unit", "year", "firm"]}, "or a list of two"),
        ("y ~ x", {"cluster": TABLE.unit}, "must be a column's name"),
        ("y ~ x", {"cluster": ["unit", "unit"]}, "twice"),
        ("y ~ x", {"cluster": "nothing"}, "No rows are left to fit: 900 have a missing"),
        ("y ~ x", {"vcov": "HC4"}, 'vcov must be "HC0"'),
        ("y ~ x", {"vcov": np.eye(2)}, 'vcov must be "HC0"'),
        ("y ~ x", {"vcov": "HC1", "cluster": "unit"}, "not both"),
        ("y ~ x", {"vcov": "HC1", "sigma": 2}, "cannot go with vcov or cluster"),
        ("y ~ x + first", {"vcov": "HC3"}, "row 1 has a leverage of 1"),
        ("I(2 * x) ~ x", {"vcov": "HC1"}, "leaves no residuals"),
        ("I(2 * x + fixed + year) ~ x | unit + year", {}, "fits the data perfectly"),
        ("fixed ~ x | unit + firm", {}, "fits the data perfectly"),
        ("y ~ x | row", {}, 'alone in a level of "row"'),
        ("y ~ x | long", {}, "Give identifiers as text"),
        ("y ~ x | log(unit)", {}, r'"log\(unit\)" is infinite'),
        ("y ~ x | pair + same_pair", {"cluster": "pair"}, "absorb only the finer"),
        ("y ~ x | unit | z ~ w", {}, "no random effects or instruments"),
        ("y ~ x | poly(z, 2)", {}, "must be a single column"),
        ("y ~ x | unit:year", {}, r"write a\^b"),
        ("y ~ x | unit | year", {}, 'one "|"'),
        ("y ~ x | unit[z]", {}, "absorb slopes"),
        ("y ~ x < 0 | z > 1", {}, r"I\(a \| b\)"),
        ("y ~ x + (1 | unit)", {}, "no random effects"),
        ("y ~ x + (1 | unit) | year", {}, "no random effects"),
        ("y ~ 1 | unit", {}, "absorb the intercept"),
        ("y ~ x | unit", {"weights": "x"}, "must not be negative"),
        ("y ~ x + log(side) | unit", {}, "is infinite in row"),
        ("y ~ x + I(z * 1e200) | unit + year", {}, "Change its units"),
    ],
)
def test_a_model_is_refused(formula, options, message):
    with pytest.raises(ImpregError, match=message):
        quiet_fit(formula, TABLE, **options)


@pytest.mark.parametrize(
    ("formula", "cluster", "bounded", "message"),
    [
        ("y ~ x + z + w", "kind", ["x", "z", "w"], "3 clusters can support at most 2"),
        ("y ~ x + z", ["unit", "side"], ["x", "z"], "2 clusters can support at most 1"),
        ("y ~ side", "side", ["side"], "gives no variance"),
        ("y ~ x + fixed | unit", None, ["fixed"], r'collinear with the absorbed effects \("unit"'),
        ("y ~ x + I(x + fixed) | unit", None, ["x"], "after the absorbed effects, are collinear"),
        ("y ~ fixed | unit", None, ["fixed"], 'explain "fixed" entirely'),
    ],
)
def test_a_prior_needs_support(formula, cluster, bounded, message):
    prior = Prior(dict.fromkeys(bounded, 0), n0=5)
    with pytest.raises(ImpregError, match=message):
        quiet_fit(formula, TABLE, prior, cluster=cluster)


@pytest.mark.parametrize("unit", [1, 1e-4])
def test_a_negative_variance_takes_no_prior(unit):
    """Every cell's score cancels within its row and its column of the two clusterings."""
    a, b, x = np.array(list(itertools.product(range(4), range(4), (-1.0, 1.0)))).T
    table = {"a": a, "b": b, "x": x, "y": unit * x * (-1) ** (a + b)}
    with pytest.raises(ImpregError, match="gives no variance"):
        quiet_fit("y ~ 0 + x", table, cluster=["a", "b"])


def test_predictions_that_cannot_be_made():
    with pytest.raises(ImpregError, match='need the absorbed effects of "unit"'):
        impreg.fit("y ~ x | unit", TABLE, FLAT).predict(TABLE)
    with pytest.raises(ImpregError, match="robust errors do not give"):
        impreg.fit("y ~ x", TABLE, FLAT, cluster="unit").predict(TABLE, "prediction")


@pytest.mark.parametrize("convert", [lambda unit: unit, lambda unit: unit.astype(str)])
def test_a_wide_factor_points_to_absorbing(convert):
    table = panel(30_000, 8000)
    with pytest.raises(ImpregError, match=r"y ~ x \| unit"):
        impreg.fit("y ~ x + factor(unit)", table.assign(unit=convert(table.unit)), FLAT)


def test_leverages_of_two_large_effects_are_refused():
    table = panel(30_000, 5000).assign(other=np.arange(30_000) % 2500)
    with pytest.raises(ImpregError, match="2,000 levels"):
        impreg.fit("y ~ x | unit + other", table, FLAT, vcov="HC2")


def test_no_prior_is_tried_on_a_coefficient_that_the_clusters_give_no_variance():
    fit = quiet_fit("y ~ side", TABLE, None, cluster="side")
    assert fit.breakdown()[["sceptic_sd", "sceptic_n0", "safe_mean"]].isna().all(axis=None)
    assert "overturns this" not in str(fit)
    with pytest.raises(ImpregError, match="no variance"):
        fit.verdict_map("side")
