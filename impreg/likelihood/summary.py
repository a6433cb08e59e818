"""All that a fit keeps of its data."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from impreg.arrays import Floats
from impreg.design.recipe import Recipe
from impreg.design.structure import Design
from impreg.least_squares import Estimates, LeastSquares
from impreg.likelihood.coefficients import Coefficients
from impreg.likelihood.cross_check import CrossCheck
from impreg.likelihood.provenance import Provenance
from impreg.posterior.own_df import least_df
from impreg.posterior.profile.curve import Profile


@dataclass(frozen=True, eq=False)
class DataSummary:
    """Estimates with a root of their covariance, and whatever else their source can offer.

    Code asks for the part that it needs, and not where the summary came from.
    """

    design: Design
    estimates: Estimates  # what the posterior is computed from
    df: float  # behind the covariance; infinite where the estimates are taken as normal
    provenance: Provenance
    least_squares: LeastSquares | None = None  # if impreg went through the rows
    recipe: Recipe | None = None  # if new rows can be coded from a formula
    cross_check: CrossCheck | None = None
    inputs: tuple[Path, ...] = ()  # the files that no output may replace; they are not saved
    profiles: tuple[Profile, ...] = ()  # some of them, if the model's real likelihood is used
    coefficient_df: Floats | None = None  # if each estimable one has its own; `df` is the least
    # A Python model's own way from a pandas table to its columns. It is code, so it is not saved.
    new_columns: Callable[[Any], Floats] | None = None

    @property
    def has_likelihood(self) -> bool:
        """Whether a prior on one quantity takes its profile, and not the normal approximation."""
        return self.provenance.model is not None and self.provenance.model.has_likelihood

    def profile_of(self, weights: Floats) -> Profile | None:
        """Find the profile of a combination of the estimable coefficients, if it was traced."""
        for profile in self.profiles:
            factor = profile.multiples(weights[None])[0]
            if not np.isnan(factor):
                return profile.times(factor)
        return None

    def df_of(self, weights: Floats) -> float:
        """Return the fewest degrees of freedom of any coefficient in some rows of weights."""
        if self.coefficient_df is None:
            return self.df
        return float(least_df(self.coefficient_df, weights).min())

    @property
    def residuals(self) -> LeastSquares | None:
        """The fit whose σ² scales the covariance, or None if the covariance is complete."""
        return self.least_squares if self.least_squares is self.estimates else None

    @property
    def residual_sd(self) -> float | None:
        """This is the ordinary fit's estimate of σ, whatever the covariance, if it has one."""
        fit = self.least_squares
        if fit is None or fit.exact:
            return None
        return math.sqrt(fit.rss / self.provenance.residual_df(fit.rows, len(fit.coefficients)))

    @cached_property
    def coefficients(self) -> Coefficients:
        return Coefficients(self.design, self.estimates.estimable)

    @property
    def names(self) -> tuple[str, ...]:
        return self.coefficients.names

    @property
    def estimable_names(self) -> NDArray[np.str_]:
        """The names of the columns that are not aliased, as an array for masks to pick from."""
        return np.array(self.names)[self.estimates.estimable]

    @property
    def nobs(self) -> int:
        return self.estimates.rows
