"""The table's cells, against the fits' own numbers, and one result in a line of text."""

import re

import numpy as np
import pandas as pd
import pytest

import impreg
from tests.support import ROOT

RACES = ["factor(race)2", "factor(race)3"]


def numbers(cell):
    found = re.findall(r"-?\d[\d,]*\.?\d*", cell.replace("−", "-"))
    return [float(number.replace(",", "")) for number in found]


def test_one_fit_has_a_row_for_each_term(fit):
    table, summary = impreg.table(fit, ".", level=0.9), fit.summary(0.9)
    assert isinstance(table, pd.DataFrame)
    assert list(table.index) == ["smoke", "lwt", *RACES, "Rows", "Bounds"]
    for term, row in summary.iloc[1:].iterrows():
        cells, near = table.loc[term], {"abs": row.ls_se / 100}
        assert numbers(cells["Estimate (SE)"]) == pytest.approx([row.ls, row.ls_se], **near)
        means, ends = [row.mean_lower, row.mean_upper], [row.ci_lower, row.ci_upper]
        assert numbers(cells["Posterior mean"]) == pytest.approx(means, **near)
        assert numbers(cells["90% interval"]) == pytest.approx(ends, **near)
        assert cells["Verdict"] == f"{row.verdict} 0"
    assert list(table.loc["smoke", ["Prior mean", "Prior sd"]]) == ["-250 to -150", "50 to 150"]
    assert list(table.iloc[-2:, 0]) == ["189", "by search"]


def test_by_default_it_shows_what_has_a_prior_and_names_the_rest(fit):
    table = impreg.table(fit, labels={"lwt": "Weight"})
    assert list(table.index) == ["smoke", "Rows", "Bounds"]
    assert "also has Weight, factor(race)2 and factor(race)3." in table.attrs["notes"][0]
    plain = impreg.table(fit.with_prior(None))
    assert list(plain.index) == ["smoke", "lwt", *RACES, "Rows"]
    assert plain.loc["smoke", "Sceptic sd"] == "73"  # 72.497, rounded up


def test_several_fits_need_not_share_terms_or_priors(fit, births):
    doubter = fit.with_prior(impreg.Prior({"smoke": 400}, n0=(50, 500)))
    fits = {"Crude": impreg.fit("bwt ~ smoke", births), "Adjusted": fit, "Doubter": doubter}
    table = impreg.table(fits, ["smoke", "factor(race)"], threshold={"smoke": -80})
    assert list(table.columns) == list(fits)
    assert list(table.loc[("smoke", "Verdict")]) == [
        "inconclusive at -80",
        "below -80",
        "prior-dependent at -80; conflict",
    ]
    assert list(table.loc[(RACES[0], "Verdict")][:2]) == ["", "below 0"]
    assert any(re.match("Doubter: .*conflict on smoke", note) for note in table.attrs["notes"])


def test_a_conflict_is_noted_even_if_its_term_is_not_shown(fit):
    doubter = fit.with_prior(impreg.Prior({"smoke": 400}, n0=500))
    assert "Prior and data conflict on smoke." in impreg.table(doubter, "lwt").attrs["notes"][0]
    assert doubter.in_text("-smoke").endswith("; prior and data conflict")


def test_combinations_are_matched_in_any_spelling(fit):
    gap = "factor(race)2 - factor(race)3"
    alike = fit.with_prior(impreg.Prior({gap: 0}, sd={gap: 50}))
    respelt = "-factor(race)3+factor(race)2"
    table = impreg.table([fit, alike], labels={respelt: "Gap"}, threshold={respelt: 500})
    assert list(table.loc[("Gap", "Prior mean")]) == ["flat", "0"]
    assert list(table.loc[("Gap", "Verdict")]) == ["below 500"] * 2
    matrix = pd.DataFrame([[1, -1]], ["smoke"], RACES)  # A label may be a coefficient's name.
    row = impreg.table(alike, matrix).loc["smoke"]
    assert numbers(row["95% interval"])[0] == pytest.approx(alike.lincom(gap).ci_lower, abs=0.05)


def test_a_panel_counts_its_effects_and_clusters():
    wages = ROOT / "reports/unions/wagepan.csv"
    fits = {
        "Pooled": impreg.fit("lwage ~ union", wages, vcov="HC3"),
        "Within": impreg.fit("lwage ~ union | nr + year", wages, cluster="nr"),
    }
    facts = impreg.table(fits).xs("", level="Statistic")
    assert facts.T.to_dict("list") == {
        "Rows": ["4,360", "4,360"],
        "Absorbed (nr)": ["", "545"],
        "Absorbed (year)": ["", "8"],
        "Standard errors": ["HC3", "clustered"],
        "Clusters (nr)": ["", "545"],
    }


def test_ratios(logistic, fit):
    table = impreg.table(logistic, exponentiate=True, threshold={"smoke": 1.05})
    row = logistic.summary().loc["smoke"]
    expected = np.exp([row.ci_lower, row.ci_upper])
    assert numbers(table.loc["smoke", "95% interval"]) == pytest.approx(expected, rel=2e-3)
    assert table.loc["smoke", "Verdict"].endswith(" 1.05")
    assert table.loc["smoke", "Prior mean (log)"] == "0 to 0.7"
    assert list(table.loc[["Scale", "Events"]].iloc[:, 0]) == ["odds ratio", "59"]
    assert logistic.in_text("smoke", exponentiate=True).startswith("posterior odds ratio 1.")
    assert "odds ratio" not in logistic.in_text(logistic.names[0], exponentiate=True)
    mixed = impreg.table([fit, logistic])
    assert list(mixed.loc[("Scale", "")]) == ["linear", "log odds ratio"]
    with pytest.raises(impreg.ImpregError, match=r'In "\(1\)": exponentiate is for'):
        impreg.table([fit, logistic], exponentiate=True)


def test_an_aliased_term_says_so(births):
    with pytest.warns(impreg.ImpregWarning):
        fit = impreg.fit("bwt ~ lwt + I(2*lwt)", births)
    assert impreg.table(fit).iloc[1, 0] == "not estimable"


def test_a_quotation_has_the_tables_numbers(fit):
    assert fit.in_text("smoke") == (
        "posterior mean −348.1 to −193.1, 95% credible interval −520.7 to −103.5"
    )
    cells = impreg.table(fit).loc["smoke"]
    for part, column in ("mean", "Posterior mean"), ("prior_mean", "Prior mean"):
        assert fit.in_text("smoke", part) == cells[column].replace("-", "−")
    chances = numbers(fit.in_text("smoke", "probability_above", threshold=-300))
    assert chances == pytest.approx(fit.probability("smoke", above=-300), abs=5e-4)
    assert r"95\% credible interval \ensuremath{-}520.7" in fit.in_text("smoke", latex=True)
    assert fit.with_prior(None).in_text("lwt") == (
        "estimate 3.94, 95% confidence interval 0.57 to 7.30"
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda fit: impreg.table("fit"), "fits must be a fit"),
        (lambda fit: impreg.table({"a": 1}), "fits['a'] must be a fit"),
        (lambda fit: impreg.table({}), "fits must hold 1 to"),
        (lambda fit: impreg.table({"Term": fit}), "Each title"),
        (lambda fit: impreg.table(fit, ["smok"]), 'Did you mean "smoke"'),
        (lambda fit: impreg.table(fit, 3), "terms must be"),
        (lambda fit: impreg.table(fit, labels={"smok": "S"}), 'In labels: No term "smok"'),
        (lambda fit: impreg.table(fit, threshold={"smok": 1}), "In threshold"),
        (lambda fit: impreg.table(fit, [f"{k}*lwt" for k in range(2, 300)]), "takes 200"),
        (lambda fit: fit.in_text("factor(race)"), "must be one quantity"),
        (lambda fit: fit.in_text("smoke", "intervall"), 'Did you mean "interval"'),
    ],
)
def test_refusals(fit, call, message):
    with pytest.raises(impreg.ImpregError, match=re.escape(message)):
        call(fit)
