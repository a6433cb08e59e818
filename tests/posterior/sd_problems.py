"""Random sets of priors by sd, and the posterior of any one of them by plain quadrature."""

from dataclasses import dataclass

import numpy as np
from scipy import optimize, special, stats

import impreg

BOUNDS = [f"{kind}_{side}" for kind in ("mean", "sd", "ci", "prob") for side in ("lower", "upper")]


@dataclass
class SdProblem:
    """The first columns have the priors. `means` and `sds` are (2, bounded), lower then upper."""

    x: np.ndarray
    z: np.ndarray
    means: np.ndarray
    sds: np.ndarray
    sigma: object = None
    vary: str = "separately"

    @property
    def names(self):
        return [f"x{column + 1}" for column in range(self.x.shape[1])]

    def fit(self):
        mean, sd = (dict(zip(self.names, each.T, strict=False)) for each in (self.means, self.sds))
        prior = impreg.Prior(mean, sd=sd, vary=self.vary)
        return impreg.fit_matrix(self.x, self.z, prior, sigma=self.sigma)

    def member(self, point):
        """The means and precisions at a point of the unit box: the means first, then the sds."""
        along_means, along_sds = np.split(point, 2)
        if self.vary == "together":
            along_sds = along_sds[0]
        weakest, strongest = self.sds[::-1] ** -2.0
        least = np.maximum(weakest, 1e-5 * strongest)
        precisions = np.where(along_sds > 0, least * (strongest / least) ** along_sds, weakest)
        return self.means[0] + along_means * np.diff(self.means, axis=0)[0], precisions

    def point_of(self, prior):
        """The inverse of `member`, near enough to start a search from."""
        means, sds = (
            np.array([ends.lower for ends in each.values()]) for each in (prior.mean, prior.sd)
        )
        weakest, strongest = self.sds[::-1] ** -2.0
        least = np.maximum(weakest, 1e-5 * strongest)
        along_sds = np.log(np.maximum(sds**-2.0, least) / least) / (
            np.log(strongest / least) + 1e-99
        )
        along_means = (means - self.means[0]) / (np.diff(self.means, axis=0)[0] + 1e-99)
        return np.clip(np.append(along_means, along_sds), 0, 1)

    def sigma_nodes(self):
        """Values of σ, with the log of their prior weight, on a grid that is fine and long."""
        rows, width = self.x.shape
        rss = np.sum((self.z - self.x @ np.linalg.lstsq(self.x, self.z)[0]) ** 2)
        if isinstance(self.sigma, float | str):
            sigma = np.sqrt(rss / (rows - width)) if self.sigma == "residuals" else self.sigma
            return np.array([sigma]), np.zeros(1)
        shape, scale = (self.sigma.shape, self.sigma.scale) if self.sigma else (0, 0)
        reach = 5 + np.log1p(np.abs(self.means).max()) + 20 / max(rows - width - 2, 0.5)
        logs = np.log(rss / rows) / 2 + np.arange(-2.5, reach, 0.55 / np.sqrt(rows + 10))
        return np.exp(logs), -2 * shape * logs - scale * np.exp(-2 * logs)

    def posterior(self, combination, means, precisions):
        """Add the precisions at each σ, and weigh each σ by the marginal likelihood."""
        (rows, width), count = self.x.shape, len(means)
        sigmas, log_weights = self.sigma_nodes()
        means, precisions = (np.pad(each, (0, width - count)) for each in (means, precisions))
        variances = sigmas[:, None] ** 2
        totals = self.x.T @ self.x / variances[:, :, None] + np.diag(precisions)
        pulls = self.x.T @ self.z / variances + precisions * means
        targets = np.stack([pulls, np.broadcast_to(combination, pulls.shape)], axis=2)
        modes, spreads = np.moveaxis(np.linalg.solve(totals, targets), 2, 0)
        misfit = np.sum((self.z - modes @ self.x.T) ** 2 / variances, axis=1)
        misfit += (modes - means) ** 2 @ precisions + np.linalg.slogdet(totals)[1]
        weights = special.softmax(log_weights - rows * np.log(sigmas) - misfit / 2)
        df = rows - width if self.sigma == "residuals" else np.inf
        return Posterior(weights, modes @ combination, np.sqrt(spreads @ combination), df)


@dataclass
class Posterior:
    weights: np.ndarray
    means: np.ndarray
    scales: np.ndarray
    df: float

    def cdf(self, value):
        return self.weights @ special.stdtr(self.df, (value - self.means) / self.scales)

    def quantile(self, probability):
        own = self.means + self.scales * stats.t.ppf(probability, self.df)
        pad = self.scales.min()
        ends = own.min() - pad, own.max() + pad
        return optimize.brentq(
            lambda at: self.cdf(at) - probability, *ends, xtol=1e-10 * pad, maxiter=999
        )

    def summary(self, bound, threshold):
        mean = self.weights @ self.means
        if bound.startswith("mean"):
            return mean
        if bound.startswith("sd"):
            inflation = 1 / (1 - 2 / self.df)
            return np.sqrt(self.weights @ (inflation * self.scales**2 + (self.means - mean) ** 2))
        if bound.startswith("prob"):
            return 1 - self.cdf(threshold)
        return self.quantile(0.025 if bound == "ci_lower" else 0.975)


def random_sd_problem(seed, count, df, conflict, sigma=None, vary="separately"):
    """`conflict` is about how many standard errors the prior means lie from the estimates."""
    rng = np.random.default_rng(seed)
    width = count + rng.integers(0, 3)
    mixing = np.eye(width) + rng.choice([0.5, 2]) * rng.normal(size=(width, width)) / np.sqrt(width)
    x = rng.normal(size=(width + df, width)) @ mixing
    z = x @ rng.normal(size=width) + rng.normal(size=len(x))
    estimates, (rss,) = np.linalg.lstsq(x, z)[:2]
    errors = np.sqrt(rss / df * np.diag(np.linalg.inv(x.T @ x)))[:count]
    centres = estimates[:count] + conflict * errors * rng.normal(size=count)
    radii = (
        errors * 10 ** rng.uniform(-1, 0.7, count) * (rng.random(count) < rng.choice([0, 0.7, 1]))
    )
    narrowest = errors * 10 ** rng.uniform(-1.2, 0.4, count)
    ratios = rng.choice([1, 2, 4, 10, 40, np.inf], count, p=[0.05, 0.2, 0.25, 0.2, 0.15, 0.15])
    sds = np.array([narrowest, narrowest * (ratios[0] if vary == "together" else ratios)])
    return SdProblem(x, z, np.array([centres - radii, centres + radii]), sds, sigma, vary)
