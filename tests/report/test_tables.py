"""Each cell of a report's tables, against brute force."""

import functools

import numpy as np
import pytest
from scipy import stats

from tests.report import outputs
from tests.report.brute_force import NAMES, PROBLEMS, ROWS, Problem
from tests.report.outputs import RoundedDown, RoundedUp, assert_rounds, assert_says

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
    if chance := expected.pop("Chance", None):
        outputs.assert_chance(row, chance.above, chance.side if "Verdict" in expected else None)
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
        "Chance": distributions,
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
        said = outputs.prose(page(DESIGN).text).partition('changes in the scenario "hopeful"')[2]
        assert (f" {name} ({standing(SCENARIO, name)})" in said.partition(". ")[0]) == changed[-1]
    assert any(changed)
    assert_says(page(DESIGN).text, 'Scenario "hopeful" has n0 = {}.', SCENARIO.n0)
    priors = page(DESIGN).table("The prior, and the spread it implies")
    assert_rounds(priors["b/hopeful"]["Prior sd"], SCENARIO.before_data("b").sd)


@each_report
def test_the_prior_and_its_spread(problem):
    table = page(problem).table("The prior, and the spread it implies")
    for name in problem.mean:
        prior = problem.before_data(name)
        interval = f"Prior {problem.level:.0%} interval"
        expected = {"Prior mean": prior.mean, "Prior sd": prior.sd, interval: prior.interval}
        assert_row(table[f"{name}/Stated prior" if problem is DESIGN else name], expected)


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
        sceptic = RoundedDown(problem.sceptic(name)) or "no result"
        if problem.sd and problem.sceptic(name):
            sceptic = RoundedUp(problem.sceptic_sd(name))
        expected = {"Sceptic sd" if problem.sd else "Sceptic n0": sceptic}
        if name in problem.mean:
            distance, weakest, strongest = problem.conflict(name)
            expected |= {"Distance": distance, "p, weakest": weakest, "p, strongest": strongest}
            expected["Conflict"] = problem.degree(weakest, strongest)
        assert_row(table[name], expected)


@each_report
def test_the_table_of_page_one(problem):
    restriction = " (σ from the residuals alone)" if problem.sd else ""
    table = page(problem).table(f"Ranges over every prior in the set{restriction}")
    assert list(table) == featured(problem)
    for name, row in table.items():
        expected = cells(problem, problem.posterior(name))
        expected["Posterior mean"] = expected.pop("Mean")
        del expected["Sd"]
        expected["Least squares"] = problem.least_squares(name)[0]
        assert_row(row, expected | {"Verdict": standing(problem, name)})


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
        assert " ".join([name, *row.values()]).partition(";")[0] in outputs.prose(str(problem.fit))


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
