"""What happens, at each value of σ, when one coefficient's prior is replaced by another."""

from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats

_LEAST_STIFFNESS = 1e-14  # rounding may have taken it below zero


class Components(NamedTuple):
    """The normal posterior of a quantity at each node of σ, and the node's log weight."""

    log_weight: Floats
    mean: Floats
    variance: Floats


class Coefficient(NamedTuple):
    """A bounded coefficient's posterior at the same nodes."""

    away: Floats  # its prior mean less its posterior mean
    variance: Floats
    shared: Floats  # its covariance with the quantity


class Step(NamedTuple):
    """The way from a coefficient's present prior to another."""

    precision: Floats  # the present one
    added_precision: Floats
    added_mean: Floats


def with_other_sd(now: Components, own: Coefficient, step: Step) -> tuple[Components, Coefficient]:
    """Change the precision alone, which is an update of rank one."""
    stiffness = np.maximum(1 + step.added_precision * own.variance, _LEAST_STIFFNESS)
    after = Coefficient(own.away / stiffness, own.variance / stiffness, own.shared / stiffness)
    force = step.added_precision * after.away
    quantity = Components(
        now.log_weight - (force * own.away + np.log(stiffness)) / 2,
        now.mean + force * own.shared,
        now.variance - step.added_precision * after.shared * own.shared,
    )
    return quantity, after


def with_other_mean(
    now: Components, own: Coefficient, precision: Floats, added: Floats
) -> Components:
    """Change the prior mean alone, which leaves every variance as it is."""
    force = precision * added
    fit = force * (own.variance * (force / 2) - own.away - added / 2)
    return Components(now.log_weight + fit, now.mean + force * own.shared, now.variance)


def with_each_change(
    now: Components, own: Coefficient, step: Step
) -> tuple[Components, Components, Components]:
    """Return the posteriors after a change of the sd alone, of the mean alone, and of both."""
    by_sd, after = with_other_sd(now, own, step)
    by_mean = with_other_mean(now, own, step.precision, step.added_mean)
    other_precision = step.precision + step.added_precision
    return by_sd, by_mean, with_other_mean(by_sd, after, other_precision, step.added_mean)
