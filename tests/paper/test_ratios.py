"""A model of few events in a paper: its scale, its probabilities and its separated terms."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import impreg
from impreg import ImpregError, ImpregWarning, Prior
from impreg.fitted import inference_of
from impreg.report.tables.paper_table import _after_bar
from impreg.report.tables.summary_cells import summary_cells, summary_facts
from impreg.report.tables.text_table import TableRow, TextTable
from impreg.report.writers.console import aligned_table
from tests.models.trials import STANDARD, logistic, posterior

COUNTS = (1, 59, 9, 56)


@pytest.fixture(scope="module")
def sparse():
    return impreg.from_model(logistic(*COUNTS), STANDARD)


@pytest.fixture(scope="module")
def free():
    """Nobody in group b has an event, and the prior is on the treatment."""
    cells = [(0, "a", 9), (1, "a", 4), (0, "b", 0), (1, "b", 0), (0, "c", 12), (1, "c", 7)]
    rows = [(t, g, int(row < events)) for t, g, events in cells for row in range(30)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        model = smf.logit("y ~ t + g", pd.DataFrame(rows, columns=["t", "g", "y"])).fit(disp=False)
    return impreg.from_model(model, STANDARD)


def test_a_quoted_probability_names_the_verdicts_side(sparse):
    values, masses = posterior(COUNTS, 0, 1)
    chance = masses[values < np.log(0.9)].sum()
    asked = {"threshold": 0.9, "exponentiate": True}
    expected = f"probability {chance:.3f} of a value below 0.9"
    assert sparse.in_text("t", "probability", **asked) == expected
    assert sparse.in_text("t", "probability_below", **asked) == f"{chance:.3f}"
    assert sparse.in_text("t", "probability_above", **asked) == f"{1 - chance:.3f}"


def test_log_ratios_are_named_and_restated(sparse):
    ratios = sparse.in_text("t", "interval", exponentiate=True)
    assert sparse.in_text("t").startswith("posterior log odds ratio −")
    assert f", or {ratios} on the odds ratio scale" in sparse.in_text("t")
    assert sparse.with_prior(None).in_text("t").startswith("log odds ratio −")
    assert "ratio" not in sparse.in_text(sparse.names[0])
    assert impreg.table(sparse).loc["t", "As a ratio"] == ratios
    assert "As a ratio" not in impreg.table(sparse, exponentiate=True)
    assert summary_facts(inference_of(sparse))["Link"] == "logit"
    assert "the spread it implies, as log odds ratios" in sparse.text(exponentiate=True)


def test_every_question_reads_and_gives_ratios(sparse):
    logs = np.log([0.2, 0.8])
    assert sparse.probability("t", 0.2, 0.8, exponentiate=True) == sparse.probability("t", *logs)
    from_zero = sparse.probability("t", 0, 0.8, exponentiate=True)
    assert from_zero == sparse.probability("t", below=logs[1])
    median = sparse.quantile("t", 0.5, exponentiate=True)
    assert median == pytest.approx(np.exp(sparse.quantile("t", 0.5)))
    asked = {"threshold": np.e, "exponentiate": True}
    for row in sparse.prior_summary(**asked).loc["t"], sparse.prior_lincom("t", **asked):
        assert [row.ci_upper, row.prob_upper] == pytest.approx([7.0991, 0.15866], rel=1e-4)
    ranged = sparse.with_prior(Prior({"t": -3}, sd={"t": (0.1, 0.3)}))
    doubter = ranged.extreme_prior("t", "prob_upper", threshold=0.03, exponentiate=True)
    assert doubter.sd["t"].lower == pytest.approx(0.1)
    with pytest.raises(ImpregError, match="below is a ratio"):
        sparse.probability("t", below=-1, exponentiate=True)


def test_a_calculated_prior_mean_is_rounded_by_its_sd(sparse):
    earlier = sparse.with_prior(Prior.from_interval({"t": (0.3, 1.1)}, ratio=True))
    assert earlier.in_text("t", "prior_mean") == "−0.554"
    assert "-0.5543" not in earlier.text()


def test_a_term_with_no_posterior_leaves_the_others_in_a_table(free):
    name = free.names[1]
    table = impreg.table(free, ".")
    assert table.loc[name, "Verdict"] == "no posterior"
    assert table.loc["t", "95% interval"] == impreg.table(free).loc["t", "95% interval"]
    assert f"gives {name} no posterior" in " ".join(free.text().split())
    assert "no posterior" not in " ".join(free.with_prior(None).text().split())
    assert summary_cells(inference_of(free), 0.95)["term"] == [n for n in free.names if n != name]
    with pytest.warns(ImpregWarning, match='No result for "b"'):
        rows = free.lincom({"b": {name: 1}, "treated": "t"}, threshold={"treated": -1})
    assert np.isnan(rows.ci_upper["b"])
    assert rows.prob_upper["treated"] == pytest.approx(free.lincom("t", threshold=-1).prob_upper)


def test_asking_for_a_term_with_no_posterior_says_why(free, tmp_path):
    name = free.names[1]
    for ask in (
        lambda: free.in_text(name),
        lambda: free.plot(coefficients=["t", name]),
        lambda: free.write_report(tmp_path / "report.html", focus=["t", name]),
    ):
        with pytest.raises(ImpregError, match="separation"):
            ask()


@pytest.mark.parametrize("focus", [None, ["g[T.b]"], ["g[T.b]", "t"]])
def test_a_scenario_may_leave_a_separated_term_free(free, focus, tmp_path):
    path = tmp_path / "report.html"
    free.with_prior(None).write_report(path, scenarios={"Sceptic": STANDARD}, focus=focus)
    assert "Sceptic" in path.read_text()
    held = free.with_prior(Prior({"g[T.b]": 0}, sd={"g[T.b]": 1}))
    with pytest.raises(ImpregError, match=r'In scenario "Sceptic": .*separation'):
        held.write_report(path, scenarios={"Sceptic": STANDARD})


def test_a_table_says_when_a_contrast_has_no_profile(free):
    def notes(term):
        return " ".join(impreg.table(free.with_prior(None), [term]).to_markdown().split())

    with pytest.warns(ImpregWarning):
        assert "normal approximation" in notes({"t": 1, "g[T.c]": 1})
    assert "normal approximation" not in notes("2*t")


def test_a_runaway_interval_does_not_flatten_the_strength_figure():
    fit = impreg.from_model(logistic(0, 100, 8, 100), Prior({"t": 0}, sd={"t": (0.5, 1)}))
    assert -8 < fit.plot("strength").axes[0].get_ylim()[0] < fit.lincom("t").ci_lower


@pytest.mark.parametrize(
    ("formula", "absorbed"),
    [
        ("y ~ `a|b` + x", []),
        ("y ~ x + (1 | id)", []),
        ('y ~ I(g == ")|") + x', []),
        ("y ~ I(a | b) | `u+v` + year[a + b] | x ~ z", ["`u+v`", "year[a + b]"]),
        ("y ~ a | x ~ z", []),
    ],
)
def test_only_a_formulas_own_bar_absorbs(formula, absorbed):
    assert _after_bar(formula) == absorbed


def test_a_long_name_loses_its_meaning_before_its_middle():
    row = TableRow("stagelate (late minus early)", (("1" * 80,),))
    assert "stagelate [1]" in aligned_table(TextTable("", ("x",), 1, (row,)))
