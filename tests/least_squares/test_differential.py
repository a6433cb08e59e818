"""Every route gives a plain QR's answer on awkward designs, to within a plain QR's rounding.

IMPREG_DESIGNS sets how many designs are drawn. They are dealt out among the routes.
"""

import importlib.util
import os
import shutil
from collections import Counter

import dask
import dask.dataframe
import numpy as np
import pytest

import impreg
from impreg.data.formats import parquet
from impreg.data.text import blocks as text_blocks
from impreg.least_squares import block_products, first_guess, refinement, row_blocks, solver
from tests.least_squares.awkward_designs import draw_regression
from tests.least_squares.plain_qr import TOL, plain_fit
from tests.support import require

DESIGNS = int(os.environ.get("IMPREG_DESIGNS", 240))
PRIOR = impreg.Prior({"v": 0}, 0)
EPS = np.finfo(float).eps
ROUNDING = 100 * EPS
CROSS_PRODUCT_ROUNDING = 1e-9  # of a standard error, at the largest variance inflation allowed


def fit_formula(regression, data):
    weights = "w" if regression.is_weighted else None
    return impreg.fit(regression.formula, data, PRIOR, weights=weights)


def from_memory(regression, folder, pieces):
    return fit_formula(regression, regression.table)


def from_matrix(regression, folder, pieces):
    table = regression.table
    weights = table["w"] if regression.is_weighted else None
    return impreg.fit_matrix(regression.columns, table["y"] - table["o"], PRIOR, weights=weights)


def from_csv(regression, folder, pieces):
    path = folder / "rows.csv"
    regression.table.to_csv(path, index=False)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(text_blocks, "BLOCK_BYTES", max(1024, path.stat().st_size // pieces))
        return fit_formula(regression, path)


def from_parquet(regression, folder, pieces):
    path, rows = folder / "rows.parquet", len(regression.table) // pieces
    regression.table.to_parquet(path, row_group_size=rows)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(parquet, "BATCH_ROWS", rows)
        return fit_formula(regression, path)


def from_dask(regression, folder, pieces):
    with dask.config.set(scheduler="synchronous"):
        return fit_formula(regression, dask.dataframe.from_pandas(regression.table, pieces))


def from_r(regression, folder, pieces):
    require(shutil.which("R") and importlib.util.find_spec("rpy2"), "R with rpy2")
    from rpy2 import rinterface as r

    r.initr()
    columns = r.baseenv["new.env"]()
    for name, values in regression.table.items():
        if name == "g":
            columns[name] = r.StrSexpVector(values.fillna("").tolist())
            r.evalr("g[g == ''] <- NA", envir=columns)
        else:
            columns[name] = r.FloatSexpVector(values.tolist())
    weights = "w" if regression.is_weighted else "NULL"
    frame = r.evalr(f"model.frame({regression.formula}, weights = {weights})", envir=columns)
    return impreg.r.fit(frame, PRIOR)


ROUTES = [from_memory, from_matrix, from_csv, from_parquet, from_dask, from_r]


def shrink_the_solver(patch, rng):
    """Make small tables take the paths of large ones."""
    patch.setattr(first_guess, "_SAMPLE_ROWS", rng.choice([8, 32, 1024], p=[0.5, 0.4, 0.1]))
    patch.setattr(row_blocks, "_MOST_BLOCK_ROWS", rng.choice([50, 32_768]))
    patch.setattr(block_products, "LEAF_ROWS", rng.choice([8, 504]))
    patch.setattr(block_products, "has_small_matrix_kernels", lambda: True)
    patch.setattr(solver, "_SMALL_WORK", rng.choice([0, 200_000], p=[0.7, 0.3]))
    patch.setattr(refinement, "_MOST_CELLS", rng.choice([0, 50_000], p=[0.7, 0.3]))
    patch.setattr(solver, "_LEVEL_COST", rng.choice([0, 4], p=[0.3, 0.7]))


def check_fit(fit, expected, names):
    assert expected.residual > EPS * expected.size, "a perfect fit was not refused"
    assert fit.nobs == expected.rows, "rows"
    assert list(fit.aliased) == list(names[~expected.kept]), "aliasing"
    found = fit.summary().loc[names[expected.kept]]
    slack = ROUNDING * (expected.size + expected.condition * expected.residual)
    gaps = np.abs(found["ls"] - expected.estimates)
    assert (gaps <= slack * expected.unit_errors).all(), "estimates"
    residual = fit.sigma * np.sqrt(expected.rows - expected.kept.sum())
    assert residual == pytest.approx(expected.residual, 1e-12, ROUNDING * expected.size), "sigma"
    gaps = np.abs(found["ls_se"] / fit.sigma / expected.unit_errors - 1)
    assert (gaps <= CROSS_PRODUCT_ROUNDING + ROUNDING * expected.condition).all(), "errors"


def check_refusal(message, expected, names):
    if "perfectly" in message:
        assert expected.residual < 32 * EPS * expected.size, message
    elif "outside the range" in message:
        too_short = names[expected.lengths < 1e-59]
        assert message.split('"')[1] in too_short, message
    else:
        shares = dict(zip(names[expected.kept], expected.shares_in_aliased, strict=True))
        assert "collinear" in message.lower(), message
        assert shares["v"] > 1e-11, message


def compare(route, seed, folder):
    """Return what came of one design. A disagreement raises AssertionError."""
    regression = draw_regression(seed)
    table, names = regression.table, regression.columns.columns
    response = (table["y"] - table["o"]).to_numpy()
    expected = plain_fit(regression.columns.to_numpy(), response, table["w"].to_numpy())
    if np.isclose(expected.shares_left, TOL, rtol=0.01, atol=0).any():
        return "too close to tol to judge"
    rng = np.random.default_rng([seed, 1])
    with pytest.MonkeyPatch.context() as patch:
        shrink_the_solver(patch, rng)
        try:
            fit = route(regression, folder, pieces=int(rng.integers(2, 7)))
        except impreg.ImpregError as error:
            check_refusal(str(error), expected, names)
            return "rightly refused"
    check_fit(fit, expected, names)
    return "agreed"


# The aliased columns and R's own rounding give warnings; the comparison here is the judge.
@pytest.mark.filterwarnings("ignore::impreg.ImpregWarning")
@pytest.mark.parametrize("route", ROUTES)
def test_awkward_designs_agree_with_a_plain_qr(route, tmp_path):
    outcomes, failures = [], {}
    for seed in range(ROUTES.index(route), DESIGNS, len(ROUTES)):
        try:
            outcomes.append(compare(route, seed, tmp_path))
        except AssertionError as error:
            failures[seed] = str(error).splitlines()[0]
    print(route.__name__, dict(Counter(outcomes)), f"failed: {len(failures)}")
    assert not failures, "\n".join(f"seed {seed}: {cause}" for seed, cause in failures.items())
    assert outcomes.count("agreed") > 0.7 * len(outcomes)
