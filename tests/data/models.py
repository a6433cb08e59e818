"""A table and formulas whose fit depends on all the rows at once."""

import numpy as np
import pandas as pd

import impreg

FORMULAS = [
    "y ~ x + g + flag + day",
    "y ~ x * g + scale(u) + factor(k)",
    "y ~ x + poly(u, 3)",
    "y ~ x + ns(u, df = 4) + bs(k, df = 3)",
]


def drifting_table(rows=6000):
    """The reference level of `g` turns up only in the last rows."""
    random = np.random.default_rng(3)
    trend = np.linspace(0, 1, rows)
    table = pd.DataFrame(
        {
            "x": np.where(random.random(rows) < 0.02, np.nan, random.normal(size=rows)),
            "u": 5 * trend + random.random(rows),
            "g": np.where(trend > 0.98, "first", random.choice(["p", "q"], rows)),
            "k": (12 * trend**2).astype(int),
            "flag": random.random(rows) < 0.5,
            "day": pd.Timestamp("2024-01-01") + pd.to_timedelta(random.integers(0, 99, rows), "D"),
        }
    )
    return table.assign(y=table.x + np.sin(table.u) + random.normal(size=rows))


def fitted(formula, data):
    return impreg.fit(formula, data, impreg.Prior({"x": (0, 2)}, n0=(1, 10)))


def assert_same_fit(found, expected):
    assert found.nobs == expected.nobs
    pd.testing.assert_frame_equal(found.summary(), expected.summary(), rtol=1e-8, atol=1e-10)
