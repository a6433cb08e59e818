"""Priors stated by sd: their numbers against quadrature, and what each output claims for them."""

import functools
import html
import json
import math
import re

import numpy as np
import pytest

import impreg
from impreg import InverseGamma, Prior
from impreg.fitted import inference_of
from impreg.inference import questions
from impreg.report.results.request import ReportRequest
from impreg.report.writers.as_json import results_json
from tests.report import outputs
from tests.report.brute_force import PROBLEMS
from tests.report.ordinary import Ordinary
from tests.report.outputs import assert_rounds, prose
from tests.report.test_figure_data import band, keyed

DATA = PROBLEMS["design"]
KEYS = {
    "a - b": ([0, 1, -1, 0], (-0.2, 0.4), (0.3, math.inf)),
    "c": ([0, 0, 0, 1], (0.5, 0.5), (0.1, 0.4)),
}
PRIOR = Prior({k: v[1] for k, v in KEYS.items()}, sd={k: v[2] for k, v in KEYS.items()})
RANGES = {"mean": {".": (0, 0.2)}, "sd": {".": (0.2, 0.6)}}
PROVEN, SEARCHED = "The bounds are proven", "found by search, and are not proven"
TOGETHER, RESIDUALS = "sds varying only together", "from the residuals alone)"


def fit_of(prior, sigma=None):
    return impreg.fit("y ~ a + b + c", DATA.table, prior, weights="w", sigma=sigma)


@functools.cache
def ordinary(name, factor=1.0):
    return Ordinary(DATA, KEYS.values(), KEYS[name][0], factor)


def printed_json(fit, **options):
    return json.loads(results_json(inference_of(fit), ReportRequest.of(**options)))


def test_the_tables_give_the_ordinary_posterior():
    page = outputs.report(fit_of(PRIOR), threshold={"a-b": 1}, labels={"-b + a": "Gap"})
    table = page.table("Prior against posterior")
    for name, label, threshold in [("a - b", "Gap", 1), ("c", "c", 0)]:
        row, expected = table[f"{label}/Posterior"], ordinary(name)
        assert_rounds(row["Mean"], expected.mean)
        assert_rounds(row["Sd"], expected.sd)
        assert_rounds(row["95% interval"], expected.interval)
        outputs.assert_chance(row, 1 - np.array(expected.at_most(threshold)[::-1]))
    assert table["Gap/Posterior"]["Verdict"] == "prior-dependent at 1; partial conflict"
    assert table["Gap/Prior"]["Sd"] == "0.300 to Inf"
    assert page.table("Tipping points and conflict")["Gap"]["Conflict"] == "partial"
    assert "An sd of ∞ is a flat prior" in page.text


def test_the_curves_give_the_ordinary_posterior():
    fit = fit_of(PRIOR)
    strength, distribution = (outputs.figure(fit, kind) for kind in ("strength", "distribution"))
    powers, intervals = band(strength, strength["panels"][0], "95% interval")
    for index in (15, 40):
        expected = ordinary("a - b", 10 ** (-2 * powers[index]))
        assert intervals[index] == pytest.approx(expected.interval, abs=2e-3)
    values, edges = band(distribution, distribution["panels"][0], "Posterior")
    expected = [ordinary("a - b").at_most(value) for value in values[::8]]
    assert edges[::8] == pytest.approx(np.array(expected), abs=2e-3)


FIGURED = {
    "combination": (PRIOR, None),
    "together": (Prior(**RANGES, vary="together"), None),
    "residuals": (Prior(**RANGES), "residuals"),
    "conjugate": (Prior(**RANGES, vary="together"), "residuals"),
    "conjugate from flat": (Prior({".": 3}, sd={".": (0.5, math.inf)}, vary="together"), 1.5),
    "interpolated": (
        Prior({"(Intercept)": 2, ".": 0}, sd={"(Intercept)": 1, ".": (0.02, 2)}),
        None,
    ),
}


@pytest.mark.parametrize("key", FIGURED)
def test_no_figure_is_tighter_than_the_table(key):
    fit = fit_of(*FIGURED[key])
    rows = {row["term"]: row for row in printed_json(fit)["summary"]}
    figures = {kind: outputs.figure(fit, kind) for kind in ("bounds", "strength", "distribution")}

    def table(name, measure):
        # Between two computed strengths, a curve can bulge by less than a line's width.
        ends = [rows[name][f"{measure}_{end}"] for end in ("lower", "upper")]
        return pytest.approx(ends, abs=2e-3)

    for index, name in enumerate(fit.bounded):
        figure, panel = figures["bounds"], figures["bounds"]["panels"][index]
        assert list(keyed(figure, panel, "95% interval")[0]["x"]) == table(name, "ci")

        figure, panel = figures["strength"], figures["strength"]["panels"][index]
        (stated,) = keyed(figure, panel, "Stated set")
        for label, measure in [("95% interval", "ci"), ("Posterior means", "mean")]:
            powers, edges = band(figure, panel, label)
            marked = edges[(powers > min(stated["x"]) - 1e-9) & (powers < max(stated["x"]) + 1e-9)]
            assert [marked.min(), marked.max()] == table(name, measure)

        figure, panel = figures["distribution"], figures["distribution"]["panels"][index]
        values, edges = band(figure, panel, "Posterior")
        lower, upper = rows[name]["ci_lower"], rows[name]["ci_upper"]
        assert np.interp(lower, values, edges[:, 1]) == pytest.approx(0.025, abs=1e-4)
        assert np.interp(upper, values, edges[:, 0]) == pytest.approx(0.975, abs=1e-4)
        computed = questions.posterior_band(inference_of(fit), name, values).T
        assert np.all((edges - computed) * [-1, 1] > -0.005)
        assert edges == pytest.approx(computed, abs=0.04)

    figure = outputs.figure(fit, "region")
    marks = keyed(figure, figure["panels"][0], "Posterior means")
    for side, name in zip("xy", fit.bounded, strict=False):
        reach = np.concatenate([mark[side] for mark in marks])
        assert [reach.min(), reach.max()] == table(name, "mean")
    assert ("convex outline" in figure["caption"]) == ("conjugate" not in key)


@pytest.mark.parametrize(
    ("prior", "sigma", "phrases"),
    [
        (Prior(**RANGES), None, {SEARCHED}),
        (Prior(**RANGES), InverseGamma(2, 3), {SEARCHED}),
        (Prior(**RANGES), 1.5, {PROVEN}),
        (Prior(**RANGES), "residuals", {PROVEN, RESIDUALS}),
        (Prior(**RANGES, vary="together"), None, {SEARCHED, TOGETHER}),
        (Prior(**RANGES, vary="together"), "residuals", {PROVEN, TOGETHER, RESIDUALS}),
        (Prior({"a": 0}, sd={"a": (1, 2)}, vary="together"), None, {SEARCHED}),
        (Prior({".": 0}, (1, 9)), "residuals", {PROVEN}),
    ],
)
def test_each_output_says_what_holds(prior, sigma, phrases):
    fit = fit_of(prior, sigma)
    notebook = outputs.Page(fit._repr_html_()).text
    for text in (str(fit), outputs.detailed(fit), notebook, outputs.figure(fit, "bounds")["note"]):
        assert {p for p in (PROVEN, SEARCHED, TOGETHER, RESIDUALS) if p in prose(text)} == phrases
    verdict = prose(str(fit)).partition(" a: ")[2].partition("The bounds")[0].partition(" b: ")[0]
    assert {p for p in (TOGETHER, RESIDUALS) if p in verdict} == phrases - {PROVEN, SEARCHED}
    assert printed_json(fit)["proven"] == (PROVEN in phrases)


def test_tallies_lines_and_scenarios_name_a_restriction():
    together = Prior(**RANGES, vary="together")
    lincoms = {f"sum {count}": {"a": 1, "b": count} for count in range(1, 8)}
    tallied = outputs.report(fit_of(together, 1.5), lincoms=lincoms).text
    assert re.search(rf"Of 7 other quantities, .* \({TOGETHER}\); see Results", tallied)
    named = outputs.report(fit_of(together, 1.5), lincoms=dict(list(lincoms.items())[:2])).text
    assert f"Also under Results ({TOGETHER}): " in named
    compared = outputs.report(fit_of(Prior({"a": 0}, 1)), scenarios={"one study": together}).text
    assert TOGETHER in compared.partition("## Prior and data")[0]
    assert f"{SEARCHED} ({TOGETHER})." in compared
    assert "exact" not in compared


def test_a_scenario_may_spell_a_key_otherwise_or_bring_its_own():
    other = Prior({"-b + a": 5, "b + c": 0}, sd={"-b + a": 0.1, "b + c": 1})
    found = printed_json(fit_of(PRIOR), scenarios={"other": other}, threshold={"c+b": 9})
    rows = {row["term"]: row for row in found["scenarios"]["other"]["summary"]}
    assert list(rows)[4:] == ["a - b", "b + c"] == [row["term"] for row in found["summary"][4:]]
    assert rows["a - b"]["conflict"] == "full"
    assert rows["a - b"]["mean_lower"] == pytest.approx(fit_of(other).lincom("a - b").mean_lower)
    assert rows["b + c"]["verdict"] == "below"


def test_a_prior_that_keys_imply_is_not_called_flat():
    page = outputs.report(fit_of(Prior({"a - b": 1, "b": 2}, 5)))
    assert list(page.table("Coefficients with a flat prior")) == ["(Intercept)", "c"]
    assert_rounds(page.table("Prior against posterior")["a/Prior"]["Mean"], 3)


def test_json_carries_the_settings_and_an_infinite_sd():
    found = printed_json(fit_of(PRIOR, "residuals"))
    assert (found["vary"], found["sigma_given"]) == ("separately", "residuals")
    assert found["prior"]["sd"]["a - b"] == [0.3, "inf"]
    assert printed_json(fit_of(PRIOR, InverseGamma(2, 3)))["sigma_given"] == {
        "shape": 2,
        "scale": 3,
    }


@pytest.mark.parametrize(
    "prior",
    [
        PRIOR,
        Prior.from_interval({"a": (-1e3, 1e4 / 3), "b": (0, 1)}, weight=(0, 0.7), source=""),
        Prior({"a": 0, "b": 1}, (1, 5), precision=[[2, 0.5], [0.5, 1]]),
    ],
)
def test_the_stated_prior_can_be_typed_back_in(prior, tmp_path):
    fit_of(prior, "residuals").write_report(tmp_path / "report.html")
    page = html.unescape((tmp_path / "report.html").read_text(encoding="utf-8"))
    typed = eval(re.search("<dd>(Prior.*?)</dd>", page)[1], {"Prior": Prior, "math": math})
    assert typed.arguments() | {"source": ""} == prior.arguments() | {"source": ""}
    assert '<dd>sigma="residuals"</dd>' in page


def test_a_set_of_flat_priors_is_least_squares():
    page = outputs.report(fit_of(Prior({"a": 0}, sd={"a": math.inf})), level=DATA.level)
    table = page.table("Prior against posterior")
    assert_rounds(table["a/Posterior"]["90% interval"], DATA.least_squares("a")[2])
    assert "nan" not in page.text.lower().split()
