"""Evidence and a set of priors brought together: what a fit is, before it is asked anything."""

import dataclasses
import math
from functools import cached_property
from typing import Any, NoReturn, Self

from impreg.arrays import Floats
from impreg.errors import ImpregError, shown
from impreg.inference.arguments import Range
from impreg.inference.cross_check import CrossCheck
from impreg.inference.evidence import Evidence
from impreg.inference.meanings import column_meanings, reference_levels
from impreg.inference.placement import checked_prior, place_prior
from impreg.inference.prior import Prior
from impreg.inference.sigma import InverseGamma, Sigma, checked_sigma, estimated_noise
from impreg.parallel import serial_blas
from impreg.posterior.conjugate import ConjugateFamily
from impreg.posterior.family import Family
from impreg.posterior.model import Model, Noise
from impreg.posterior.proportional import ProportionalFamily


class Update:
    evidence: Evidence
    prior: Prior
    given_sigma: Sigma
    bounded: tuple[str, ...]  # the coefficients that have a prior, in its order
    _noise: Noise
    _model: Model

    def __init__(self, evidence: Evidence, prior: Prior, sigma: Sigma = None) -> None:
        prior, sigma = checked_prior(prior), checked_sigma(sigma)
        noise = estimated_noise(evidence, sigma)
        bounded, priors = place_prior(prior, evidence, sigma, noise.sigma)
        with serial_blas(len(evidence.names)):
            model = Model(evidence.least_squares, priors)
        self.__dict__.update(
            evidence=evidence,
            prior=prior,
            given_sigma=sigma,
            bounded=bounded,
            _noise=noise,
            _model=model,
        )

    def __setattr__(self, name: str, value: object = None) -> NoReturn:
        raise AttributeError("A fit cannot be changed. with_prior gives a new one.")

    __delattr__ = __setattr__

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self.evidence, self.prior, self.given_sigma)

    def with_prior(self, prior: Prior) -> Self:
        """The same data under another prior. The rows are not read again."""
        return type(self)(self.evidence, prior, self.given_sigma)

    def with_cross_check(self, check: CrossCheck) -> Self:
        """The same fit, with the result of `impreg.r.cross_check` for its reports."""
        if not isinstance(check, CrossCheck):
            raise ImpregError(f"check must be the result of cross_check; got {shown(check)}.")
        checked = [row.ls for row in check.coefficients if row.ls is not None]
        if check.passed and checked != self.evidence.least_squares.coefficients.tolist():
            raise ImpregError("That cross-check was run on another fit. Run it on this one.")
        evidence = dataclasses.replace(self.evidence, cross_check=check)
        return type(self)(evidence, self.prior, self.given_sigma)

    @property
    def nobs(self) -> int:
        """The rows used: those that are complete and have a positive weight."""
        return self.evidence.least_squares.rows

    @property
    def df_residual(self) -> float:
        """Rows less estimable coefficients. For estimates, their `df`, or else infinity."""
        df = self.evidence.df
        return int(df) if math.isfinite(df) and df == int(df) else df

    @property
    def sigma(self) -> float:
        """σ̂: the number that was given, or else the residual standard error."""
        return self._noise.sigma

    @property
    def n0(self) -> Range:
        """The prior's strength in observations, also when it was stated as `sd`."""
        return Range(*self._model.priors.n0)

    @property
    def formula(self) -> str | None:
        return self.evidence.provenance.formula

    @property
    def names(self) -> tuple[str, ...]:
        """Of all the coefficients, in the model's order."""
        return self.evidence.names

    @property
    def aliased(self) -> tuple[str, ...]:
        """The columns that were left out as collinear."""
        return self.evidence.coefficients.aliased

    @property
    def meanings(self) -> dict[str, str]:
        """What a main effect measures, such as "FT minus Cont"."""
        return column_meanings(self.evidence.design, self.evidence.least_squares)

    @property
    def reference_levels(self) -> dict[str, str]:
        return reference_levels(self.evidence.design, self.evidence.least_squares)

    def posteriors(self, combinations: Floats | None = None, noise: Floats | float = 0.0) -> Family:
        """Of the rows of a (q, p) matrix, or of every coefficient. `noise`·σ² is added variance."""
        model, sigma = self._model, self.given_sigma
        quantities = model.quantities(combinations)
        quantities = quantities._replace(flat_variance=quantities.flat_variance + noise)
        if isinstance(sigma, InverseGamma):
            floor = 2 * sigma.scale + model.least_squares.rss
            df = 2 * sigma.shape + self.evidence.df + len(self.bounded)
            return ConjugateFamily(model, quantities, floor, df)
        kind = ProportionalFamily if model.is_proportional else Family
        return kind(model, quantities, self._noise)

    def _family_of(self, what: object) -> Family:
        return self.posteriors(self.evidence.coefficients.combination(what))

    @cached_property
    def _every_coefficient(self) -> Family:
        return self.posteriors()
