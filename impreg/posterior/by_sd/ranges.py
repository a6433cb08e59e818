"""The ranges of the prior sds, laid against the data."""

from functools import cached_property

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.by_sd.sigma_grid import Tension
from impreg.posterior.prior_box import PriorBox, Quantities
from impreg.posterior.spectrum import Spectrum, diagonalise_diagonal

_PINNING = 1e6  # the distance from an estimate to its prior mean, in prior sds


class SdRanges:
    """Sds from `narrowest` to `widest`, against data whose error sd is about `sigma`.

    `weakest` and `strongest` are the same ranges as precisions, so a flat prior is 0.
    """

    def __init__(
        self, box: PriorBox, narrowest: Floats, widest: Floats, together: bool, sigma: float
    ) -> None:
        self.box, self.narrowest, self.widest, self.sigma = box, narrowest, widest, sigma
        self.weakest, self.strongest = widest**-2, narrowest**-2
        self.ranged = np.flatnonzero(narrowest < widest)
        self.has_one_strength = together or len(narrowest) == 1 or not self.ranged.size

    @property
    def is_one_prior(self) -> bool:
        return not (self.ranged.size or self.box.radius.any())

    @cached_property
    def strongest_spectrum(self) -> Spectrum:
        return diagonalise_diagonal(self.box.root, self.box.factor, self.sigma**2 * self.strongest)

    @cached_property
    def data_variances(self) -> Floats:
        return self.sigma**2 * self.box.unit_variances

    @cached_property
    def farthest(self) -> Floats:
        """How far each prior mean can be from its estimate."""
        return np.abs(self.box.disagreement) + self.box.radius

    @property
    def reach(self) -> Floats:
        """The prior variance below which each prior starts to matter."""
        return self.data_variances + self.farthest**2

    @cached_property
    def pins_a_coefficient(self) -> bool:
        """Whether a prior is so narrow that the rounding of its estimate could swamp it."""
        return bool(np.max(self.farthest / self.narrowest) > _PINNING)

    def origins(self, quantities: Quantities) -> Floats:
        """Return the values from which posterior means are measured, so that they keep digits."""
        return self.box.at_centre(quantities) if self.pins_a_coefficient else quantities.estimate

    def tension(self, factor: float) -> Tension:
        """Describe the set with every precision multiplied by `factor`."""
        precisions = factor * self.strongest
        return Tension(
            len(precisions),
            share=float(precisions @ self.data_variances),
            by_prior=float(precisions @ self.farthest**2),
            by_data=self._squared_errors,
        )

    def sds_at(self, precisions: Floats) -> Floats:
        """Convert precisions to sds. One within rounding of an end is given as that end."""
        with np.errstate(divide="ignore"):
            sds = precisions**-0.5
        ends = [sds <= self.narrowest * (1 + 1e-12), sds >= self.widest * (1 - 1e-12)]
        return np.select(ends, [self.narrowest, self.widest], sds)

    @cached_property
    def _squared_errors(self) -> float:
        box = self.box
        sides = (box.factor * box.radius)[:, box.radius > 0]
        centre = np.linalg.norm(box.factor @ box.disagreement)
        return float((centre + np.sqrt(np.abs(sides.T @ sides).sum())) / self.sigma) ** 2
