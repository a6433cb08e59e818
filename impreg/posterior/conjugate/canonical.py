"""The canonical parameter of Walter's note."""

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.sets import PriorSet


def canonical_ranges(priors: PriorSet, rows: int, sigma: float) -> tuple[Floats, Floats]:
    """Return the (2, p) ranges of y0 and y1, for a design prior on every coefficient."""
    box = priors.box
    translate = (box.factor.T @ box.factor / (rows * sigma**2))[np.argsort(box.bounded)]
    centre = translate @ (box.lower + box.radius)
    y0 = centre + np.outer([-1, 1], np.abs(translate) @ box.radius)
    data = translate @ box.estimates
    y1 = np.array([(n0 * y0 + rows * data) / (n0 + rows) for n0 in priors.n0])
    return y0, np.array([y1[:, 0].min(axis=0), y1[:, 1].max(axis=0)])
