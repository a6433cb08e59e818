"""Leamer's bounds on a posterior mean, over every prior covariance between two diagonal ones."""

import numpy as np

from impreg.arrays import Floats
from impreg.posterior.measures import Mean
from impreg.posterior.prior_box import Quantities
from impreg.posterior.profile.priors import ProfilePriors
from impreg.posterior.sets import PriorSet


def extreme_bounds(priors: PriorSet, quantities: Quantities) -> tuple[Floats, Floats]:
    """Return the midpoint and the half-width of each quantity's bounds. The means are fixed."""
    if isinstance(priors, ProfilePriors):  # with one sd, the covariances are those of the set
        lower, upper = priors.posteriors(quantities).bounds(Mean())[0]
        return (lower + upper) / 2, (upper - lower) / 2
    shifts, shrinkages, misfits = [], [], []
    for spectrum in priors.extreme_spectra():
        weights = spectrum.eigenvalues / (1 + spectrum.eigenvalues)
        modes = quantities.loading @ spectrum.from_modes
        gaps = spectrum.to_modes @ priors.box.disagreement
        shifts.append(modes @ (weights * gaps))
        shrinkages.append(modes**2 @ weights)
        misfits.append(weights @ gaps**2)
    product = (shrinkages[1] - shrinkages[0]) * (misfits[1] - misfits[0])
    return quantities.estimate + (shifts[0] + shifts[1]) / 2, np.sqrt(np.abs(product)) / 2
