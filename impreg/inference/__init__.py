"""The data and a set of priors brought together, and the questions that they answer by name."""

from impreg.inference.core import Inference

__all__ = ["Inference"]
