"""How far the data disagree with the nearest prior."""

import numpy as np

from impreg.arrays import Floats
from impreg.posterior import student
from impreg.posterior.box_minimum import minimise_over_box
from impreg.posterior.prior_box import PriorBox
from impreg.posterior.profile.priors import ProfileBox, ProfilePriors
from impreg.posterior.sets import Noise, PriorSet
from impreg.posterior.spectrum import Spectrum


def conflict_distance(box: PriorBox) -> Floats:
    """Return how far each bounded estimate lies outside its range of means."""
    if isinstance(box, ProfileBox) and box.profile.is_separated:
        return np.array([np.inf])
    return np.maximum(np.maximum(box.lower - box.estimates, box.estimates - box.upper), 0)


def conflict_p(priors: PriorSet, noise: Noise) -> Floats:
    """Return tail probabilities, shaped (2, s): under the weakest prior, then the strongest."""
    if isinstance(priors, ProfilePriors):
        return priors.conflict_p()
    box = priors.box
    spread = noise.sigma * np.sqrt(box.unit_variances + priors.bounded_variances())
    return 2 * student.cdf(noise.df, -conflict_distance(box) / spread)


def joint_conflict_p(priors: PriorSet, noise: Noise) -> tuple[float, float]:
    """Return the tail probability under the weakest prior, and under the strongest."""
    if isinstance(priors, ProfilePriors):
        weakest, strongest = priors.conflict_p().ravel().tolist()
        return weakest, strongest
    box = priors.box
    if not conflict_distance(box).any():
        return 1.0, 1.0
    count = len(box.bounded)
    weakest, strongest = (
        student.f_tail(count, noise.df, squares / (count * noise.sigma**2))
        for squares in _least_squared_distances(box, priors.extreme_spectra())
    )
    return weakest, strongest


def conflict_label(p_weakest: float, p_strongest: float, level: float) -> str:
    if p_weakest < 1 - level:
        return "full"
    return "partial" if p_strongest < 1 - level else "none"


def _least_squared_distances(box: PriorBox, spectra: tuple[Spectrum, Spectrum]) -> Floats:
    """Measure from the estimates to the nearest prior mean, allowing for the spread of both."""
    weights = np.array([each.eigenvalues / (1 + each.eigenvalues) for each in spectra])
    to_modes = np.array([each.to_modes for each in spectra])
    # Weights that are all alike leave the nearest mean where it is, so one solution serves.
    is_shared = spectra[0].to_modes is spectra[1].to_modes and not np.ptp(weights, axis=1).any()
    weighted = to_modes[:1] if is_shared else np.sqrt(weights)[:, :, None] * to_modes
    is_ranged = box.radius > 0
    nearest = np.tile(box.disagreement, (len(weighted), 1))
    nearest[:, is_ranged] += minimise_over_box(
        weighted[:, :, is_ranged],
        weighted @ box.disagreement,
        np.zeros(len(weighted)),
        np.zeros((len(weighted), is_ranged.sum())),
        box.radius[is_ranged],
    )
    return np.sum(weights * (to_modes @ nearest[:, :, None])[:, :, 0] ** 2, axis=1)
