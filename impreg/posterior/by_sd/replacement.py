"""What happens, at one value of σ, when one coefficient's prior is replaced by another."""

from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats


class Replacement(NamedTuple):
    """An update of rank one.

    Whatever has the covariance c with the coefficient gains `shift`·c in its mean, and loses
    `shrinkage`·c² of its variance. The node of σ gains `log_weight`.
    """

    shift: Floats
    shrinkage: Floats
    log_weight: Floats


def replacement(
    mean: Floats, variance: Floats, old: tuple[Floats, Floats], new: tuple[Floats, Floats]
) -> Replacement:
    """`mean` and `variance` are the coefficient's posterior. Each prior is a mean and precision."""
    old_away, new_away = old[0] - mean, new[0] - mean
    old_force, new_force = old[1] * old_away, new[1] * new_away
    added, force = new[1] - old[1], new_force - old_force
    stiffness = np.maximum(1 + added * variance, 1e-14)  # rounding may have taken it below zero
    shift = force / stiffness
    fit = variance * force * shift + old_force * old_away - new_force * new_away
    return Replacement(shift, added / stiffness, (fit - np.log(stiffness)) / 2)
