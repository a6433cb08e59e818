"""The first guess may cost time, but never digits, a refusal or a column."""

import dask.dataframe
import numpy as np
import pandas as pd
import pytest

import impreg
from impreg.design.sample import SampledFrames
from impreg.least_squares import solver
from impreg.least_squares.anchor import Anchor
from tests.least_squares.plain_qr import plain_fit

FLAT = impreg.Prior({"x": 0}, 0)


def kernel_table(seed, rows=20_000):
    """Draw a table whose `b` is tiny in almost every row."""
    rng = np.random.default_rng(seed)
    x = rng.normal(size=rows)
    b = np.exp(-((np.hypot(*rng.uniform(-500, 500, (2, rows))) / 4) ** 2))
    return pd.DataFrame({"x": x, "b": b, "y": x + 2 * b + rng.normal(size=rows)})


def ordinary_table(rows):
    rng = np.random.default_rng(2)
    x, b = rng.normal(size=rows), rng.normal(3, 1, rows)
    return pd.DataFrame({"x": x, "b": b, "y": 5 + x + 2 * b + rng.normal(size=rows)})


def assert_is_plain_fit(fit, table):
    columns = np.column_stack([np.ones(len(table)), table["x"], table["b"]])
    expected = plain_fit(columns, table["y"].to_numpy(), np.ones(len(table)))
    sigma = expected.residual / np.sqrt(len(table) - expected.kept.sum())
    found = fit.summary()[expected.kept]
    np.testing.assert_allclose(found["ls"], expected.estimates, rtol=1e-10)
    np.testing.assert_allclose(found["ls_se"], sigma * expected.unit_errors, rtol=1e-10)
    assert fit.sigma == pytest.approx(sigma, rel=1e-12)


@pytest.fixture
def passes(monkeypatch):
    """Record how each pass through the rows sums them."""
    ways, reduce = [], SampledFrames.reduce

    def recording_reduce(frames, work, merge):
        ways.append(work.func.__name__)
        return reduce(frames, work, merge)

    monkeypatch.setattr(SampledFrames, "reduce", recording_reduce)
    return ways


def test_a_distance_kernel_gives_what_lm_gives():
    fit = impreg.fit("y ~ x + b", kernel_table(34), FLAT)
    found = *fit.summary().loc["b", ["ls", "ls_se"]], fit.sigma
    assert found == pytest.approx((-0.437802, 2.406981, 1.003829), abs=1e-6)


def test_distance_kernels_give_a_plain_fit():
    for seed in range(40):
        table = kernel_table(seed)
        assert_is_plain_fit(impreg.fit("y ~ x + b", table, FLAT), table)


@pytest.mark.parametrize("rows", [400, 100_000])
@pytest.mark.parametrize("width", [0.02, 0.04, 0.08])
def test_a_seasonal_bump_after_the_first_partition(rows, width):
    table = ordinary_table(rows)
    table["b"] = np.exp(-(((np.linspace(0, 1, rows) - 0.7) / width) ** 2))
    fit = impreg.fit("y ~ x + b", dask.dataframe.from_pandas(table, 4), FLAT)
    assert_is_plain_fit(fit, table)


@pytest.mark.parametrize("rows", [300, 30_000])
@pytest.mark.parametrize("size", [1e3, 1e9, 1e17, 1e70, 1e200, 1e308])
@pytest.mark.parametrize("wild", ["centre", "slope", "level", "all"])
def test_any_guess_gives_the_same_fit(rows, size, wild, monkeypatch):
    centre, slope, level = (size * (wild in (part, "all")) for part in ("centre", "slope", "level"))
    guess = Anchor(np.array([0, 0, centre]), np.array([0, 0, slope]), level)
    monkeypatch.setattr(solver, "first_anchor", lambda *_: guess)
    table = ordinary_table(rows)
    assert_is_plain_fit(impreg.fit("y ~ x + b", table, FLAT), table)


@pytest.mark.parametrize("rows", [300, 20_000, 300_000])
@pytest.mark.parametrize("slope", [0, 0.3])
@pytest.mark.parametrize("guessed_slope", [0, 1e30])
@pytest.mark.parametrize("small_work", [0, np.inf])
def test_a_perfect_fit_is_refused_after_any_guess(
    rows, slope, guessed_slope, small_work, monkeypatch
):
    guess = Anchor(np.zeros(3), np.array([0.0, 0.0, guessed_slope]))
    monkeypatch.setattr(solver, "_SMALL_WORK", small_work)
    monkeypatch.setattr(solver, "first_anchor", lambda *_: guess)
    table = ordinary_table(rows)
    table["y"] = 0.1 + slope * table["x"]
    with pytest.raises(impreg.ImpregError, match="fits the data perfectly"):
        impreg.fit("y ~ x + b", table, FLAT)


def test_the_guessed_slope_of_an_aliased_column_leaves_no_trace():
    table = ordinary_table(300)
    table["stamp"] = 1e9 + table["b"] + table["y"]
    with pytest.warns(impreg.ImpregWarning, match="stamp"):
        fit = impreg.fit("y ~ stamp + x + b", table, FLAT)
    expected = impreg.fit("y ~ x + b", table, FLAT).summary()["ls"]
    np.testing.assert_allclose(fit.summary()["ls"].drop("stamp"), expected, rtol=1e-12)


def test_a_guessed_slope_on_a_nearly_collinear_column_leaves_sigma_alone(monkeypatch):
    x, wobble, noise = np.random.default_rng(3).normal(size=(3, 30_000))
    table = {"x": x, "u": 3 * x + 1e-11 * wobble, "v": wobble**2, "y": x + 1e-10 * noise}
    guess = Anchor(np.zeros(4), np.array([0.0, -5.0, 2.0, 0.0]))
    monkeypatch.setattr(solver, "first_anchor", lambda *_: guess)
    with pytest.warns(impreg.ImpregWarning, match="Collinear"):
        fit = impreg.fit("y ~ x + u + v", table, impreg.Prior({"v": 0}, 0))
    assert fit.sigma / 1e-10 == pytest.approx(noise.std(), rel=1e-3)


@pytest.mark.parametrize("rows", [300, 20_000, 300_000])
@pytest.mark.parametrize("response", ["y", "I(1e6 + y)", "I(y - 5 - x - 2 * b)"])
def test_ordinary_rows_are_gone_through_once(rows, response, passes, monkeypatch):
    monkeypatch.setattr(solver, "gains_from_refinement", lambda *_: False)
    impreg.fit(f"{response} ~ x + b", ordinary_table(rows), FLAT)
    assert len(passes) == 1


def test_a_wild_guess_does_not_force_the_slow_way(passes):
    table = ordinary_table(100_000)
    table["b"] *= 1e-40
    table.loc[1, "b"] = 1
    assert_is_plain_fit(impreg.fit("y ~ x + b", table, FLAT), table)
    assert passes == ["sum_cross_products", "sum_cross_products"]
