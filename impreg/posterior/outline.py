"""The convex outline of two quantities' posterior means, for any set of priors."""

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.measures import Mean
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import PriorSet

_DIRECTIONS = 32  # an even number, so that both axes are among them


def mean_outline(priors: PriorSet, pair: Quantities) -> Floats:
    """Return the (vertices, 2) polygon whose sides touch the set of means from outside."""
    lower, upper = priors.posteriors(pair).bounds(Mean())[0]
    widths = np.where(upper > lower, upper - lower, 1.0)
    angles = np.arange(2 * _DIRECTIONS) * np.pi / _DIRECTIONS
    normals = np.column_stack([np.cos(angles), np.sin(angles)])
    mixes = normals[:_DIRECTIONS] / widths
    # The flat part of a quantity has mean 0, so any variance will do for it.
    flat_variance = mixes**2 @ pair.flat_variance
    projected = Quantities(mixes @ (pair.estimate - lower), flat_variance, mixes @ pair.loading)
    shifts = np.zeros(len(mixes))
    if pair.weights is not None:  # weights say what a quantity is, and leave no room for an origin
        projected = projected._replace(estimate=mixes @ pair.estimate, weights=mixes @ pair.weights)
        shifts = mixes @ lower
    least, greatest = priors.posteriors(projected).bounds(Mean())[0] - shifts
    reaches = np.append(greatest, -least)
    neighbours = np.stack([normals, np.roll(normals, -1, axis=0)], axis=1)
    both = np.column_stack([reaches, np.roll(reaches, -1)])
    return lower + widths * np.linalg.solve(neighbours, both[:, :, None])[:, :, 0]
