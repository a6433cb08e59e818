"""The set of posterior means of two quantities, as polygons to draw."""

from itertools import pairwise

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.conjugate.general import ConjugateSet

_STRENGTHS = 65  # where the outline curves, it is drawn through this many strengths


def mean_region(posteriors: ConjugateSet) -> list[Floats]:
    """Return convex polygons, each (vertices, 2), whose union is the set."""
    from scipy.spatial import ConvexHull, QhullError

    model, (low, high) = posteriors.model, posteriors.model.n0
    count = 2 if model.is_proportional or low == high else _STRENGTHS
    n0 = posteriors.axis(low, high).strength(np.linspace(0, 1, count))
    gradients = posteriors.gradient(np.arange(2), n0[None]).swapaxes(0, 1)
    outlines = [
        posteriors.quantities.estimate
        + gradient @ model.box.disagreement
        + _outline(gradient * model.box.radius)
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
    """Return the vertices of the image of a cube under a (2, s) matrix."""
    upward = np.where(np.arctan2(generators[1], generators[0]) < 0, -generators, generators).T
    edges = upward[np.argsort(np.arctan2(np.abs(upward[:, 1]), upward[:, 0]))]
    half = 2 * np.cumsum(edges, axis=0) - edges.sum(axis=0)
    return np.vstack([half, -half])
