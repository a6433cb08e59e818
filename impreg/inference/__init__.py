"""Fits with named coefficients, and the questions that they answer."""

from impreg.inference.prior import Prior
from impreg.inference.questions import Inference
from impreg.inference.sigma import InverseGamma

__all__ = ["Inference", "InverseGamma", "Prior"]
