"""Where each mark of a figure lies, against brute force. Marks are found as a reader finds them."""

import numpy as np
import pytest
from matplotlib.path import Path
from scipy import stats

import impreg
from tests.report import outputs
from tests.report.brute_force import PROBLEMS, ROWS

KEYS = ["design", "two sds", "precision"]
each_problem = pytest.mark.parametrize("problem", [PROBLEMS[key] for key in KEYS], ids=KEYS)


def close(expected):
    return pytest.approx(np.asarray(expected), abs=1e-4)


def keyed(figure, panel, label):
    """The marks that look like the legend's key."""
    (style,) = (key["style"] for key in figure["legend"] if key["label"] == label)
    return [mark for mark in panel["marks"] if mark["style"] == style]


def band(figure, panel, label):
    """A band's positions, and its lower and upper edge at each."""
    (mark,) = keyed(figure, panel, label)
    x, y = np.reshape(mark["x"], (2, -1)), np.reshape(mark["y"], (2, -1))
    assert list(x[0]) == list(x[1][::-1])
    return x[0], np.column_stack([y[0], y[1][::-1]])


def panels(problem, kind):
    figure = outputs.figure(problem.fit, kind, **problem.options)
    assert [panel["title"] for panel in figure["panels"]] == [*problem.mean, *problem.lincoms]
    return [(figure, panel, panel["title"]) for panel in figure["panels"]]


def assert_labels_are_the_ticks(axis, value=float):
    labelled = [float(label.replace(",", "")) for label in axis["tick_labels"]]
    assert len(labelled) >= 2
    assert labelled == pytest.approx([value(tick) for tick in axis["ticks"]])


@each_problem
def test_bounds(problem):
    for figure, panel, name in panels(problem, "bounds"):
        estimate, _, interval = problem.least_squares(name)
        prior, posterior = problem.before_data(name), problem.posterior(name)
        expected = {
            "Prior": (prior.interval, prior.mean),
            "Least squares": (interval, [estimate]),
            "Posterior": (posterior.interval, posterior.mean),
        }
        for label, height in zip(panel["y"]["tick_labels"], panel["y"]["ticks"], strict=True):
            row = [mark for mark in panel["marks"] if set(mark["y"]) == {height}]
            thin, thick = sorted(row, key=lambda mark: mark["style"]["width"])
            ends, means = expected.pop(label)
            seen = np.clip(ends, *panel["x"]["limits"])
            assert thin["x"] == close(seen)
            arrows = [each["x"][1] for each in panel["marks"] if each["y"][1:-1] == (height,)]
            assert arrows == list(seen[seen != ends])
            assert label == "Prior" or not arrows
            assert thick["x"] == close(means)
        assert not expected
        assert keyed(figure, panel, "Range of means")[0]["x"] == close(posterior.mean)
        assert keyed(figure, panel, "Threshold")[0]["x"] == close([problem.threshold] * 2)
        assert_labels_are_the_ticks(panel["x"])


@each_problem
def test_strength(problem):
    for figure, panel, name in panels(problem, "strength"):
        powers, means = band(figure, panel, "Posterior means")
        posteriors = [problem.posterior_at(name, 10**power) for power in powers]
        assert means == pytest.approx(np.array([each.mean for each in posteriors]), abs=1e-3)
        intervals = band(figure, panel, f"{problem.level:.0%} interval")[1]
        expected = np.array([each.interval for each in posteriors])
        assert intervals == pytest.approx(expected, abs=1e-3)
        if problem.unit == "factor":
            assert keyed(figure, panel, "Stated set")[0]["x"] == (0, 0)
        else:
            stated = problem.sd[name] if problem.sd else problem.n0
            assert band(figure, panel, "Stated range")[0] == close(np.log10(stated))
        assert keyed(figure, panel, "Threshold")[0]["y"] == close([problem.threshold] * 2)
        if changes := problem.changes(name):
            lines = keyed(figure, panel, "Tipping point")
            assert [line["x"][0] for line in lines] == pytest.approx(np.log10(changes), abs=1e-3)
        assert_labels_are_the_ticks(panel["x"], lambda power: 10**power)
        assert_labels_are_the_ticks(panel["y"])


def test_a_strength_of_zero_is_at_the_edge_and_the_caption_says_so():
    fit = PROBLEMS["design"].fit
    figure = outputs.figure(fit.with_prior(impreg.Prior({"a": 0}, (0, 10))), "strength")
    (panel,) = figure["panels"]
    assert band(figure, panel, "Stated range")[0] == close([panel["x"]["limits"][0], 1])
    assert "flat prior in the set is drawn at the edge" in figure["caption"]
    assert "the edge" not in outputs.figure(fit, "strength")["caption"]


@each_problem
def test_distribution(problem):
    for figure, panel, name in panels(problem, "distribution"):
        stages = {"Prior": problem.before_data(name), "Posterior": problem.posterior(name)}
        for label, distributions in stages.items():
            values, edges = band(figure, panel, label)
            assert edges[::4] == close([distributions.at_most(value) for value in values[::4]])
        assert keyed(figure, panel, "Threshold")[0]["x"] == close([problem.threshold] * 2)


@each_problem
def test_region(problem):
    figure = outputs.figure(problem.fit, "region")
    (panel,) = figure["panels"]
    names = [panel["x"]["label"], panel["y"]["label"]]
    assert names == list(problem.mean)
    (box,) = keyed(figure, panel, "Prior means")
    assert set(zip(box["x"], box["y"], strict=True)) == set(map(tuple, problem.corners))
    (point,) = keyed(figure, panel, "Least squares")
    assert point["x"] + point["y"] == close([problem.least_squares(name)[0] for name in names])

    polygons = [np.column_stack([m["x"], m["y"]]) for m in keyed(figure, panel, "Posterior means")]
    means = np.stack([problem.posterior(name).means for name in names], axis=-1)
    angles = np.linspace(0, 2 * np.pi, 24)
    directions = np.array([np.cos(angles), np.sin(angles)])
    reach = (means.reshape(-1, 2) @ directions).max(axis=0)
    assert (np.vstack(polygons) @ directions).max(axis=0) == pytest.approx(reach, abs=2e-3)
    centres = means.mean(axis=1)
    assert np.any([Path(each).contains_points(centres) for each in polygons], axis=0).all()


def test_residuals():
    problem = PROBLEMS["design"]
    fitted = problem.X @ problem.b
    residuals = (problem.y - fitted) * problem.weights**0.5
    against_fitted, quantiles = outputs.figure(problem.fit, "residuals")["panels"]
    assert against_fitted["y"]["label"] == quantiles["y"]["label"] == "Weighted residual"

    zero, *bars, points = against_fitted["marks"]
    assert zero["y"] == (0, 0)
    order, group = np.argsort(fitted), np.arange(ROWS) * len(bars) // ROWS
    for index, bar in enumerate(bars):
        rows = order[group == index]
        mean, sd = residuals[rows].mean(), residuals[rows].std(ddof=1)
        assert (points["x"][index], points["y"][index]) == close([fitted[rows].mean(), mean])
        assert bar["x"] + bar["y"] == close([fitted[rows].mean()] * 2 + [mean - sd, mean + sd])

    line, points = quantiles["marks"]
    assert line["y"] == close(problem.s * np.array(line["x"]))
    group = np.arange(ROWS) * len(points["x"]) // ROWS
    for index, point in enumerate(zip(points["x"], points["y"], strict=True)):
        ranks = np.flatnonzero(group == index)
        normal = stats.norm.ppf((ranks.mean() + 0.5) / ROWS)
        assert point == close([normal, np.sort(residuals)[ranks].mean()])
