"""A conjugate set of priors in its modes, where the data's precision and its own are diagonal."""

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.prior_box import PriorBox
from impreg.posterior.spectrum import Spectrum, diagonalise


class ConjugateModel:
    """`precision` is that of one pseudo-observation. Without it, it is that of one of the rows.

    `spectrum` is at a strength of 1. The prior's share of a mode is called its weight, w.
    """

    def __init__(
        self, box: PriorBox, n0: tuple[float, float], precision: Floats | None, rows: int
    ) -> None:
        self.box, self.n0 = box, n0
        self.is_proportional = precision is None or len(box.bounded) == 1
        if precision is None:
            self.spectrum = Spectrum(np.full(len(box.bounded), 1 / rows), box.factor, box.root)
        else:
            self.spectrum = diagonalise(box.root, box.factor, precision)

    def data_share(self, n0: Floats) -> Floats:
        """Return 1 − w for each mode, on a new last axis."""
        return 1 / (1 + n0[..., None] * self.spectrum.eigenvalues)

    def prior_share(self, n0: Floats) -> Floats:
        """Return w for each mode, on a new last axis."""
        strength = n0[..., None] * self.spectrum.eigenvalues
        return strength / (1 + strength)
