"""The cross-check passes a right fit whose columns are too awkward for fixest as they stand."""

import pytest

import impreg.r
from tests.panels.tables import panel, quiet_fit
from tests.support import require_r


@pytest.mark.parametrize(
    ("formula", "cluster"),
    [
        ("y ~ x + year + I(year^2)", "firm"),
        ("y ~ x + year + I(year^2) + I(year^3) | unit", "unit"),
        ("y ~ x + I(z / 1e9)", ["firm", "year"]),
        ("y ~ x + factor(year) | unit", ["year", "kind"]),  # this covariance needs the repair
        ("y ~ x + I(z / 1e8) + factor(year) | unit", ["year", "kind"]),
        ("I(y * 1e6) ~ x + I(z * 1e7) + factor(year) | unit", ["year", "kind"]),
    ],
)
def test_clustered_errors_are_confirmed(formula, cluster):
    require_r()
    table = panel(1500, 400, seed=5)
    check = impreg.r.cross_check(quiet_fit(formula, table, cluster=cluster), table)
    assert (check.passed, check.robust_against) == (True, "fixest")
    assert check.max_relative_difference < 1e-6
