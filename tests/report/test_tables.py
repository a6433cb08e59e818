"""Each cell of a report's tables, and the sentences of its first page, against brute force."""

import functools

import numpy as np
import pytest
from scipy import stats

from tests.report import outputs
from tests.report.brute_force import NAMES, PROBLEMS, ROWS, Problem
from tests.report.outputs import assert_rounds, assert_says

DESIGN = PROBLEMS["design"]
SCENARIO = Problem({"a": (0.8, 1.4), "b": (-1, -0.5)}, (20, 30), **DESIGN.options)
KEYS = ["design", "one sd"]
each_report = pytest.mark.parametrize("problem", [PROBLEMS[key] for key in KEYS], ids=KEYS)


@functools.cache
def page(problem):
    scenarios = {"hopeful": SCENARIO.prior} if problem is DESIGN else {}
    return outputs.report(problem.fit, scenarios=scenarios, **problem.options)


def featured(problem):
    return [*problem.mean, *problem.lincoms]


def assert_row(row, expected):
    """Check every cell under its heading. A cell that is not expected must be empty."""
    assert {heading for heading, cell in row.items() if cell} == set(expected)
    for heading, value in expected.items():
        if isinstance(value, str):
            assert row[heading] == value
        else:
            assert_rounds(row[heading], value)


def standing(problem, name):
    words = problem.posterior(name).verdict
    if words in ("above", "below"):
        words += f" {problem.threshold:g}"
    elif problem.threshold:
        words += f" at {problem.threshold:g}"
    if name in problem.mean:
        degree = problem.degree(*problem.conflict(name)[1:])
        words += {"full": "; conflict", "partial": "; partial conflict", "none": ""}[degree]
    return words


def cells(problem, distributions):
    return {
        "Mean": distributions.mean,
        "Sd": distributions.sd,
        f"{problem.level:.0%} interval": distributions.interval,
        f"P(> {problem.threshold:g})": distributions.above,
    }


@each_report
def test_prior_against_posterior(problem):
    table = page(problem).table("Prior against posterior")
    for name in featured(problem):
        assert_row(table[f"{name}/Prior"], cells(problem, problem.before_data(name)))
        headings = ["Mean", "Sd", f"{problem.level:.0%} interval"]
        least_squares = dict(zip(headings, problem.least_squares(name), strict=True))
        assert_row(table[f"{name}/Least squares"], least_squares)
        posterior = cells(problem, problem.posterior(name)) | {"Verdict": standing(problem, name)}
        assert_row(table[f"{name}/Posterior"], posterior)


def test_a_scenario_has_its_own_rows_and_its_changes_are_named():
    table = page(DESIGN).table("Prior against posterior")
    changed = []
    for name in featured(DESIGN):
        posterior = SCENARIO.posterior(name)
        expected = cells(SCENARIO, posterior) | {"Verdict": standing(SCENARIO, name)}
        assert_row(table[f"{name}/hopeful"], expected)
        changed.append(posterior.verdict != DESIGN.posterior(name).verdict)
        words = f'{name} in the scenario "hopeful" ({standing(SCENARIO, name)})'
        assert (words in outputs.prose(page(DESIGN).text)) == changed[-1]
    assert any(changed)
    assert_says(page(DESIGN).text, 'Scenario "hopeful" has n0 = {}.', SCENARIO.n0)
    priors = page(DESIGN).table("The prior, and the spread it implies")
    assert_rounds(priors["hopeful"]["Prior sd"], SCENARIO.before_data("b").sd)


@each_report
def test_the_prior_and_its_spread(problem):
    table = page(problem).table("The prior, and the spread it implies")
    for name in problem.mean:
        prior = problem.before_data(name)
        interval = f"Prior {problem.level:.0%} interval"
        expected = {"Prior mean": prior.mean, "Prior sd": prior.sd, interval: prior.interval}
        assert_row(table[name], expected)


@each_report
def test_coefficients_with_a_flat_prior(problem):
    table = page(problem).table("Coefficients with a flat prior")
    assert list(table) == [name for name in NAMES if name not in problem.mean]
    assert f"The other {len(table)} coefficients have flat priors." in page(problem).text
    for name, row in table.items():
        estimate, se, _ = problem.least_squares(name)
        expected = cells(problem, problem.posterior(name))
        expected["Posterior mean"] = expected.pop("Mean")
        del expected["Sd"]
        expected |= {"Least squares": estimate, "SE": se, "Verdict": standing(problem, name)}
        assert_row(row, expected)


@each_report
def test_imprecision(problem):
    table = page(problem).table("Imprecision before and after the data")
    for name in featured(problem):
        before, after = np.ptp(problem.before_data(name).mean), np.ptp(problem.posterior(name).mean)
        assert_rounds(table[name]["Prior width"], before)
        assert_rounds(table[name]["Posterior width"], after)
        assert_rounds(table[name]["Change"].removesuffix("%"), 100 * (after / before - 1))


@each_report
def test_tipping_points_and_conflict(problem):
    table = page(problem).table("Tipping points and conflict")
    for name in featured(problem):
        points, changes = table[name].pop(f"Tipping {problem.unit}"), problem.changes(name)
        assert (points == "none") == (not changes)
        if changes:
            for shown, change in zip(points.split("; "), changes, strict=True):
                assert_rounds(shown, change)
        sceptic = problem.sceptic(name) or "no result"
        if problem.sd and problem.sceptic(name):
            sceptic = problem.sceptic_sd(name)
        expected = {"Sceptic sd" if problem.sd else "Sceptic n0": sceptic}
        if name in problem.mean:
            distance, weakest, strongest = problem.conflict(name)
            expected |= {"Distance": distance, "p, weakest": weakest, "p, strongest": strongest}
            expected["Conflict"] = problem.degree(weakest, strongest)
        assert_row(table[name], expected)


def test_page_one_gives_the_prior_and_the_posterior():
    problem = PROBLEMS["one sd"]
    prior, posterior = problem.before_data("a"), problem.posterior("a")
    sentences = "The prior mean {}, with a prior interval of {}. The posterior mean {},"
    assert_says(page(problem).text, sentences, prior.mean, prior.interval, posterior.mean)


def test_page_one_gives_many_quantities_a_line_each():
    lincoms = {"plus": {"a": 1, "b": 1}, "minus": {"a": -1}, "tiny": {"c": 1}, "less": {"b": 1}}
    problem = Problem({"a": (0.8, 1.4)}, (20, 30), lincoms=lincoms, threshold=-0.1)
    wording = {
        "above": "above -0.1 under every prior",
        "below": "below -0.1 under every prior",
        "prior-dependent": "clear of -0.1 under some priors only",
        "inconclusive": "clear of -0.1 under no prior",
    }
    lines = page(problem).text.split("\n")
    for name in featured(problem):
        posterior = problem.posterior(name)
        line = next(line for line in lines if line.startswith((f"{name}: ", f"{name} (")))
        sentence = f": {wording[posterior.verdict]}. Mean {{}}; 95% interval {{}}."
        assert_says(line, sentence, posterior.mean, posterior.interval)


@pytest.mark.parametrize("key", ["precision", "two sds", "reversed up"])
def test_the_overview_on_a_console_and_in_a_notebook(key):
    stated = PROBLEMS[key]
    problem = Problem(stated.mean, stated.n0, stated.sd, stated.precision, stated.sigma)
    table = outputs.Page(problem.fit._repr_html_()).table("Prior and posterior bounds")
    assert list(table) == NAMES
    for name, row in table.items():
        expected = {
            "Prior mean": problem.mean.get(name, "flat"),
            "Least squares": problem.least_squares(name)[0],
            "Posterior mean": problem.posterior(name).mean,
            "95% interval": problem.posterior(name).interval,
            "Verdict": standing(problem, name),
        }
        assert_row(row, expected)
        assert " ".join([name, *row.values()]) in outputs.prose(str(problem.fit))


def test_the_canonical_ranges_of_the_note():
    problem = Problem(dict.fromkeys(NAMES, (-1, 2)), (10, 10), sigma=1.5)
    y0 = problem.corners @ problem.gram / (ROWS * 1.5**2)
    y1 = (10 * y0 + problem.gram @ problem.b / 1.5**2) / (10 + ROWS)
    table = page(problem).table("Ranges of the canonical parameter of Walter (2007)")
    for name, before, after in zip(NAMES, y0.T, y1.T, strict=True):
        ranges = (before.min(), before.max()), (after.min(), after.max())
        assert_row(table[name], dict(zip(["Prior, y0", "Posterior, y1"], ranges, strict=True)))


def test_the_report_gives_the_shape_of_the_residuals():
    residuals = (DESIGN.y - DESIGN.X @ DESIGN.b) * DESIGN.weights**0.5
    shape = stats.skew(residuals), stats.kurtosis(residuals)
    assert_says(page(DESIGN).text, "skewness {} and excess kurtosis {};", *shape)
