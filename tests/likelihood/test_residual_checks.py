"""The summaries of residuals that a saved fit holds, against NumPy and SciPy."""

import json

import numpy as np
import pytest
from scipy import stats

import impreg

PRIOR = impreg.Prior({"x": (0, 1)}, 5)


def saved_checks(fit, folder):
    fit.save(folder / "fit.json")
    return json.loads((folder / "fit.json").read_text())["fit"]["provenance"]["checks"]


def skewed_rows(count):
    random = np.random.default_rng(count)
    x, shift = random.normal(size=(2, count))
    y = 3 + 2 * x + shift + random.exponential(size=count)
    return {"y": y, "x": x, "twice": 2 * x, "shift": shift, "w": random.uniform(0.2, 5, count)}


def least_squares(X, y, weights, offset=0):
    """The fitted values, and the residuals times the roots of their weights."""
    root = np.sqrt(weights)
    fitted = X @ np.linalg.lstsq(X * root[:, None], (y - offset) * root)[0] + offset
    return fitted, (y - fitted) * root


def assert_summarises(checks, fitted, residuals):
    rows = len(residuals)
    assert checks["rows"] == rows
    assert checks["skewness"] == pytest.approx(stats.skew(residuals))
    assert checks["excess_kurtosis"] == pytest.approx(stats.kurtosis(residuals))

    sizes = [group["rows"] for group in checks["bins"]]
    assert sum(sizes) == rows and min(sizes) >= 5 and max(sizes) - min(sizes) <= 1
    groups = np.split(np.argsort(fitted), np.cumsum(sizes)[:-1])
    for found, group in zip(checks["bins"], groups, strict=True):
        expected = fitted[group].mean(), residuals[group].mean(), residuals[group].std(ddof=1)
        assert (found["fitted"], found["mean"], found["sd"]) == pytest.approx(expected)

    # Each probability is the middle of a run of ranks, and so tells where that run ends.
    start = 0
    for probability, quantile in zip(checks["probabilities"], checks["quantiles"], strict=True):
        stop = round(2 * probability * rows) - start
        assert probability == pytest.approx((start + stop) / 2 / rows)
        assert stop - start >= 3
        assert quantile == pytest.approx(np.sort(residuals)[start:stop].mean())
        start = stop
    assert start == rows


@pytest.mark.parametrize("count", [7, 61, 1000])
@pytest.mark.parametrize("weights", [None, "w"])
def test_the_summaries_are_those_of_the_weighted_residuals(count, weights, tmp_path):
    data = skewed_rows(count)
    X = np.column_stack([np.ones(count), data["x"]])
    expected = least_squares(X, data["y"], data.get(weights, np.ones(count)))
    fit = impreg.fit("y ~ x", data, PRIOR, weights=weights)
    assert_summarises(saved_checks(fit, tmp_path), *expected)
    fit = impreg.fit_matrix(X, data["y"], PRIOR, names=["one", "x"], weights=data.get(weights))
    assert_summarises(saved_checks(fit, tmp_path), *expected)


def test_an_offset_is_fitted_and_residuals_need_not_sum_to_zero(tmp_path):
    data = skewed_rows(80)
    fit = impreg.fit("y ~ 0 + x + offset(shift)", data, PRIOR, weights="w")
    expected = least_squares(data["x"][:, None], data["y"], data["w"], data["shift"])
    assert_summarises(saved_checks(fit, tmp_path), *expected)


def test_dropped_rows_and_aliased_columns_play_no_part(tmp_path):
    data = skewed_rows(80)
    data["y"][:5], data["w"][5:12] = np.nan, 0
    with pytest.warns(impreg.ImpregWarning, match="twice"):
        fit = impreg.fit("y ~ x + twice + shift", data, impreg.Prior({"shift": 0}, 5), weights="w")
    X = np.column_stack([np.ones(80), data["x"], data["shift"]])
    expected = least_squares(X[12:], data["y"][12:], data["w"][12:])
    assert_summarises(saved_checks(fit, tmp_path), *expected)


def test_a_sample_of_sorted_rows_stands_for_them_all(tmp_path):
    data = skewed_rows(20_000)
    data = {name: values[np.argsort(data["y"])] for name, values in data.items()}
    X = np.column_stack([np.ones(20_000), data["x"]])
    residuals = least_squares(X, data["y"], data["w"])[1]
    checks = saved_checks(impreg.fit("y ~ x", data, PRIOR, weights="w"), tmp_path)
    assert checks["rows"] == 1000
    # The Kolmogorov-Smirnov distance of 1,000 random rows exceeds this one time in a hundred.
    shares = np.searchsorted(np.sort(residuals), checks["quantiles"]) / 20_000
    assert shares == pytest.approx(checks["probabilities"], abs=0.052)


def test_a_perfect_fit_has_no_residuals_to_check(tmp_path):
    x = np.arange(20.0)
    fit = impreg.fit("y ~ x", {"y": 1 + 2 * x, "x": x}, PRIOR, sigma=1)
    assert saved_checks(fit, tmp_path) is None
