"""The conjugate set of priors, behind the `PriorSet` protocol."""

import math
from functools import partial

import numpy as np

from impreg.arrays import Floats
from impreg.posterior import student
from impreg.posterior.conjugate.general import ConjugateSet
from impreg.posterior.conjugate.inverse_gamma import InverseGammaSet
from impreg.posterior.conjugate.model import ConjugateModel
from impreg.posterior.conjugate.proportional import ProportionalSet
from impreg.posterior.conjugate.region import mean_region
from impreg.posterior.measures import Linear
from impreg.posterior.prior_box import Quantities
from impreg.posterior.sets import Noise
from impreg.posterior.spectrum import Spectrum, strength_grid


class ConjugatePriors:
    """Conjugate priors with a σ that is given, or is estimated without them."""

    is_proven = True

    def __init__(self, model: ConjugateModel, noise: Noise) -> None:
        self.model, self.noise = model, noise
        self.box, self.n0 = model.box, model.n0

    def posteriors(self, quantities: Quantities) -> ConjugateSet:
        kind = ProportionalSet if self.model.is_proportional else ConjugateSet
        return kind(self.model, quantities, self.noise)

    def strength_curve(self, quantity: Quantities, n0: Floats, *measures: Linear) -> Floats:
        posteriors = self.posteriors(quantity)
        return posteriors.linear_bounds(partial(posteriors.at_strength, n0=n0), *measures)

    def strength_grid(self) -> Floats:
        eigenvalues = self.model.spectrum.eigenvalues
        distance = np.linalg.norm(self.box.factor @ self.box.disagreement) / self.noise.sigma
        return strength_grid(eigenvalues.max() * (1 + distance), eigenvalues.min())

    def tipping_n0(self, quantities: Quantities, level: float, threshold: Floats) -> Floats:
        posteriors = self.posteriors(quantities)
        towards = np.where(quantities.estimate > threshold, -1.0, 1.0)
        t = student.critical_value(posteriors.df, level)
        return posteriors.first_touch(towards, t, threshold)

    def mean_region(self, pair: Quantities) -> list[Floats]:
        return mean_region(self.posteriors(pair))

    def prior_scales(self, loading: Floats) -> tuple[Floats, float]:
        variances = self._variances(loading @ self.model.spectrum.from_modes)
        sigma, df = self._prior_noise()
        return np.sqrt(variances[::-1]) * sigma, df

    def bounded_variances(self) -> Floats:
        return self._variances(self.model.spectrum.from_modes)

    def extreme_spectra(self) -> tuple[Spectrum, Spectrum]:
        weakest, strongest = map(self.model.spectrum.times, self.n0)
        return weakest, strongest

    def _prior_noise(self) -> Noise:
        return Noise(self.noise.sigma, math.inf)

    def _variances(self, modes: Floats) -> Floats:
        """Return prior variances over σ², at the weakest strength and then the strongest."""
        unit = modes**2 @ (1 / self.model.spectrum.eigenvalues)
        unit[unit == 0] = np.inf  # such a quantity involves only flat coefficients
        with np.errstate(divide="ignore"):
            return unit / np.array(self.n0)[:, None]


class InverseGammaPriors(ConjugatePriors):
    """The fully conjugate model. `noise` is σ after the residuals, and `before` is its prior."""

    def __init__(self, model: ConjugateModel, noise: Noise, before: Noise) -> None:
        super().__init__(model, noise)
        self._before = before

    def posteriors(self, quantities: Quantities) -> ConjugateSet:
        sigma, df = self.noise
        return InverseGammaSet(self.model, quantities, sigma**2 * df, df + len(self.box.bounded))

    def _prior_noise(self) -> Noise:
        return self._before
