"""Least squares reduces the rows to a small summary, which merges across blocks and machines."""

from impreg.least_squares.estimates import Estimates, LeastSquares
from impreg.least_squares.solver import solve_least_squares

__all__ = ["Estimates", "LeastSquares", "solve_least_squares"]
