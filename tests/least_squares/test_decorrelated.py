"""Nearly collinear columns beside two factors with many levels."""

import numpy as np
import pandas as pd
import pytest

from impreg.design.columns import design_matrix
from impreg.design.rows import take_rows
from impreg.least_squares import solve_least_squares, solver
from tests.least_squares.plain_qr import plain_fit
from tests.least_squares.test_by_level import frame_of, level_table
from tests.least_squares.test_solver import Pieces

ROWS = 6000


def two_factor_table():
    rng, table = np.random.default_rng(5), level_table(ROWS, 30)
    table = table.assign(h=pd.Categorical(rng.integers(0, 20, ROWS)), w=np.arange(ROWS) % 4)
    table["near"] = table["x"] + 1e-5 * rng.normal(size=ROWS)
    table["region"] = pd.Categorical(table["g"].astype(int) // 3)
    table.loc[::37, "x"] = np.nan
    return table


def assert_keeps_a_plain_qrs_digits(terms):
    table = two_factor_table()
    frame = frame_of(f"y ~ {terms}", table, table["w"].to_numpy())
    expected = plain_fit(design_matrix(frame), table["y"].to_numpy(), table["w"].to_numpy())
    parts = np.split(np.arange(ROWS), [4000, 4000, 4003])
    found, counts = solve_least_squares(Pieces([take_rows(frame, part) for part in parts]), 1e-7)
    assert counts.used == expected.rows and (found.estimable == expected.kept).all()
    rounding = 10 * np.finfo(float).eps
    slack = rounding * (expected.size + expected.condition * expected.residual)
    assert (np.abs(found.coefficients - expected.estimates) <= slack * expected.unit_errors).all()
    np.testing.assert_allclose(
        found.unit_errors, expected.unit_errors, rounding * expected.condition
    )
    assert abs(np.sqrt(found.rss) - expected.residual) <= slack


@pytest.mark.parametrize(
    "terms",
    [
        "yr + I(yr^2) + g + h",
        "g + yr + h + I(yr^2) + x",
        "0 + g + x + near + h",
        "x + ordered(g) + near + a + h",
    ],
)
def test_neither_factor_is_written_out(terms, monkeypatch):
    monkeypatch.setattr(solver, "_reduce_by_householder", None)
    assert_keeps_a_plain_qrs_digits(terms)


@pytest.mark.parametrize(
    "terms",
    [
        "yr + I(yr^2) + g + region",
        "x + near + I(x - near) + g + h",
        "0 + yr + I(yr^2) + g + h",
        "yr + I(yr^2) + I(as.numeric(g) + x / 1e5) + g + h",
    ],
)
def test_other_kinds_of_collinearity_lose_nothing(terms):
    assert_keeps_a_plain_qrs_digits(terms)
