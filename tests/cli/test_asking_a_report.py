"""What a report lends to the commands that open it, and what a focus does to the other outputs."""

import json
import math
import re

import pytest

import impreg
from tests.report.outputs import Page

MODEL = "bwt ~ smoke + lwt + age + ptl + factor(race)"
GAP = "factor(race)2 - factor(race)3"
PRIOR = impreg.Prior({"smoke": (-250, -150)}, sd={"smoke": (50, 150)})
BY_RULE = "These were chosen by a rule"


@pytest.fixture
def fit(folder):
    fit = impreg.fit(MODEL, "birthwt.csv", PRIOR)
    fit.save("a.json")
    thresholds = {"Gap": 400, "smoke": -100}
    fit.write_report("a.html", level=0.9, threshold=thresholds, lincoms={"Gap": GAP}, focus="Gap")
    return fit


@pytest.mark.parametrize(
    ("of_the_report", "spelled_out"),
    [
        ("tipping a.html smoke", "tipping a.json smoke --threshold -100"),
        ("tipping a.html lwt", "tipping a.json lwt"),
        ("tipping a.html Gap", f"tipping a.json '{GAP}' --threshold 400"),
        (f"tipping a.html '{GAP}'", f"tipping a.json '{GAP}' --threshold 400"),
        ("tipping a.html Gap --threshold Gap=5", f"tipping a.json '{GAP}' --threshold 5"),
        ("verdict-map a.html Gap --sd 9", f"verdict-map a.json '{GAP}' --sd 9 --threshold 400"),
        ("breakdown a.html", "breakdown a.json --threshold smoke=-100"),
        ("lincom a.html smoke=1,lwt=2", "lincom a.json smoke=1,lwt=2"),
        ("extreme-prior a.html Gap ci_upper", f"extreme-prior a.json '{GAP}' ci_upper"),
    ],
)
def test_a_question_is_asked_as_the_report_asked_it(fit, command, of_the_report, spelled_out):
    lent = command(of_the_report)
    assert lent.status == 0, lent.err
    expected = command(f"{spelled_out} --level 0.9").out
    if "Gap" in of_the_report:
        expected = expected.replace(GAP, "Gap")
    assert lent.out.split() == expected.split()


def test_a_combination_keeps_its_name_and_flags_override_the_report(fit, command):
    row = json.loads(command("lincom a.html Gap --level 0.8 --json").out)
    expected = fit.lincom(GAP, 0.8, 400)
    assert (row["term"], row["verdict"]) == ("Gap", "below")
    assert row["ci_upper"] == pytest.approx(expected.ci_upper)
    assert command("quantile a.html Gap 0.3").out == command(f"quantile a.json '{GAP}' 0.3").out


def test_breakdown_gives_each_quantity_its_own_threshold(fit, command):
    rows = json.loads(command("breakdown a.html smoke Gap lwt --json").out)["breakdown"]
    expected = fit.breakdown(["smoke", GAP, "lwt"], 0.9, {"smoke": -100, GAP: 400})
    assert [row["term"] for row in rows] == ["smoke", "Gap", "lwt"]
    assert [row["safe_mean"] for row in rows] == pytest.approx(list(expected.safe_mean))
    assert re.search(r"\nGap .* below 400\n", command("breakdown a.html smoke Gap").out)


def test_a_threshold_that_was_a_ratio_is_lent_as_its_logarithm(command, folder):
    fit = impreg.from_estimates({"x": 1}, [[0.04]], nobs=50, link="logit")
    fit.write_report("a.html", exponentiate=True, threshold=1.5)
    answer = json.loads(command("breakdown a.html --json").out)
    assert answer["threshold"] == pytest.approx(math.log(1.5))
    assert "threshold 0.405)" in " ".join(command("verdict-map a.html x --sd 1").out.split())


def test_summary_adds_to_a_reports_combinations_and_keeps_its_focus(fit, command, folder):
    done = command("summary a.html --lincom 10*lwt --mean age=0 --sd age=9 --report b.html")
    assert done.status == 0, done.err
    page = Page((folder / "b.html").read_text("utf-8"))
    assert list(page.table("Ranges over every prior in the set")) == ["Gap"]
    assert "10*lwt" in page.text


@pytest.mark.parametrize("focus", ["", "--focus age"])
def test_a_report_written_again_still_says_who_chose_the_focus(command, folder, focus):
    assert command(f"fit birthwt.csv '{MODEL}' {focus} --report a.html").status == 0
    assert command("summary a.html --report b.html").status == command("verify b.html").status == 0
    first, again = ((folder / name).read_text("utf-8") for name in ("a.html", "b.html"))
    assert (BY_RULE in again) == (not focus)
    assert again == first


@pytest.mark.parametrize("prior", ["", "--mean smoke=0 --sd smoke=100"])
def test_the_table_and_the_figure_have_all_that_is_in_focus(command, folder, prior):
    outputs = "--table a.csv --figure a.svg"
    done = command(f"fit birthwt.csv '{MODEL}' {prior} --focus '{GAP}' --focus age {outputs}")
    assert done.status == 0, done.err
    terms = [line.split(",")[0] for line in (folder / "a.csv").read_text("utf-8").splitlines()]
    assert terms[1:4] == [GAP, "age", "smoke"]
    assert GAP in (folder / "a.svg").read_text("utf-8")


def test_a_key_of_the_prior_in_focus_is_tabulated_once(command, folder):
    prior = "--mean '2*lwt-age=0' --sd '2*lwt-age=9'"
    done = command(f"fit birthwt.csv '{MODEL}' {prior} --focus='-age + 2*lwt' --table a.csv")
    assert done.status == 0, done.err
    assert (folder / "a.csv").read_text("utf-8").count("lwt") == 1
