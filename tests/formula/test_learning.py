"""Knots and polynomials that are learned chunk by chunk."""

import numpy as np
import pytest
from numpy.testing import assert_allclose

from impreg.formula.functions.polynomials import polynomial_contrasts
from impreg.formula.transforms import quantiles
from tests.formula.support import Pieces, frames_of, matrix

RANDOM = np.random.default_rng(0)
COLUMNS = {
    "normal": RANDOM.normal(size=3000),
    "sorted": np.linspace(-5, 5, 3000),
    "skewed": RANDOM.lognormal(0, 2, 3000),
    "far from zero": 1.7e9 + RANDOM.normal(size=3000) * 1e3,
    "tied": np.sort(RANDOM.integers(-4, 5, 3000)),
    "half zeros": np.r_[RANDOM.normal(size=1500), np.zeros(1500)],
}


@pytest.mark.parametrize("name", COLUMNS)
def test_knots_are_exact_though_few_values_are_held(name, monkeypatch):
    monkeypatch.setattr(quantiles, "MOST_BINS", 40)
    held = []
    make = quantiles._Tally.__init__

    def watched(tally, bins, *rest):
        held.append(len(bins))
        make(tally, bins, *rest)

    monkeypatch.setattr(quantiles._Tally, "__init__", watched)
    data = {"y": COLUMNS[name], "x": COLUMNS[name]}
    streamed = frames_of("y ~ bs(x, 7)", Pieces(data, 40)).recipe
    assert max(held) <= 41
    assert streamed == frames_of("y ~ bs(x, 7)", data).recipe


@pytest.mark.parametrize("name", COLUMNS)
def test_polynomials_from_chunks_are_orthonormal(name):
    data = {"y": COLUMNS[name], "x": COLUMNS[name]}
    columns = matrix("y ~ poly(x, 6)", Pieces(data, 100))
    columns[:, 0] /= np.sqrt(len(columns))
    assert_allclose(columns.T @ columns, np.eye(7), atol=1e-8)
    assert_allclose(columns[:, 1:], matrix("y ~ 0 + poly(x, 6)", data), atol=1e-8)


def test_the_most_polynomial_contrasts_are_still_orthonormal():
    contrasts = np.array(polynomial_contrasts(95).matrix)
    assert_allclose(contrasts.T @ contrasts, np.eye(94), atol=1e-12)
    assert_allclose(contrasts.sum(axis=0), 0, atol=1e-12)


def test_a_spline_that_no_row_reaches_is_exactly_zero():
    data = {"y": [1, 2, 3], "x": [0.1, 0.4, 1.7]}
    assert not matrix("y ~ 0 + bs(x, knots = c(0.4, 0.7, 0.9, 1.1, 1.3))", data)[:, 3:7].any()
