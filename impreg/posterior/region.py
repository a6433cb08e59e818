"""The set of posterior means of two quantities, as polygons to draw."""

from itertools import pairwise

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.family import Family

_STRENGTHS = 65  # where the outline curves, it is drawn through this many strengths


def mean_region(family: Family) -> list[Floats]:
    """Convex polygons, each (vertices, 2), whose union is the set."""
    from scipy.spatial import ConvexHull, QhullError

    model, (low, high) = family.model, family.model.priors.n0
    count = 2 if model.is_proportional or low == high else _STRENGTHS
    n0 = family.axis(low, high).strength(np.linspace(0, 1, count))
    gradients = family.gradient(np.arange(2), n0[None]).swapaxes(0, 1)
    outlines = [
        family.quantities.estimate
        + gradient @ model.disagreement
        + _outline(gradient * model.radius)
        for gradient in gradients
    ]
    polygons = []
    for pair in pairwise(outlines):
        points = np.vstack(pair)
        extent = np.ptp(points, axis=0)
        try:
            hull = ConvexHull((points - points[0]) / np.where(extent > 0, extent, 1))
            polygons.append(points[hull.vertices])
        except QhullError:  # a segment, or a point
            along = points[:, extent.argmax()]
            polygons.append(points[[along.argmin(), along.argmax()]])
    return polygons


def _outline(generators: Floats) -> Floats:
    """The vertices of the image of a cube under a (2, s) matrix."""
    upward = np.where(np.arctan2(generators[1], generators[0]) < 0, -generators, generators).T
    edges = upward[np.argsort(np.arctan2(np.abs(upward[:, 1]), upward[:, 0]))]
    half = 2 * np.cumsum(edges, axis=0) - edges.sum(axis=0)
    return np.vstack([half, -half])
