"""Giving a coefficient with no prior the shape of its own profile likelihood.

Given the profiled quantity, any other is taken as normal. That is poor for one that rests on few
events. Under a flat prior its own profile gives its posterior, so the map between the two sets of
quantiles corrects it there, and the same skew serves under every other prior.
"""

from collections.abc import Sequence

import numpy as np
from scipy import special

from impreg.arrays import Floats, Integers
from impreg.posterior.profile.curve import Profile
from impreg.posterior.profile.marginals import Marginal, Marginals, Question
from impreg.posterior.profile.quadrature import Posteriors
from impreg.posterior.profile.reshaping import Reshaping

_SCORES = np.linspace(-4.5, 4.5, 37)
_CHECKED_SCORES = np.array([-2.0, 2.0])
_NEGLIGIBLE = 0.05  # a shift of a 95% interval's end, in sds


class OwnShapes:
    """The prior is on the quantity of `profile`. `others` are all that the fit holds."""

    def __init__(self, profile: Profile, others: Sequence[Profile]) -> None:
        self._profile = profile
        self._others = [
            each
            for each in others
            if np.isnan(profile.multiples(each.weights[None])[0]) and not each.is_separated
        ]
        self._found: dict[int, Reshaping | None] = {}

    def of(self, weights: Floats) -> list[tuple[Integers, Reshaping]]:
        """List each map that is needed, with the rows of weights that it is for."""
        needed: list[tuple[Integers, Reshaping]] = []
        for number, own in enumerate(self._others):
            factors = own.multiples(weights)
            for factor in np.unique(factors[~np.isnan(factors)]).tolist():
                if number not in self._found:
                    self._found[number] = self._reshaping(own)
                if reshaping := self._found[number]:
                    needed.append((np.flatnonzero(factors == factor), reshaping.times(factor)))
        return needed

    def _reshaping(self, own: Profile) -> Reshaping | None:
        rough, real = self._quantiles(own, _CHECKED_SCORES)
        if np.abs(real - rough).max() <= _NEGLIGIBLE:
            return None
        return Reshaping.through(*self._quantiles(own, _SCORES))

    def _quantiles(self, own: Profile, scores: Floats) -> tuple[Floats, Floats]:
        """Return a quantity's quantiles with no prior: as a mixture of normals, and as they are.

        Both are in the mixture's sds from its mean.
        """
        profile, probabilities, ones = self._profile, special.ndtr(scores), np.ones(len(scores))
        mean, sd = profile.peak, np.inf
        if profile.is_separated:
            # With no prior it runs off, and the other's profile was traced with it out there.
            mean, sd = profile.values[0 if profile.open_ends[0] else -1], 0
        marginals = Marginals(profile, np.outer(ones, own.weights))

        def standardised(values_of: Question) -> Floats:
            def question(marginal: Marginal, rows: Integers) -> Floats:
                centre, spread = marginal.moments()
                return (values_of(marginal, rows) - centre) / spread

            return marginals.answers(question, np.arange(len(scores)), mean * ones, sd * ones)

        real = Posteriors(own, own.peak * ones, np.inf * ones).quantile(probabilities)
        return (
            standardised(lambda marginal, rows: marginal.quantile(probabilities[rows])),
            standardised(lambda _, rows: real[rows]),
        )
