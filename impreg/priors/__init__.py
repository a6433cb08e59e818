"""Priors as users state them, and as they fall on a model's coefficients."""

from impreg.priors.prior import Prior
from impreg.priors.sigma import InverseGamma, Sigma

__all__ = ["InverseGamma", "Prior", "Sigma"]
