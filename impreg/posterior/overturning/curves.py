"""The likelihood of one quantity at a time, with flat priors on everything else."""

import math
from typing import NamedTuple, Protocol

import numpy as np
from scipy import special

from impreg.arrays import Floats, Integers
from impreg.parallel import split
from impreg.posterior import student
from impreg.posterior.by_sd.sigma_grid import SigmaGrid, Tension, sigma_grid, single_node

_PIECE_CELLS = 500_000
_RUNS, _RUN = 8, 8
_FINE = 1.3  # a grid with longer steps has few df, and is long for the sake of its tail


class Claims(NamedTuple):
    """Each says that an interval lies above its threshold, or below it if `directions` is -1."""

    rows: Integers
    directions: Floats
    thresholds: Floats
    level: float

    def take(self, which: Integers | slice) -> "Claims":
        return Claims(self.rows[which], self.directions[which], self.thresholds[which], self.level)


class Curves(Protocol):
    """A likelihood curve for each of some quantities. Each claim has a prior mean and sd."""

    @property
    def estimates(self) -> Floats:
        """Where each curve peaks."""

    @property
    def errors(self) -> Floats:
        """About how wide each curve is."""

    def clearance(self, claims: Claims, means: Floats, sds: Floats) -> Floats:
        """Return a smooth score that is positive where a claim holds. An sd may be infinite."""

    def log_masses(self, claims: Claims, means: Floats, sds: Floats) -> Floats:
        """Integrate prior times likelihood on each claim's side and against it, as (2, n) logs."""

    def log_heights(self, rows: Integers, values: Floats) -> Floats:
        """Return the log likelihood at some values, on the same scale as `log_masses`."""


class StudentCurves:
    """Student's t round each estimate, which is a mixture of normals over σ."""

    def __init__(self, estimates: Floats, errors: Floats, df: float) -> None:
        self.estimates, self.errors, self.df = estimates, errors, df

    def clearance(self, claims: Claims, means: Floats, sds: Floats) -> Floats:
        towards, against = self._unscaled_masses(claims, means, sds)
        needed = math.log1p(claims.level) - math.log1p(-claims.level)
        return _about_linear(towards - against) - _about_linear(np.array(needed))

    def log_masses(self, claims: Claims, means: Floats, sds: Floats) -> Floats:
        return self._unscaled_masses(claims, means, sds) - np.log(sds * math.sqrt(2 * math.pi))

    def log_heights(self, rows: Integers, values: Floats) -> Floats:
        errors = self.errors[rows]
        return student.log_density(self.df, (values - self.estimates[rows]) / errors) - np.log(
            errors
        )

    def standardised(
        self, claims: Claims, means: Floats, sds: Floats
    ) -> tuple[Floats, Floats, Floats]:
        """Return the estimates, prior means and prior precisions, with each claim as "above 0"."""
        errors = self.errors[claims.rows]
        estimates = claims.directions * (self.estimates[claims.rows] - claims.thresholds) / errors
        return (
            estimates,
            claims.directions * (means - claims.thresholds) / errors,
            (errors / sds) ** 2,
        )

    def _unscaled_masses(self, claims: Claims, means: Floats, sds: Floats) -> Floats:
        """Leave out the prior's own normalising constant, so that a flat prior has masses too."""
        estimates, means, precisions = self.standardised(claims, means, sds)
        squares, grid = (means - estimates) ** 2, single_node()
        if self.df < math.inf:
            tension = Tension(
                1, *(each.max(initial=0) for each in (precisions, precisions * squares, squares))
            )
            grid = sigma_grid(self.df, tension, (1 - claims.level) / 2)
        grid = grid._replace(log_weights=grid.log_weights - np.logaddexp.reduce(grid.log_weights))
        masses = np.empty((2, len(means)))
        for piece in split(len(means), max(1, _PIECE_CELLS // len(grid.variances))):
            precision, square = precisions[piece, None], squares[piece, None]
            nodes = _nodes_that_count(grid, precision, square)
            variances, logs = grid.variances[nodes], _log_weights(grid, nodes, precision, square)
            strength = precision * variances
            pulled = estimates[piece, None] + strength * means[piece, None]
            scores = pulled / np.sqrt((1 + strength) * variances)
            both = logs + special.log_ndtr([scores, -scores])
            top = both.max(axis=2)
            masses[:, piece] = top + np.log(np.exp(both - top[:, :, None]).sum(axis=2))
        return masses


class ResidualCurves(StudentCurves):
    """The same curves, but a verdict is that of a posterior whose σ ignores the prior."""

    def clearance(self, claims: Claims, means: Floats, sds: Floats) -> Floats:
        estimates, means, precisions = self.standardised(claims, means, sds)
        scores = (estimates + precisions * means) / np.sqrt(1 + precisions)
        return scores - student.critical_value(self.df, claims.level)


def _log_weights(grid: SigmaGrid, nodes: Integers, precision: Floats, square: Floats) -> Floats:
    """Weigh some nodes of σ under a prior whose mean lies at the root of `square` from the data."""
    share = 1 / (1 + precision * grid.variances[nodes])
    return grid.log_weights[nodes] + (np.log(share) - share * precision * square) / 2


def _nodes_that_count(grid: SigmaGrid, precision: Floats, square: Floats) -> Integers:
    """With very many df the grid is long, but any one prior gives weight to a few short runs."""
    count = len(grid.variances)
    if count <= 2 * _RUNS * _RUN or grid.variances[1] > _FINE * grid.variances[0]:
        return np.arange(count)
    firsts = np.arange(0, count, _RUN)
    coarse = _log_weights(grid, np.minimum(firsts + _RUN // 2, count - 1), precision, square)
    best = firsts[np.argpartition(coarse, -_RUNS, axis=1)[:, -_RUNS:]]
    # The last node has no weight to speak of, so it does no harm to take it more than once.
    return np.minimum(best[:, :, None] + np.arange(_RUN), count - 1).reshape(len(best), -1)


def _about_linear(log_odds: Floats) -> Floats:
    """Log odds grow as the square of a distance. A root is found sooner on a straighter scale."""
    return log_odds / (4 + log_odds**2) ** 0.25
