"""The set of posterior means of two quantities, as polygons to draw."""

from itertools import pairwise

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.conjugate.general import ConjugateSet

_STRENGTHS = 65  # where the outline curves, it is drawn through this many strengths


def mean_region(posteriors: ConjugateSet) -> list[Floats]:
    """Return convex polygons, each (vertices, 2), whose union is the set."""
    model, (low, high) = posteriors.model, posteriors.model.n0
    count = 2 if model.is_proportional or low == high else _STRENGTHS
    n0 = posteriors.axis(low, high).strength(np.linspace(0, 1, count))
    gradients = posteriors.gradient(np.arange(2), n0[None]).swapaxes(0, 1)
    outlines = [
        posteriors.quantities.estimate
        + gradient @ model.box.disagreement
        + cube_outline(gradient * model.box.radius)
        for gradient in gradients
    ]
    return [convex_hull(np.vstack(pair)) for pair in pairwise(outlines)]


def convex_hull(points: Floats) -> Floats:
    """Return the vertices, in order, of the least convex polygon that holds some (n, 2) points."""
    from scipy.spatial import ConvexHull, QhullError

    extent = np.ptp(points, axis=0)
    try:
        return points[ConvexHull((points - points[0]) / np.where(extent > 0, extent, 1)).vertices]
    except QhullError:  # a segment, or a point
        along = points[:, extent.argmax()]
        return points[[along.argmin(), along.argmax()]]


def cube_outline(generators: Floats) -> Floats:
    """Return the vertices of the image of a cube under a (2, s) matrix."""
    upward = np.where(np.arctan2(generators[1], generators[0]) < 0, -generators, generators).T
    edges = upward[np.argsort(np.arctan2(np.abs(upward[:, 1]), upward[:, 0]))]
    half = 2 * np.cumsum(edges, axis=0) - edges.sum(axis=0)
    return np.vstack([half, -half])
