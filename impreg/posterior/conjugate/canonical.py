"""The canonical parameter of Walter's note, for a design prior on every coefficient."""

from typing import NamedTuple

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.posterior.conjugate.region import convex_hull, cube_outline
from impreg.posterior.sets import PriorSet


class CanonicalSets(NamedTuple):
    """The sets of two canonical parameters, as convex polygons shaped (vertices, 2)."""

    prior: Floats
    posterior: Floats
    data: Floats  # (2,) the point towards which the update moves the prior set


def canonical_ranges(priors: PriorSet, rows: int, sigma: float) -> tuple[Floats, Floats]:
    """Return the (2, p) ranges of y0 and y1."""
    box, translate = priors.box, _translation(priors, rows, sigma)
    centre = translate @ (box.lower + box.radius)
    y0 = centre + np.outer([-1, 1], np.abs(translate) @ box.radius)
    y1 = _updated(priors, y0, translate @ box.estimates, rows)
    return y0, np.array([y1[:, 0].min(axis=0), y1[:, 1].max(axis=0)])


def canonical_sets(priors: PriorSet, rows: int, sigma: float, pair: Integers) -> CanonicalSets:
    """Carry the box's corners through the update, for the coefficients at two positions."""
    box, translate = priors.box, _translation(priors, rows, sigma)[pair]
    y0 = translate @ (box.lower + box.radius) + cube_outline(translate * box.radius)
    data = translate @ box.estimates
    # Each corner moves along a straight line as n0 varies, so the two ends span the whole set.
    y1 = np.vstack(list(_updated(priors, y0, data, rows)))
    return CanonicalSets(convex_hull(y0), convex_hull(y1), data)


def _translation(priors: PriorSet, rows: int, sigma: float) -> Floats:
    """Return the matrix that takes means, in the box's order, to y in the model's order."""
    box = priors.box
    return (box.factor.T @ box.factor / (rows * sigma**2))[np.argsort(box.bounded)]


def _updated(priors: PriorSet, y0: Floats, data: Floats, rows: int) -> Floats:
    """Return y1 under the weakest and the strongest prior."""
    return np.array([(n0 * y0 + rows * data) / (n0 + rows) for n0 in priors.n0])
