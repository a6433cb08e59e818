"""Small problems, each answered from the textbook update at every corner and many strengths."""

import functools
import itertools
from dataclasses import dataclass, field

import numpy as np
from scipy import optimize, stats

import impreg

NAMES = ["(Intercept)", "a", "b", "c"]
ROWS = 40


@dataclass(eq=False)
class Problem:
    """The model y ~ a + b + c on seeded, weighted rows. The true slopes are 1, -0.8 and 0.1."""

    mean: dict
    n0: tuple | None = None
    sd: dict | None = None
    precision: list | None = None
    sigma: float | None = None
    level: float = 0.95
    threshold: float = 0.0
    lincoms: dict = field(default_factory=dict)

    def __post_init__(self):
        random = np.random.default_rng(3)
        slopes = random.normal(size=(ROWS, 3)) @ [[1, 0.5, 0.2], [0, 1, 0.3], [0, 0, 1]] + 0.5
        self.X = np.column_stack([np.ones(ROWS), slopes])
        self.weights = random.uniform(0.3, 3, ROWS)
        self.y = self.X @ [2, 1, -0.8, 0.1] + 1.7 * random.normal(size=ROWS) / self.weights**0.5
        self.gram = self.X.T @ (self.weights[:, None] * self.X)
        self.V = np.linalg.inv(self.gram)
        self.b = self.V @ self.X.T @ (self.weights * self.y)
        df = ROWS - len(NAMES)
        self.s = self.sigma or np.sqrt(self.weights @ (self.y - self.X @ self.b) ** 2 / df)
        self.df = np.inf if self.sigma else df
        self.law = stats.norm() if self.sigma else stats.t(df)
        self.critical = self.law.ppf((1 + self.level) / 2)
        self.S = [NAMES.index(name) for name in self.mean]
        self.corners = np.array(list(itertools.product(*self.mean.values())), dtype=float)
        V_SS = self.V[np.ix_(self.S, self.S)]
        if self.sd:
            narrow, wide = np.transpose([self.sd[name] for name in self.mean])
            self.strengths = [
                ROWS * np.mean(self.s**2 * V_SS.diagonal() / sd**2) for sd in (wide, narrow)
            ]
            self.U = np.diag(self.s**2 / narrow**2) / self.strengths[1]
        else:
            self.strengths = self.n0
            self.U = np.array(self.precision) if self.precision else np.linalg.inv(V_SS) / ROWS
        self.grid = np.geomspace(*self.strengths, 301)

    @functools.cached_property
    def prior(self):
        if self.sd:
            return impreg.Prior(self.mean, sd=self.sd, vary="together")
        return impreg.Prior(self.mean, self.n0, precision=self.precision)

    @functools.cached_property
    def fit(self):
        """The sds move together, and an unknown sigma is learnt from the residuals alone."""
        sigma = self.sigma or ("residuals" if self.sd else None)
        return impreg.fit("y ~ a + b + c", self.table, self.prior, weights="w", sigma=sigma)

    @property
    def table(self):
        return dict(zip("abc", self.X.T[1:], strict=True), y=self.y, w=self.weights)

    @property
    def options(self):
        return {"level": self.level, "threshold": self.threshold, "lincoms": self.lincoms}

    def row(self, name):
        weights = self.lincoms.get(name, {name: 1})
        return np.array([weights.get(each, 0.0) for each in NAMES])

    def least_squares(self, name):
        """The estimate, its standard error and its confidence interval."""
        a = self.row(name)
        estimate, se = a @ self.b, self.s * np.sqrt(a @ self.V @ a)
        return estimate, se, (estimate - self.critical * se, estimate + self.critical * se)

    def posterior(self, name, strengths=None):
        n0 = np.reshape(self.grid if strengths is None else strengths, (-1, 1, 1))
        pick = np.eye(len(NAMES))[self.S]
        covariance = np.linalg.inv(self.gram + n0 * (pick.T @ self.U @ pick))
        sums = self.gram @ self.b + n0 * (self.corners @ self.U @ pick)
        a = self.row(name)
        means = np.einsum("ncp,np->nc", sums, covariance @ a)
        return Distributions(self, self.law, means, self.s * np.sqrt(covariance @ a @ a)[:, None])

    def before_data(self, name):
        a = self.row(name)[self.S]
        scales = self.s * np.sqrt(a @ np.linalg.inv(self.U) @ a / self.grid)
        return Distributions(self, stats.norm(), (self.corners @ a)[None], scales[:, None])

    def sceptic(self, name):
        estimate, se, _ = self.least_squares(name)
        return max(0, ROWS * (((estimate - self.threshold) / se / self.critical) ** 2 - 1))

    def tipping(self, name):
        def clearance(strengths):
            lower, upper = self.posterior(name, strengths).ends
            return np.maximum(
                lower.min(axis=1) - self.threshold, self.threshold - upper.max(axis=1)
            )

        strengths = np.append(0, np.geomspace(1e-3, 1e8, 2000))
        reached = np.flatnonzero(clearance(strengths) <= 0)
        if len(reached) == 0:
            return np.inf
        if reached[0] == 0:
            return 0
        return optimize.brentq(
            lambda n0: clearance(n0)[0], *strengths[reached[0] - 1 : reached[0] + 1]
        )

    @property
    def unit(self):
        """The unit in which the strength was stated."""
        if not self.sd:
            return "n0"
        return "sd" if len(self.sd) == 1 else "factor"

    def posterior_at(self, name, value):
        """The posteriors at one value of `unit`. A factor scales the whole range of sds."""
        if self.unit == "factor":
            return self.posterior(name, self.grid[::10] / value**2)
        if self.unit == "sd":
            return self.posterior(name, self.s**2 / (value**2 * self.U[0, 0]))
        return self.posterior(name, value)

    def changes(self, name):
        """The values of `unit` at which the verdict changes, by a scan and then bisection."""
        found = []
        values = np.geomspace(1e-3, 1e6 if self.unit == "n0" else 1e3, 250)
        verdicts = [self.posterior_at(name, value).verdict for value in values]
        for index in np.flatnonzero(np.not_equal(verdicts[:-1], verdicts[1:])):
            low, high = values[index : index + 2]
            for _ in range(25):
                middle = (low + high) / 2
                is_same = self.posterior_at(name, middle).verdict == verdicts[index]
                low, high = (middle, high) if is_same else (low, middle)
            found.append(low)
        return found

    def sceptic_sd(self, name):
        """The closed form, which holds when sigma is known or comes from the residuals."""
        return self.least_squares(name)[1] * np.sqrt(ROWS / self.sceptic(name))

    def conflict(self, name):
        """The distance to the prior means, and its p under the weakest and the strongest prior."""
        estimate, se, _ = self.least_squares(name)
        distance = abs(estimate - np.clip(estimate, *self.mean[name]))
        prior_scales = self.before_data(name).scales[[0, -1], 0]
        return distance, *(2 * self.law.sf(distance / np.hypot(se, prior_scales)))

    def joint_conflict(self):
        """The tail probabilities under the weakest and the strongest prior."""
        count, tails = len(self.S), []
        for n0 in self.strengths:
            spread = self.s**2 * (self.V[np.ix_(self.S, self.S)] + np.linalg.inv(n0 * self.U))
            root = np.linalg.inv(np.linalg.cholesky(spread))
            box = np.transpose(list(self.mean.values()))
            least = 2 * optimize.lsq_linear(root, root @ self.b[self.S], box, "bvls").cost
            if self.sigma:
                tails.append(stats.chi2.sf(least, count))
            else:
                tails.append(stats.f.sf(least / count, count, self.df))
        return tails

    def degree(self, p_weakest, p_strongest):
        if p_weakest < 1 - self.level:
            return "full"
        return "partial" if p_strongest < 1 - self.level else "none"


class Distributions:
    """One quantity's distributions, with a row for each strength and a column for each corner."""

    def __init__(self, problem, law, means, scales):
        self.law, self.means, self.scales, self.threshold = law, means, scales, problem.threshold
        margin = law.ppf((1 + problem.level) / 2) * scales
        self.ends = means - margin, means + margin
        self.mean = means.min(), means.max()
        self.sd = scales.min() * law.std(), scales.max() * law.std()
        self.interval = self.ends[0].min(), self.ends[1].max()
        self.above = 1 - np.array(self.at_most(self.threshold)[::-1])

    def at_most(self, value):
        scores = (value - self.means) / self.scales
        return self.law.cdf([scores.min(), scores.max()])

    @property
    def side(self):
        """The side that the verdict is about: where the intervals that clear the threshold lie."""
        above, below = (self.ends[0] > self.threshold).any(), (self.ends[1] < self.threshold).any()
        return None if above == below else "above" if above else "below"

    @property
    def verdict(self):
        above, below = self.ends[0] > self.threshold, self.ends[1] < self.threshold
        if above.all():
            return "above"
        if below.all():
            return "below"
        return "prior-dependent" if (above | below).any() else "inconclusive"


DIFFERENCE = {"gap": {"a": 1, "b": -0.5}}
PROBLEMS = {
    "design": Problem(
        {"a": (-1.5, -0.5), "b": (-1, 0.3)}, (5, 60), level=0.9, threshold=0.1, lincoms=DIFFERENCE
    ),
    "two sds": Problem(
        {"a": (-0.4, 0.1), "b": (0.2, 0.6)}, sd={"a": (0.2, 0.6), "b": (0.3, 0.9)}, level=0.8
    ),
    "one sd": Problem({"a": (-0.3, 0.2)}, sd={"a": (0.25, 0.75)}),
    "precision": Problem(
        {"b": (1.5, 2), "c": (-0.2, 0.4)}, (2, 9), precision=[[2, 0.5], [0.5, 1]], sigma=1.5
    ),
    "agreeing": Problem({"b": (-1.2, -0.6)}, (10, 30), threshold=-0.05),
    "reversed up": Problem({"b": (2, 3)}, (200, 400)),
    "reversed down": Problem({"a": (-3, -2)}, (200, 400)),
    "carried by the prior": Problem({"c": (0.6, 0.9)}, (30, 90)),
    "inconclusive": Problem({"c": (-0.1, 0.1)}, (1, 4)),
    "both in conflict": Problem({"a": (4, 5), "b": (-5, -4)}, (20, 30)),
}
