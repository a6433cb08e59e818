"""Figures on the user's axes, and what Walter's note adds to his means."""

import itertools

import numpy as np
import pytest
from matplotlib.figure import Figure

import impreg
from impreg.fitted import inference_of
from impreg.report.figures import drawing
from impreg.report.figures.figure_data import KINDS, drawing_of
from impreg.report.numbers import PLAIN

MEANS = {"c": (0, 3), "a": (1, 2), "b": (-1, 1)}
X = np.random.default_rng(1).normal(size=(20, 3)) @ np.triu(np.ones((3, 3)))
Z = X @ [1, 2, 3] + np.random.default_rng(2).normal(size=20)
DATA = {"z": Z, **dict(zip("abc", X.T, strict=True))}


def walters(n0=(5, 20), sigma=1.5):
    return impreg.fit("z ~ 0 + a + b + c", DATA, impreg.Prior(MEANS, n0=n0), sigma=sigma)


@pytest.mark.parametrize("kind", KINDS)
def test_axes_get_the_marks_of_the_whole_figure(kind):
    whole, mine = walters().plot(kind), Figure(layout="constrained")
    axes = mine.subplots(1, len(whole.axes))
    assert walters().plot(kind, ax=axes) is mine
    for own, given in zip(whole.axes, mine.axes, strict=True):
        assert given.axis() == own.axis()
        assert len(given.patches) == len(own.patches)
        assert [line.get_xydata().tolist() for line in given.lines] == [
            line.get_xydata().tolist() for line in own.lines
        ]


def test_wrong_axes_are_refused_before_anything_is_drawn():
    axes = Figure().subplots()
    with pytest.raises(impreg.ImpregError, match="this figure has 3; got 1"):
        walters().plot("strength", ax=axes)
    with pytest.raises(impreg.ImpregError, match="must be Matplotlib axes"):
        walters().plot(ax=axes.figure)
    assert not axes.lines


def test_the_canonical_sets_are_the_notes_four_steps_on_every_corner():
    figure = drawing_of(inference_of(walters()), "canonical", PLAIN, coefficients=["c", "a"])
    shapes = {mark.style: np.array([mark.x, mark.y]).T for mark in figure.panels[0].marks}
    corners = np.array(list(itertools.product(*(MEANS[name] for name in "abc"))))
    y0 = corners @ X.T @ X / (20 * 1.5**2)
    y1 = np.vstack([(n0 * y0 + X.T @ Z / 1.5**2) / (n0 + 20) for n0 in (5, 11, 20)])
    angles = np.linspace(0, 2 * np.pi, 90)
    directions = np.array([np.cos(angles), np.sin(angles)])
    for style, points in (drawing.PRIOR_AREA, y0), (drawing.POSTERIOR_AREA, y1):
        reach = (points[:, [2, 0]] @ directions).max(axis=0)
        assert (shapes[style] @ directions).max(axis=0) == pytest.approx(reach)


def test_n1_and_the_covariance_are_the_notes():
    fit = walters()
    assert fit.n1 == (25, 40)
    for matrix, n1 in zip(fit.posterior_cov(), (40, 25), strict=True):
        assert matrix.to_numpy() == pytest.approx(20 * 1.5**2 / n1 * np.linalg.inv(X.T @ X))


@pytest.mark.parametrize("sigma", [None, impreg.InverseGamma(2, 1)])
def test_the_covariance_gives_the_sds_of_any_combination(sigma):
    fit, weights = walters(sigma=sigma), np.array([1, -2, 0.5])
    row = fit.lincom(dict(zip("abc", weights, strict=True)))
    sds = [np.sqrt(weights @ matrix @ weights) for matrix in fit.posterior_cov()]
    assert sds == pytest.approx([row.sd_lower, row.sd_upper])


def test_other_priors_have_neither(fit):
    assert fit.n1 is None
    for ask in fit.posterior_cov, lambda: fit.plot("canonical"):
        with pytest.raises(impreg.ImpregError, match="n0 alone, on every coefficient"):
            ask()
