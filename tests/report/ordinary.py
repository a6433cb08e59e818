"""The ordinary posterior of a small problem, by quadrature over σ at a grid of stated priors."""

import itertools

import numpy as np
from scipy import special

from tests.report.brute_force import NAMES


class Ordinary:
    """The posteriors of `quantity`. Each key has a row of weights, a mean and an sd."""

    def __init__(self, problem, keys, quantity, factor=1.0):
        rows, means, sds = zip(*keys, strict=True)
        R, a = np.array(rows, dtype=float), np.array(quantity, dtype=float)
        assert R.shape[1] == len(NAMES)
        # Each range is spaced in the share that its prior takes of a variance like the data's.
        shares = [np.linspace(*(1 / (1 + 9 * np.square(ends))), 17) for ends in sds]
        variances = [(1 / np.maximum(each, 1e-14) - 1) / 9 / factor for each in shares]
        means = [np.unique(np.linspace(*ends, 3)) for ends in means]
        priors = np.array(list(itertools.product(*means, *variances)))
        gaps, T = priors[:, : len(R)] - R @ problem.b, priors[:, len(R) :]
        squares = (problem.s * np.geomspace(0.45, 3, 70)) ** 2
        spread = squares[:, None, None] * (R @ problem.V @ R.T)
        spread = spread + T[:, None, :, None] * np.eye(len(R))
        inverse, shared = np.linalg.inv(spread), squares[:, None] * (R @ problem.V @ a)
        gains = np.einsum("psij,sj->psi", inverse, shared)
        self._means = a @ problem.b + np.einsum("psi,pi->ps", gains, gaps)
        self._sds = np.sqrt(squares * (a @ problem.V @ a) - np.sum(gains * shared, axis=2))
        deviance = np.einsum("pi,psij,pj->ps", gaps, inverse, gaps) + np.linalg.slogdet(spread)[1]
        deviance += problem.df * (np.log(squares) + problem.s**2 / squares)
        self._weights = special.softmax(-deviance / 2, axis=1)

        centres = np.sum(self._weights * self._means, axis=1)
        moments = np.sum(self._weights * (self._means**2 + self._sds**2), axis=1)
        sd = np.sqrt(moments - centres**2)
        self.mean, self.sd = (centres.min(), centres.max()), (sd.min(), sd.max())
        self.interval = self._quantiles(0.025).min(), self._quantiles(0.975).max()

    def at_most(self, value):
        found = self._cdf(np.array([value]))
        return found.min(), found.max()

    def _cdf(self, values):
        scores = (values[:, None] - self._means) / self._sds
        return np.sum(self._weights * special.ndtr(scores), axis=1)

    def _quantiles(self, probability):
        lower = (self._means - 5 * self._sds).min(axis=1)
        upper = (self._means + 5 * self._sds).max(axis=1)
        for _ in range(24):
            middle = (lower + upper) / 2
            is_below = self._cdf(middle) < probability
            lower, upper = np.where(is_below, middle, lower), np.where(is_below, upper, middle)
        return middle
