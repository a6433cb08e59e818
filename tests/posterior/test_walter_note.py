"""The four steps of Walter's 2007 note, carried out corner by corner."""

import itertools

import numpy as np
import pytest

import impreg

ROWS, SIGMA = 15, 0.7


@pytest.fixture(params=[2, 4])
def setting(request):
    rng, width = np.random.default_rng(3), request.param
    x = rng.normal(size=(ROWS, width)) + rng.normal(size=(ROWS, 1))
    z = x @ rng.normal(size=width) + SIGMA * rng.normal(size=ROWS)
    return x, z, {f"x{j + 1}": (j - 1.0, 2 * j + 0.5) for j in range(width)}


@pytest.mark.parametrize("n0", [0.5, ROWS, 200])
def test_four_steps_give_the_closed_form(setting, n0):
    x, z, box = setting
    translate = x.T @ x / (ROWS * SIGMA**2)
    y0 = np.array(list(itertools.product(*box.values()))) @ translate
    y1 = (n0 * y0 + x.T @ z / SIGMA**2) / (n0 + ROWS)
    means = np.linalg.solve(translate, y1.T).T
    fit = impreg.fit_matrix(x, z, impreg.Prior(box, n0), sigma=SIGMA)
    np.testing.assert_allclose(
        fit.summary()[["mean_lower", "mean_upper"]].T, [means.min(0), means.max(0)]
    )
    np.testing.assert_allclose(fit.canonical().T, [y0.min(0), y0.max(0), y1.min(0), y1.max(0)])


def test_width_and_variance_halve_when_n0_is_k(setting):
    x, z, box = setting
    fit = impreg.fit_matrix(x, z, impreg.Prior(box, ROWS), sigma=SIGMA)
    before, after = fit.prior_summary(), fit.summary()
    np.testing.assert_allclose(
        after.mean_upper - after.mean_lower, (before.mean_upper - before.mean_lower) / 2
    )
    np.testing.assert_allclose(after.sd_lower**2, before.sd_lower**2 / 2)


def test_conflict_widens_the_bounds_only_when_n0_is_a_range(setting):
    x, z, _ = setting
    fit = impreg.fit_matrix(x, z, impreg.Prior({"x1": (20, 22)}, (3, 40)), sigma=SIGMA)
    row, distance = fit.summary().loc["x1"], fit.prior_sensitivity().conflict_distance["x1"]
    expected = 40 * 2 / (40 + ROWS) + distance * ROWS * 37 / ((40 + ROWS) * (3 + ROWS))
    assert row.mean_upper - row.mean_lower == pytest.approx(expected)
