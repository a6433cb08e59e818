"""Least squares as a small, mergeable summary of the rows."""

from impreg.least_squares.solution import LeastSquares
from impreg.least_squares.solver import solve_least_squares

__all__ = ["LeastSquares", "solve_least_squares"]
