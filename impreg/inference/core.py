"""The data and a set of priors brought together: what a fit is, before it is asked anything."""

import dataclasses
from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np

from impreg.arguments import Range, by_name, number
from impreg.arrays import Columns, Floats, Mask, scattered
from impreg.errors import ImpregError, listing, shown
from impreg.likelihood.cross_check import CrossCheck
from impreg.likelihood.summary import DataSummary
from impreg.parallel import serial_blas
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import PriorSet
from impreg.priors import Prior, Sigma
from impreg.priors.identification import weight_matrix
from impreg.priors.placement import PlacedPrior, checked_prior
from impreg.priors.resolution import resolve_prior
from impreg.priors.sigma import checked_sigma, estimated_noise
from impreg.priors.strength_scale import StrengthScale, strength_scale

What = str | Mapping[str, float]
Threshold = float | Mapping[str, float]

_NEEDS_A_PRIOR = (
    "This question needs a prior, and the fit has none. Give it one with with_prior, or use "
    "breakdown or verdict_map, which say which priors would overturn a result."
)


class Inference:
    """`stated_prior` and `given_sigma` are as stated. `priors` and `noise` are those as numbers.

    `placed` and `bounded` hold and name what has a prior. A fit may have none, and then asking for
    `prior` or `priors` is the user's error. Nothing here changes once it is made.
    """

    def __init__(self, data: DataSummary, prior: Prior | None, sigma: Sigma = None) -> None:
        self.data, self.stated_prior = data, checked_prior(prior)
        self.given_sigma = checked_sigma(sigma)
        self.noise = estimated_noise(data, self.given_sigma)
        self.placed: list[PlacedPrior] = []
        self._priors: PriorSet | None = None
        if prior is not None:
            with serial_blas(len(data.names)):
                self.placed, self._priors = resolve_prior(prior, data, self.given_sigma, self.noise)
            if data.coefficient_df is not None:
                self.noise = self.noise._replace(df=data.df_of(weight_matrix(self.placed, data)))
        self.bounded = tuple(each.name for each in self.placed)

    def __reduce__(self) -> tuple[Any, ...]:
        data = dataclasses.replace(self.data, new_columns=None)
        return Inference, (data, self.stated_prior, self.given_sigma)

    def with_prior(self, prior: Prior | None) -> "Inference":
        return Inference(self.data, prior, self.given_sigma)

    def with_cross_check(self, check: CrossCheck) -> "Inference":
        if not isinstance(check, CrossCheck):
            raise ImpregError(f"check must be the result of cross_check; got {shown(check)}.")
        checked = [row.ls for row in check.coefficients if row.ls is not None]
        if check.passed and checked != self.data.estimates.coefficients.tolist():
            raise ImpregError("That cross-check was run on another fit. Run it on this one.")
        data = dataclasses.replace(self.data, cross_check=check)
        return Inference(data, self.stated_prior, self.given_sigma)

    @property
    def prior(self) -> Prior:
        if self.stated_prior is None:
            raise ImpregError(_NEEDS_A_PRIOR)
        return self.stated_prior

    @property
    def priors(self) -> PriorSet:
        if self._priors is None:
            raise ImpregError(_NEEDS_A_PRIOR)
        return self._priors

    @cached_property
    def strength_scale(self) -> StrengthScale:
        asked = self.prior, self.placed, self.priors
        return strength_scale(*asked, self.data, self.given_sigma, self.noise)

    @property
    def sigma(self) -> float:
        """This is σ̂ as it is reported. A robust covariance already includes the errors' scale."""
        if self.data.provenance.is_robust and self.data.residual_sd is not None:
            return self.data.residual_sd
        return self.noise.sigma

    @property
    def n0(self) -> Range:
        return Range(*self.priors.n0)

    @property
    def bounded_combinations(self) -> tuple[str, ...]:
        """The prior's keys that are combinations, and so have no row among the coefficients."""
        return tuple(each.name for each in self.placed if each.place is None)

    @cached_property
    def coefficients(self) -> Quantities:
        """The estimable coefficients, as quantities to ask about."""
        return self.priors.box.quantities()

    def quantity(self, what: What) -> Quantities:
        return self.quantities(self.data.coefficients.combination(what))

    def quantities(self, weights: Floats) -> Quantities:
        """Describe rows of weights on the estimable coefficients, if each has a posterior."""
        if (is_unbounded := self.is_unbounded(weights)).any():
            is_free = weights[is_unbounded].any(axis=0) & self.is_unbounded(np.eye(len(weights.T)))
            names = self.data.estimable_names[is_free]
            raise ImpregError(
                f"The data give {listing(names)} no finite estimate (separation), and the prior "
                "leaves that free, so it has no posterior. Put the prior on it, by sd."
            )
        return self.priors.box.quantities(weights)

    def is_unbounded(self, weights: Floats) -> Mask:
        """Tell which rows of weights have no posterior: neither data nor prior hold them in."""
        if self.data.profiles and self.placed:
            # Several priors are never on separated coefficients, so any one's profile will do.
            profile = self.data.profile_of(weight_matrix(self.placed[:1], self.data)[0])
            assert profile is not None
            return profile.leaves_unbounded(weights)
        return np.zeros(len(weights), dtype=bool)

    @property
    def without_posterior(self) -> list[str]:
        """Name the separated coefficients that the prior leaves free."""
        if not self.data.profiles:
            return []
        names = self.data.estimable_names
        return list(map(str, names[self.is_unbounded(np.eye(len(names)))]))

    def on_all_columns(self, columns: Columns) -> Columns:
        """Add an empty row for each aliased column to a table of the estimable coefficients."""
        if not self.data.coefficients.aliased:
            return columns
        estimable = self.data.estimates.estimable
        return {name: scattered(each, estimable, len(estimable)) for name, each in columns.items()}

    def thresholds(self, threshold: Threshold) -> Floats:
        """Return the threshold of each estimable coefficient."""
        coefficients = self.data.coefficients
        own = self._of_coefficients(threshold)
        return coefficients.thresholds(own)[coefficients.estimable]

    def threshold_of(self, what: What, threshold: Threshold) -> float:
        """Return the one threshold that applies to a quantity. Keys may be combinations too."""
        coefficients = self.data.coefficients
        if not hasattr(threshold, "items"):
            return number(threshold, "threshold")
        named = by_name(threshold, "threshold", '{"x": 4}')
        own = {key: value for key, value in named.items() if coefficients.has(key)}
        others = {key: coefficients.weights(key) for key in named if key not in own}
        if isinstance(what, str) and coefficients.has(what):
            return float(coefficients.thresholds(own)[coefficients.place(what)])
        weights = coefficients.weights(what)
        for key, theirs in others.items():
            if theirs == weights:
                return number(named[key], f'threshold["{key}"]')
        if not (isinstance(what, str) or others):
            raise ImpregError(
                "For a linear combination, threshold must be a number, or have the combination "
                f"as a key; got {shown(threshold)}."
            )
        return 0.0

    @property
    def _bounded_weights(self) -> list[dict[int, float]]:
        return [dict(each.weights) for each in self.placed if each.place is None]

    def _of_coefficients(self, threshold: Any) -> Any:
        """Leave out the thresholds of the bounded combinations, however they are spelt."""
        if not (hasattr(threshold, "items") and self._bounded_weights):
            return threshold
        coefficients = self.data.coefficients
        return {
            key: value
            for key, value in by_name(threshold, "threshold", '{"x": 4}').items()
            if coefficients.has(key) or coefficients.weights(key) not in self._bounded_weights
        }
