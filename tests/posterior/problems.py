"""Random conjugate problems, and their posteriors by the textbook formulas."""

import itertools
from dataclasses import dataclass

import numpy as np
from scipy import stats

import impreg

KINDS = [
    (prior, sigma)
    for prior in ("design", "precision", "sd")
    for sigma in ("known", "estimated", "inverse gamma")
    if (prior, sigma) != ("sd", "inverse gamma")
]


@dataclass
class Problem:
    x: np.ndarray
    z: np.ndarray
    prior: impreg.Prior
    sigma: object

    @property
    def names(self):
        return [f"x{column + 1}" for column in range(self.x.shape[1])]

    def fit(self, prior=None):
        return impreg.fit_matrix(self.x, self.z, prior or self.prior, sigma=self.sigma)

    def corners(self):
        return np.array(list(itertools.product(*self.prior.mean.values())))

    def posterior(self, combination, means, n0):
        """The t or normal posterior for each row of `means`, by adding precisions."""
        x, z, (rows, width) = self.x, self.z, self.x.shape
        bounded = [self.names.index(name) for name in self.prior.mean]
        gram, estimate = x.T @ x, np.linalg.lstsq(x, z)[0]
        rss, variance = (
            np.sum((z - x @ estimate) ** 2),
            np.linalg.inv(gram)[np.ix_(bounded, bounded)],
        )
        sigma2 = self.sigma**2 if isinstance(self.sigma, float) else rss / (rows - width)
        if self.prior.sd:
            sd = np.array([self.prior.sd[name].lower for name in self.prior.mean])
            unit = np.diag(1 / sd**2) / (rows * np.mean(np.diag(variance) / sd**2))
        elif self.prior.precision is None:
            unit = np.linalg.inv(variance) / rows
        else:
            unit = self.prior.precision
        precision, centres = np.zeros((width, width)), np.zeros((len(means), width))
        precision[np.ix_(bounded, bounded)], centres[:, bounded] = n0 * unit, means
        covariance = np.linalg.inv(gram + precision)
        modes = (x.T @ z + centres @ precision) @ covariance
        mean, spread = modes @ combination, combination @ covariance @ combination
        if isinstance(self.sigma, float):
            return stats.norm(mean, np.sqrt(sigma2 * spread))
        if self.sigma == "residuals":
            return stats.t(rows - width, mean, np.sqrt(sigma2 * spread))
        df = 2 * self.sigma.shape + rows - (width - len(bounded))
        squares = np.sum((z - modes @ x.T) ** 2, axis=1)
        squares += np.einsum("ij,jk,ik->i", modes - centres, precision, modes - centres)
        return stats.t(df, mean, np.sqrt(spread * (2 * self.sigma.scale + squares) / df))


def random_problem(seed, prior_kind, sigma_kind):
    rng = np.random.default_rng(seed)
    width = rng.integers(2, 6)
    rows = width + rng.integers(4, 30)
    x = rng.normal(size=(rows, width)) @ (np.eye(width) + 0.7 * rng.normal(size=(width, width)))
    truth = rng.normal(size=width)
    z = x @ truth + rng.normal(size=rows)
    bounded = rng.permutation(width)[: rng.integers(1, width + 1)]
    centres = truth[bounded] + rng.normal(size=len(bounded)) * rng.choice([0.3, 2])
    radii = rng.uniform(0, 1.5, len(bounded)) * (rng.random(len(bounded)) < 0.85)
    mean = {f"x{j + 1}": (c - r, c + r) for j, c, r in zip(bounded, centres, radii, strict=True)}
    weakest, ratio = 10 ** rng.uniform(-1.5, 1), 10 ** rng.uniform(0.3, 3)
    if prior_kind == "sd":
        sds = 10 ** rng.uniform(-2, 0, len(mean))
        prior = impreg.Prior(
            mean,
            sd={n: (s, s * ratio**0.5) for n, s in zip(mean, sds, strict=True)},
            vary="together",
        )
    else:
        root = rng.normal(size=(len(mean), len(mean) + 1)) * 10 ** rng.uniform(
            -1, 1, (len(mean), 1)
        )
        precision = root @ root.T if prior_kind == "precision" else None
        prior = impreg.Prior(mean, (weakest, weakest * ratio), precision=precision)
    sigma = {
        "known": 1.3,
        "estimated": "residuals",
        "inverse gamma": impreg.InverseGamma(seed % 3, seed % 3),
    }
    return Problem(x, z, prior, sigma[sigma_kind])
