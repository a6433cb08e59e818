"""A conjugate set of priors in its modes, where the data's precision and its own are diagonal."""

from functools import cached_property

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.prior_box import PriorBox
from impreg.posterior.spectrum import Spectrum


class ConjugateModel:
    """`spectrum` is at a strength of 1. The prior's share of a mode is called its weight, w."""

    def __init__(self, box: PriorBox, n0: tuple[float, float], spectrum: Spectrum) -> None:
        self.box, self.n0, self.spectrum = box, n0, spectrum
        self.is_proportional = spectrum.eigenvalues.min() == spectrum.eigenvalues.max()

    @cached_property
    def modes_per_side(self) -> Floats:
        """How far the modes move as each ranged mean goes from its centre to a side of the box."""
        ranged = np.flatnonzero(self.box.radius)
        return self.spectrum.to_modes[:, ranged] * self.box.radius[ranged]

    def data_share(self, n0: Floats) -> Floats:
        """Return 1 − w for each mode, on a new last axis."""
        return 1 / (1 + n0[..., None] * self.spectrum.eigenvalues)

    def prior_share(self, n0: Floats) -> Floats:
        """Return w for each mode, on a new last axis."""
        strength = n0[..., None] * self.spectrum.eigenvalues
        return strength / (1 + strength)
