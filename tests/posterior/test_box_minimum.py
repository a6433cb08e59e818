import numpy as np
import pytest
from scipy import optimize

from impreg.posterior.box_minimum import minimise_over_box


@pytest.mark.parametrize("size", [1, 2, 5, 12])
def test_meets_the_optimality_conditions(size):
    rng, count = np.random.default_rng(size), 400
    matrix = rng.normal(size=(count, size + 1, size)) + 2 * rng.normal(size=(count, size + 1, 1))
    offset, floor = 5 * rng.normal(size=(count, size + 1)), rng.uniform(0.01, 3, count)
    slope = rng.normal(size=(count, size)) * 10 ** rng.uniform(-2, 1, (count, 1))
    radius = rng.uniform(0.1, 4, size)
    x = minimise_over_box(matrix, offset, floor, slope, radius)
    residual = np.einsum("nsd,nd->ns", matrix, x) + offset
    length = np.sqrt(floor + np.sum(residual**2, axis=1))
    gradient = np.einsum("nsd,ns->nd", matrix, residual) / length[:, None] - slope
    np.testing.assert_allclose(np.clip(x - gradient, -radius, radius), x, atol=1e-8)


def test_hundreds_of_coordinates_agree_with_bounded_least_squares():
    rng = np.random.default_rng(0)
    matrix, offset = rng.normal(size=(150, 150)) + 1, 10 * rng.normal(size=150)
    radius = rng.uniform(0.1, 1, 150)
    x = minimise_over_box(matrix[None], offset[None], np.zeros(1), np.zeros((1, 150)), radius)[0]
    expected = optimize.lsq_linear(matrix, -offset, (-radius, radius), method="bvls", tol=1e-14).x
    np.testing.assert_allclose(x, expected, atol=1e-8)
