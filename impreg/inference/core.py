"""The data and a set of priors brought together: what a fit is, before it is asked anything."""

import dataclasses
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from impreg.arguments import Range, number
from impreg.arrays import Floats
from impreg.errors import ImpregError, shown
from impreg.likelihood.cross_check import CrossCheck
from impreg.likelihood.summary import DataSummary
from impreg.parallel import serial_blas
from impreg.posterior.prior_box import Quantities
from impreg.priors import Prior, Sigma
from impreg.priors.placement import checked_prior
from impreg.priors.resolution import resolve_prior
from impreg.priors.sigma import checked_sigma, estimated_noise

What = str | Mapping[str, float]
Threshold = float | Mapping[str, float]


class Inference:
    """`prior` and `given_sigma` are as stated. `priors` and `noise` are the same, as numbers.

    `bounded` names what has a prior, in the prior's order. Nothing here changes once it is made.
    """

    def __init__(self, data: DataSummary, prior: Prior, sigma: Sigma = None) -> None:
        self.data, self.prior, self.given_sigma = data, checked_prior(prior), checked_sigma(sigma)
        self.noise = estimated_noise(data, self.given_sigma)
        with serial_blas(len(data.names)):
            self.bounded, self.priors = resolve_prior(prior, data, self.given_sigma, self.noise)

    def __reduce__(self) -> tuple[Any, ...]:
        return Inference, (self.data, self.prior, self.given_sigma)

    def with_prior(self, prior: Prior) -> "Inference":
        return Inference(self.data, prior, self.given_sigma)

    def with_cross_check(self, check: CrossCheck) -> "Inference":
        if not isinstance(check, CrossCheck):
            raise ImpregError(f"check must be the result of cross_check; got {shown(check)}.")
        checked = [row.ls for row in check.coefficients if row.ls is not None]
        if check.passed and checked != self.data.estimates.coefficients.tolist():
            raise ImpregError("That cross-check was run on another fit. Run it on this one.")
        data = dataclasses.replace(self.data, cross_check=check)
        return Inference(data, self.prior, self.given_sigma)

    @property
    def n0(self) -> Range:
        return Range(*self.priors.n0)

    @cached_property
    def coefficients(self) -> Quantities:
        """The estimable coefficients, as quantities to ask about."""
        return self.priors.box.quantities()

    def quantity(self, what: What) -> Quantities:
        return self.priors.box.quantities(self.data.coefficients.combination(what))

    def thresholds(self, threshold: Threshold) -> Floats:
        """Return the threshold of each estimable coefficient."""
        coefficients = self.data.coefficients
        return coefficients.thresholds(threshold)[coefficients.estimable]

    def threshold_of(self, what: What, threshold: Threshold) -> float:
        """Return the one threshold that applies to a quantity."""
        if not isinstance(what, str):
            return number(threshold, "For a linear combination, threshold")
        coefficients = self.data.coefficients
        return float(coefficients.thresholds(threshold)[coefficients.place(what)])
