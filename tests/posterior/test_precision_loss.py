"""Prior precisions on a very different scale from the data's, against 120-digit arithmetic."""

import itertools

import mpmath
import numpy as np
import pytest

import impreg

NAMES = ["x1", "x2", "x3", "x4", "x5"]


def exact_bounds(x, z, prior, n0):
    with mpmath.workdps(120):
        design, bounded = mpmath.matrix(x.tolist()), [NAMES.index(name) for name in prior.mean]
        precision = mpmath.zeros(5)
        for (i, row), (j, column) in itertools.product(enumerate(bounded), repeat=2):
            precision[row, column] = mpmath.mpf(n0) * prior.precision[i, j]
        covariance = (design.T * design + precision) ** -1
        means = []
        for corner in itertools.product(*prior.mean.values()):
            centre = mpmath.zeros(5, 1)
            for place, value in zip(bounded, corner, strict=True):
                centre[place] = value
            means.append(
                list(covariance * (design.T * mpmath.matrix(z.tolist()) + precision * centre))
            )
        sd = [mpmath.sqrt(covariance[j, j]) for j in range(5)]
    means = np.array(means, dtype=float)
    return means.min(axis=0), means.max(axis=0), np.array(sd, dtype=float)


@pytest.mark.parametrize("top", [1e4, 1e-3, 1e6])
@pytest.mark.parametrize("correlation", [0, 0.6])
@pytest.mark.parametrize("bounded", [NAMES, ["x5", "x2", "x3"]], ids=["all", "some"])
def test_raw_quartic(top, correlation, bounded):
    rng = np.random.default_rng(1)
    x = np.vander(np.linspace(0, top, 40), 5, increasing=True)
    z = 2 + np.sin(3 * x[:, 1] / top) + 0.1 * rng.normal(size=40)
    precision = (1 - correlation) * np.eye(len(bounded)) + correlation
    mean = {name: (-1 + 0.3 * index, 1.5) for index, name in enumerate(bounded)}
    prior = impreg.Prior(mean, (0.01, 100), precision=precision)
    fit = impreg.fit_matrix(x, z, prior, sigma=1)
    whole = fit.summary()
    for n0 in (0.01, 1.0, 100.0):
        found = fit.with_prior(impreg.Prior(mean, n0, precision=precision)).summary()
        lower, upper, sd = exact_bounds(x, z, prior, n0)
        np.testing.assert_allclose(found.mean_lower / sd, lower / sd, rtol=1e-9, atol=1e-9)
        np.testing.assert_allclose(found.mean_upper / sd, upper / sd, rtol=1e-9, atol=1e-9)
        np.testing.assert_allclose(found.sd_lower, sd, rtol=1e-9)
        assert (whole.mean_lower <= lower + 1e-9 * sd).all()
        assert (whole.mean_upper >= upper - 1e-9 * sd).all()
