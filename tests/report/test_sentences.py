"""Each sentence that holds a number or takes a side, against brute force."""

import functools
import re

import numpy as np
import pytest

import impreg
from tests.report import outputs
from tests.report.brute_force import PROBLEMS, ROWS, Problem
from tests.report.outputs import RoundedDown, RoundedUp, assert_says, prose

every_problem = pytest.mark.parametrize("problem", PROBLEMS.values(), ids=PROBLEMS)


@functools.cache
def summary(problem):
    return outputs.detailed(problem.fit, **problem.options)


def paragraphs(problem):
    """The paragraph about each bounded coefficient and combination, by its name."""
    for name in [*problem.mean, *problem.lincoms]:
        blocks = summary(problem).split("\n\n")
        yield name, prose(next(b for b in blocks if b.startswith((f"{name}: ", f"{name} ("))))


def is_reversed(problem, name):
    lower, upper = problem.least_squares(name)[2]
    verdict = problem.posterior(name).verdict
    return (verdict == "below" and lower > problem.threshold) or (
        verdict == "above" and upper < problem.threshold
    )


def test_the_problems_reach_every_kind_of_sentence():
    cases = [(problem, name) for problem in PROBLEMS.values() for name in problem.mean]
    assert len({problem.posterior(name).verdict for problem, name in cases}) == 4
    assert len({problem.degree(*problem.conflict(name)[1:]) for problem, name in cases}) == 3
    assert {p.posterior(n).verdict for p, n in cases if is_reversed(p, n)} == {"above", "below"}
    assert {0, np.inf} < {problem.tipping(name) for problem, name in cases}
    for key in ("one sd", "two sds"):
        assert 0 < PROBLEMS[key].tipping("a") < np.inf


@every_problem
def test_the_setting(problem):
    text = summary(problem)
    assert f"{ROWS} rows used, weighted by w; none dropped." in text
    if problem.sigma:
        assert_says(text, "taken as known: sigma = {}.", problem.sigma)
    else:
        assert_says(text, "Residual sd {} on {} degrees of freedom.", problem.s, problem.df)
    if problem.precision:
        assert_says(text, "is n0 = {} times the given matrix", problem.strengths)
    elif problem.sd:
        assert "n0" not in text
        assert "observations" not in text
    else:
        assert_says(text, " {} observations (n0), beside {} in the data", problem.strengths, ROWS)


@every_problem
def test_the_verdict(problem):
    interval, threshold = f"{problem.level:.0%} interval", f"{problem.threshold:g}"
    wording = {
        "above": f": the {interval} lies above {threshold} under every prior",
        "below": f": the {interval} lies below {threshold} under every prior",
        "inconclusive": f": inconclusive, since the {interval} includes {threshold} under every",
        "prior-dependent": f"on the prior, since the {interval} excludes {threshold} under only",
    }
    for name, text in paragraphs(problem):
        assert wording[problem.posterior(name).verdict] in text
        if is_reversed(problem, name):
            side = "above" if problem.least_squares(name)[0] > problem.threshold else "below"
            assert f"reverses the data, which alone put it {side} {threshold}." in text
        else:
            assert "reverses" not in text


@every_problem
def test_the_estimate(problem):
    for name, text in paragraphs(problem):
        posterior = problem.posterior(name)
        side = re.search(r"probability of a value (\w+)", text)[1]
        assert posterior.side in (None, side)
        assert_says(
            text,
            "The posterior mean {}, against a least-squares estimate of {}. The credible interval "
            f"is {{}}, and the probability of a value {side} {{}} {{}}.",
            posterior.mean,
            problem.least_squares(name)[0],
            posterior.interval,
            problem.threshold,
            posterior.above if side == "above" else posterior.at_most(problem.threshold),
        )


@every_problem
def test_the_strengths_that_are_said_to_give_a_verdict_do_and_no_others(problem):
    for name, text in paragraphs(problem):
        claims = re.search(r"With these prior means, (.*?)\.( |$)", text)[1].split("; ")
        said = [each for claim in claims for each in stretches_in(claim, problem, name)]
        near = [value * factor for value in problem.changes(name) for factor in (0.98, 1.02)]
        ends = [end for _, *pair in said for end in pair if 0 < end < np.inf]
        for value in [*near, *ends, 0.01, 1, 500]:
            verdict = problem.posterior_at(name, value).verdict
            expected = [verdict] if verdict in ("above", "below") else []
            assert [side for side, low, high in said if low <= value <= high] == expected


def stretches_in(claim, problem, name):
    """Read a claim as a reader would: a verdict, and the ranges of strength that give it."""
    if claim.startswith("the interval includes"):
        return []
    holds = claim.startswith("the result holds")
    side = problem.posterior(name).verdict if holds else re.search("would lie (\\w+)", claim)[1]
    if " whatever " in claim:
        return [(side, 0, np.inf)]
    claim, number = claim.replace(",", ""), r"([\d.e-]+)"
    found = [(0, end) for end in re.findall(f"at most {number}", claim)]
    found += [(end, np.inf) for end in re.findall(f"at least {number}", claim)]
    found += re.findall(f"between {number} and {number}", claim)
    return [(side, float(low), float(high)) for low, high in found]


@every_problem
def test_the_sceptic(problem):
    for name, text in paragraphs(problem):
        if not problem.sceptic(name) or is_reversed(problem, name):
            assert "sceptic" not in text
            continue
        assert_says(text, "A sceptic, whose prior is centred on {} instead", problem.threshold)
        if problem.sd:
            assert_says(text, "only with a prior sd under {}.", RoundedUp(problem.sceptic_sd(name)))
        else:
            worth = RoundedDown(problem.sceptic(name))
            assert_says(text, "only with a prior worth over {} observations", worth)


@every_problem
def test_conflict_of_each_coefficient(problem):
    text = prose(summary(problem).split("\n\n")[-1])
    for degree, opening, under in [
        ("full", "Prior and data conflict on", "every prior in the set"),
        ("partial", "data partly conflict on", "the strongest priors, but not the weakest"),
    ]:
        names = [n for n in problem.mean if problem.degree(*problem.conflict(n)[1:]) == degree]
        if len(names) == 1:
            estimate = problem.least_squares(names[0])[0]
            side = "above" if estimate > max(problem.mean[names[0]]) else "below"
            sentence = (
                f"{opening} {names[0]}: the least-squares estimate, {{}}, lies far enough {side} "
                f"the prior means to be surprising under {under}."
            )
            assert_says(text, sentence, estimate)
        elif names:
            assert f"{opening} {' and '.join(names)}: each estimate" in text
        else:
            assert opening not in text
    tails = [problem.conflict(name)[2] for name in problem.mean] + problem.joint_conflict()
    assert text.startswith("No prior-data conflict") == (min(tails) >= 1 - problem.level)


@pytest.mark.parametrize("key", ["design", "two sds", "precision"])
def test_joint_conflict(key):
    problem = PROBLEMS[key]
    tails = problem.joint_conflict()
    finding = {
        "full": "conflict with every prior in the set",
        "partial": "conflict with the strongest priors, but not the weakest",
        "none": "show no conflict with the nearest prior",
    }[problem.degree(*tails)]
    sentence = f"{finding} (tail probability {{}} for the weakest prior and {{}} for the strongest)"
    assert_says(summary(problem), sentence, *tails)


def test_many_verdicts_are_counted():
    estimates = {"a": 9, "b": 8, "c": 7, "d": -9, "e": 0, "f": 0.1, "g": 2.5}
    # Each posterior has a mean within 0.5 of half its estimate, and an sd of 0.71.
    prior = impreg.Prior(dict.fromkeys(estimates, (-1, 1)), 50)
    text = prose(str(impreg.from_estimates(estimates, np.eye(7), prior, nobs=50)))
    for count, finding in [
        (3, "lies above 0 under every prior: a, b and c."),
        (1, "lies below 0 under every prior: d."),
        (1, "excludes 0 under some priors but not others: g."),
        (2, "includes 0 under every prior: e and f."),
    ]:
        assert f"For {count} of 7 quantities, the 95% interval {finding}" in text


def test_dropped_rows_are_counted_by_cause():
    data = {"y": [1, 3, 2, 5, 4, np.nan, 7, 9], "x": range(8), "w": [0, 0, 1, 2, 1, 1, 3, 1]}
    fit = impreg.fit("y ~ x", data, impreg.Prior({"x": 0}, 1), weights="w")
    counts = "5 rows used, weighted by w; 1 dropped for missing values and 2 dropped for a weight"
    assert counts in prose(str(fit))


@pytest.mark.parametrize(("response", "rests_on_prior"), [([1, 2, 3], True), ([1, 2, 4], False)])
def test_a_standard_error_that_comes_from_the_prior_says_so(response, rests_on_prior):
    prior, sigma = impreg.Prior({"x1": 0}, 3), impreg.InverseGamma(2, 2)
    fit = impreg.fit_matrix([[1], [2], [3]], response, prior, sigma=sigma)
    assert ("from the prior for the error variance" in prose(outputs.detailed(fit))) == (
        rests_on_prior
    )


def test_a_threshold_that_no_cell_names_is_stated():
    fit, words = PROBLEMS["design"].fit, "Where a verdict names no threshold, it is 0."
    assert prose(outputs.detailed(fit, threshold={"a": 1, "c": 1})).count(words) == 2
    assert words not in prose(outputs.detailed(fit, threshold=1))


def test_the_command_line_prints_the_same_summary(command):
    problem = Problem({"a": (-0.3, 0.2)}, (5, 60), level=0.9, threshold=0.1)
    problem.fit.save("fit.json")
    assert command("summary fit.json --level 0.9 --threshold 0.1").out == summary(problem) + "\n"
