"""What readers see of a fit with no prior, and of how far a stated prior can be pushed."""

import json
import re

import numpy as np
import pytest

import impreg
from impreg import InverseGamma, Prior
from impreg.fitted import inference_of
from impreg.inference import overturning, tables
from impreg.report.results.record import result_tables
from impreg.report.results.request import ReportRequest
from impreg.report.writers import as_json, text
from impreg.report.writers.render import render
from impreg.workflow.comparison import differing_cells
from impreg.workflow.verification import verify
from tests.report import fits, outputs
from tests.report.brute_force import PROBLEMS
from tests.report.outputs import assert_rounds, assert_says, prose
from tests.support import ROOT

BIRTHS = ROOT / "reports/birthweight/birthwt.csv"


def views(fit, **options):
    page = outputs.report(fit, **options).text
    return map(prose, [str(fit), fit._repr_html_(), outputs.detailed(fit, **options), page])


def json_of(case):
    fit, options = fits.made(case)
    return json.loads(as_json.results_json(inference_of(fit), ReportRequest.of(**options)))


def test_every_view_says_who_could_overturn_the_result():
    for shown in views(fits.made(fits.no_prior)[0]):
        assert (
            "A sceptic centred on 0 overturns this only with a prior sd under 73. Any normal prior "
            "with a mean below -33 keeps it, however strong."
        ) in shown
        assert ("To add a prior" in shown) != ("## " in shown)  # A referee needs no such help.
        assert "every prior" not in shown
        assert "n0" not in shown


def test_the_table_against_closed_forms():
    problem = PROBLEMS["precision"]
    page = outputs.report(problem.fit.with_prior(None), threshold=0.1, level=0.95)
    table = page.table("The data alone, and what would overturn them")
    for name in "abc":
        estimate, se, interval = problem.least_squares(name)
        z, t, row = (estimate - 0.1) / se, problem.critical, table[name]
        assert_rounds(row["95% interval"], interval)
        if abs(z) < t:
            assert (row["Sceptic sd"], row["Verdict"]) == ("", "inconclusive at 0.1")
            continue
        assert_rounds(row["Sceptic sd"], outputs.RoundedUp(se / np.sqrt((z / t) ** 2 - 1)))
        gap = np.sign(z) * se * (abs(z) - np.sqrt(z**2 - t**2)) / 2
        assert 1 <= (float(row["Safe mean"]) - 0.1) / gap < 1.1
    assert {bool(table[name]["Sceptic sd"]) for name in "abc"} == {True, False}


def test_the_interval_takes_in_a_prior_for_the_variance():
    fit = impreg.fit("bwt ~ smoke", BIRTHS, sigma=InverseGamma(200, 4e8))
    row = fit.with_prior(Prior({"smoke": 0}, sd={"smoke": 1e9})).lincom("smoke")
    assert_says(str(fit), "smoke: the 95% interval, {}, includes 0", (row.ci_lower, row.ci_upper))


@pytest.mark.parametrize(
    "setting", [{}, {"vcov": "HC3"}, {"cluster": "age"}, {"formula": "bwt ~ smoke + lwt | race"}]
)
def test_a_fit_with_no_prior_reports_and_verifies(setting, tmp_path):
    fit = impreg.fit(data=BIRTHS, **{"formula": "bwt ~ smoke + lwt"} | setting)
    fit.save(tmp_path / "fit.json")
    fit.write_report(
        tmp_path / "fit.html",
        threshold={"smoke": -10, "Both": 1},
        lincoms={"Both": "smoke + 10*lwt"},
        scenarios={"sceptic": Prior({"smoke - lwt": 0}, sd={"smoke - lwt": 50})},
    )
    for name in ("fit.json", "fit.html"):
        outcome = verify(tmp_path / name, BIRTHS)
        assert not outcome.differences
        assert outcome.agreements[-1].endswith("results follow from the data.")


@pytest.mark.parametrize(
    ("case", "table", "row", "column"),
    [
        (fits.no_prior, "breakdown", "smoke", "safe_mean"),
        (fits.birthweight, "breakdown", "smoke", "sceptic_sd"),
        (fits.birthweight, "prior_sensitivity", "smoke", "contamination"),
        (fits.borrowed, "tipping", "TreatCBT, stretch 2", "lower"),
        (fits.doubtful_controls, "s_values", "a", "s_value"),
    ],
)
def test_verify_notices_a_changed_number(case, table, row, column):
    fit, options = fits.made(case)
    found, recorded = (result_tables(inference_of(fit), ReportRequest.of(**options)) for _ in "ab")
    assert not list(differing_cells(recorded, found))
    recorded[table][row][column] *= 1.005
    [difference] = differing_cells(recorded, found)
    assert difference.startswith(f"{table}, {row}, {column}")


def test_the_json_has_the_same_keys_with_and_without_a_prior():
    without, borrowed = json_of(fits.no_prior), json_of(fits.borrowed)
    assert without.keys() == borrowed.keys()
    assert (without["prior"], without["summary"]) == (None, [])
    assert without["breakdown"][1]["sceptic_sd"] == pytest.approx(72.497, abs=1e-3)
    assert borrowed["tipping"][1] == {
        "term": "TreatCBT",
        "scale": "weight",
        "lower": pytest.approx(0.31716, abs=1e-5),
        "upper": "inf",
        "verdict": "above",
    }


def test_a_borrower_reads_weights_and_never_n0():
    fit, options = fits.made(fits.borrowed)
    *_, detailed, page = shown = list(views(fit, **options))
    assert not any("n0" in each or "observations" in each for each in shown)
    for each in (detailed, page):
        assert "the result holds if the earlier study counts for at least 32%." in each
        assert "Up to 2.1% of the prior's probability" in each
    weak = fit.with_prior(Prior.from_interval({"TreatCBT": (1, 7)}, weight=0.1))
    gained = "the interval would lie above 1 if the earlier study counts for at least 32%."
    assert gained in prose(outputs.detailed(weak, **options))
    figure = outputs.figure(fit, "strength", **options)
    [panel], key = figure["panels"], figure["legend"][-1]
    [line] = (each for each in panel["marks"] if each["style"] == key["style"])
    assert (key["label"], 10 ** line["x"][0]) == ("Tipping point", pytest.approx(0.31716, abs=1e-5))
    ticks = dict(zip(panel["x"]["tick_labels"], panel["x"]["ticks"], strict=True))
    assert (ticks["10%"], ticks["100%"]) == (-1, 0)


def test_contamination_is_rounded_down():
    shown = prose(outputs.detailed(fits.made(fits.birthweight)[0]))  # The share is 0.657.
    assert "Up to 65% of the prior's probability could be moved anywhere at all, and the" in shown


def test_s_values_against_uncorrelated_estimates():
    prior = Prior({".": 0}, sd={".": (0.5, 2)})
    fit = impreg.from_estimates({"a": 2, "b": 0.5}, np.eye(2), prior, nobs=80)
    table = outputs.report(fit).table("S-values")
    # The shrinkage factors run from 0.2 to 0.8.
    middle, half = 0.5 * 2, 0.3 * np.hypot(2, 0.5)
    assert_rounds(table["a"]["Extreme bounds"], (middle - half, middle + half))
    assert 0 <= middle / half - float(table["a"]["S-value"]) < 0.01
    assert [row["Side of the mean"] for row in table.values()] == ["sturdy, above 0", "fragile"]
    assert "S-values" not in outputs.detailed(fits.made(fits.crime)[0])


def test_a_set_of_flat_priors_has_no_strength_to_vary():
    fit = fits.made(fits.birthweight)[0].with_prior(Prior({"smoke": 0}, sd={"smoke": np.inf}))
    assert not any("With these prior means" in shown for shown in views(fit))


def test_printing_and_then_reporting_computes_nothing_twice(monkeypatch):
    calls = []

    def count(module, name):
        original = getattr(module, name)
        monkeypatch.setattr(module, name, lambda *given: calls.append(name) or original(*given))

    count(tables, "summary")
    count(tables, "prior_sensitivity")
    count(overturning, "tipping")
    inference, request = inference_of(fits.made(fits.birthweight)[0]), ReportRequest()
    text.detailed(inference, request)
    render(inference, request, [".html"])
    assert sorted(calls) == ["prior_sensitivity", "summary", "tipping"]
    assert "90% interval" in text.detailed(inference, ReportRequest(level=0.9))


@pytest.mark.parametrize("case", [fits.aliased, fits.saturated, *fits.EXTREME[:-1]])
def test_awkward_fits_with_their_prior_taken_away(case):
    fit = fits.made(case)[0].with_prior(None)
    for shown in (str(fit), outputs.detailed(fit)):
        assert not re.search(r"\b(nan|None|inf|Inf)\b", shown)
        assert shown.endswith("stronger evidence.")
    for panel in outputs.figure(fit, "map")["panels"]:
        assert all(np.isfinite([each["x"], each["y"]]).all() for each in panel["marks"])
        assert panel["labels"]
