"""Profile likelihoods, as the curves from which the map and the tipping points are found."""

from collections.abc import Iterator, Sequence

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior import student
from impreg.posterior.overturning.curves import Claims
from impreg.posterior.profile.curve import Profile
from impreg.posterior.profile.quadrature import Posteriors


class ProfileCurves:
    """Each quantity has its own profile, and each posterior is found by quadrature along it."""

    def __init__(self, profiles: Sequence[Profile]) -> None:
        self._profiles = profiles
        self.estimates = np.array([profile.peak for profile in profiles])
        self.errors = np.array([profile.width for profile in profiles])

    def clearance(self, claims: Claims, means: Floats, sds: Floats) -> Floats:
        scores = np.empty(len(means))
        for places, profile in self._by_profile(claims.rows):
            posteriors = Posteriors(profile, means[places], sds[places])
            directions = claims.directions[places]
            ends = posteriors.quantile((1 - directions * claims.level) / 2)
            distances = directions * (ends - claims.thresholds[places])
            scores[places] = distances / posteriors.moments()[1]
            if profile.is_separated:  # a flat prior has no posterior, so the deviance decides
                roots = -directions * profile.signed_root_at(claims.thresholds[places])
                by_deviance = roots - student.critical_value(np.inf, claims.level)
                scores[places] = np.where(np.isinf(sds[places]), by_deviance, scores[places])
        return scores

    def log_masses(self, claims: Claims, means: Floats, sds: Floats) -> Floats:
        masses = np.empty((2, len(means)))
        for places, profile in self._by_profile(claims.rows):
            posteriors = Posteriors(profile, means[places], sds[places])
            below = posteriors.cdf(claims.thresholds[places])
            against = np.where(claims.directions[places] > 0, below, 1 - below)
            shares = np.maximum([1 - against, against], 1e-300)
            masses[:, places] = posteriors.log_evidence + np.log(shares)
        return masses

    def log_heights(self, rows: Integers, values: Floats) -> Floats:
        heights = np.empty(len(rows))
        for places, profile in self._by_profile(rows):
            heights[places] = profile.height_at(values[places])
        return heights

    def _by_profile(self, rows: Integers) -> Iterator[tuple[Integers, Profile]]:
        for row in np.unique(rows):
            yield np.flatnonzero(rows == row), self._profiles[row]
