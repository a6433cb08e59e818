"""How far the data disagree with the nearest prior, and how much scepticism they withstand."""

import numpy as np

from impreg.arrays import Floats
from impreg.posterior import student
from impreg.posterior.box import minimise_over_box
from impreg.posterior.model import Model, Noise


def conflict_distance(model: Model) -> Floats:
    priors, estimates = model.priors, model.bounded_estimates
    return np.maximum(np.maximum(priors.lower - estimates, estimates - priors.upper), 0)


def conflict_p(model: Model, noise: Noise) -> Floats:
    """Shaped (2, s): under the weakest prior, then the strongest."""
    n0, squares = np.array(model.priors.n0)[:, None], model.spectrum.from_modes**2
    variance = n0 * squares.sum(axis=1) + squares @ (1 / model.spectrum.eigenvalues)
    score = conflict_distance(model) * np.sqrt(n0 / variance) / noise.sigma
    return 2 * student.cdf(noise.df, -score)


def joint_conflict_p(model: Model, noise: Noise) -> tuple[float, float]:
    """Under the weakest prior, then the strongest."""
    if not conflict_distance(model).any():
        return 1.0, 1.0
    weights = model.prior_share(np.array(model.priors.n0))
    to_modes, ranged = model.spectrum.to_modes, model.radius > 0
    # Weights that are all alike leave the nearest mean where it is, so one solution serves.
    roots = np.ones_like(weights[:1]) if model.is_proportional else np.sqrt(weights)
    centre = to_modes @ model.disagreement
    away = minimise_over_box(
        roots[:, :, None] * to_modes[:, ranged],
        roots * centre,
        np.zeros(len(roots)),
        np.zeros((len(roots), ranged.sum())),
        model.radius[ranged],
    )
    sums = np.sum(weights * (centre + away @ to_modes[:, ranged].T) ** 2, axis=1)
    weakest, strongest = sums / (len(centre) * noise.sigma**2)
    return student.f_tail(len(centre), noise.df, weakest), student.f_tail(
        len(centre), noise.df, strongest
    )


def conflict_label(p_weakest: float, p_strongest: float, level: float) -> str:
    if p_weakest < 1 - level:
        return "full"
    return "partial" if p_strongest < 1 - level else "none"


def sceptic_n0(t_statistic: Floats, rows: int, df: float, level: float) -> Floats:
    return np.maximum(0, rows * ((t_statistic / student.critical_value(df, level)) ** 2 - 1))
