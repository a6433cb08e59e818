"""Seeded panels, and the least squares that impreg finds in them."""

import warnings

import numpy as np
import pandas as pd

import impreg

FLAT = impreg.Prior({"x": 0}, n0=0)


def panel(rows=900, units=150, seed=1):
    """Make an unbalanced panel with singletons, nested groups and unequal variances."""
    rng = np.random.default_rng(seed)
    unit = (units * rng.random(rows) ** 2).astype(int)
    year = rng.integers(2001, 2013, rows)
    firm = np.where(rng.random(rows) < 0.3, rng.integers(0, 60, rows), unit % 60)
    x = rng.normal(size=rows) + np.sin(unit) + 0.1 * (year - 2000)
    z = rng.exponential(size=rows) + np.cos(firm)
    noise = rng.normal(size=rows) * (0.5 + np.abs(x)) + rng.normal(size=units)[unit]
    table = pd.DataFrame({"unit": unit, "year": year, "firm": firm, "x": x, "z": z})
    return table.assign(
        y=x - 0.5 * z + np.cos(3 * unit) + np.sin(year) + noise,
        name=[f"person {each}" for each in unit],
        sparse_id=unit * 1_000_003 + 7,
        half=unit + 0.5,
        state=unit // 6,
        island=unit % 3 * 100 + rng.integers(0, 5, rows),  # three parts that share no unit
        kind=rng.choice(["a", "b", "c"], rows),
        w=rng.uniform(0.2, 3, rows),
        w0=np.where(rng.random(rows) < 0.1, 0, rng.uniform(0.2, 3, rows)),
        gappy=np.where(rng.random(rows) < 0.1, np.nan, rng.normal(size=rows)),
        gappy_firm=np.where(rng.random(rows) < 0.1, np.nan, firm),
        fixed=np.sqrt(unit + 1.0),
        twice=2 * z,
    )


def quiet_fit(formula, data, prior=FLAT, **options):
    """Fit without the warnings about collinear columns and repairs."""
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", impreg.ImpregWarning)
        return impreg.fit(formula, data, prior, **options)


def assert_same_fit(found, expected, tolerance=1e-9):
    columns = ["ls", "ls_se", "ci_lower", "ci_upper"]
    np.testing.assert_allclose(found.summary()[columns], expected.summary()[columns], tolerance)
    for name in ("nobs", "df_residual", "absorbed", "clusters"):
        assert getattr(found, name) == getattr(expected, name), name
