"""Bounds on the probability of lying between two finite values."""

import math

import numpy as np

from impreg.arrays import Floats
from impreg.posterior import student
from impreg.posterior.family import Family, Goals
from impreg.posterior.search import Grid, maximise, parabola_ceiling


def probability_between(family: Family, above: float, below: float) -> tuple[float, float]:
    """For the first quantity. The scale must not depend on the prior mean."""
    half = (below - above) / 2
    middle = above + half

    def probability(distance: Floats, scale: Floats) -> Floats:
        near, far = (half - distance) / scale, (-half - distance) / scale
        return student.cdf(family.df, near) - student.cdf(family.df, far)

    def overshoots(grid: Grid) -> tuple[Floats, Floats, Floats]:
        """How far the mean can pass the middle, down and up, at the points and between them."""
        rows = np.zeros(len(grid.n0), dtype=int)
        bend = family.mean_bend(rows, family.mode_bends(grid.n0))
        values = []
        for sign in (-1.0, 1.0):
            mean, scale = family.best_posterior(Goals(rows, rows + sign, rows + 0.0), grid.n0)
            values.append(sign * (mean - middle))
        ceilings = [parabola_ceiling(value, bend, grid.step) for value in values]
        return np.array(values), np.array(ceilings), scale

    def least(grid: Grid) -> tuple[Floats, Floats]:
        values, ceilings, scale = overshoots(grid)
        farthest = ceilings.max(axis=0)
        floor = np.minimum(
            probability(farthest, scale[:, :-1]), probability(farthest, scale[:, 1:])
        )
        return -probability(values.max(axis=0), scale), -floor

    def greatest(grid: Grid) -> tuple[Floats, Floats]:
        values, ceilings, scale = overshoots(grid)
        nearest = np.maximum(-ceilings.min(axis=0), 0)
        best_scale = np.clip(_best_scale(family.df, nearest, half), scale[:, 1:], scale[:, :-1])
        return probability(np.maximum(-values.min(axis=0), 0), scale), probability(
            nearest, best_scale
        )

    axis, found = family.axis(*family.model.priors.n0), []
    for survey in (least, greatest):
        n0 = maximise(survey, axis, np.zeros(1), finest=1e-10)
        found.append(
            abs(float(survey(Grid(np.zeros(1, dtype=int), np.tile(n0, (1, 2)), 0.0))[0][0, 0]))
        )
    return found[0], found[1]


def _best_scale(df: float, distance: Floats, half: float) -> Floats:
    """The scale that puts most mass in the window, for a mean this far from its middle."""
    outside = distance > half
    near = np.where(outside, distance - half, 1.0)
    log_ratio, difference = np.log1p(2 * half / near), 4 * half * (near + half)
    if math.isinf(df):
        variance = difference / (2 * log_ratio)
    else:
        variance = (difference / np.expm1(2 * log_ratio / (df + 1)) - near**2) / df
    return np.where(outside, np.sqrt(np.maximum(variance, 0)), 0.0)
