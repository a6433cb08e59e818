import re
import subprocess
import sys

import pytest
from wcwidth import wcswidth

import impreg
from impreg import ImpregError, Prior
from impreg.fitted import inference_of
from impreg.likelihood.cross_check import CrossCheck
from impreg.report.results.request import ReportRequest
from impreg.report.writers import notebook
from impreg.report.writers import text as console
from tests.report import fits
from tests.support import ROOT


def brief(fit, *request):
    return console.brief(inference_of(fit), *request)


def detailed(fit, *request):
    return console.detailed(inference_of(fit), *request)


def combinations(fit, request):
    return console.combinations(inference_of(fit), request)


def notebook_html(fit):
    return notebook.notebook_html(inference_of(fit))


def prose(text):
    return " ".join(text.split())


def shown(case, view=brief, **options):
    fit = fits.made(case)[0]
    return prose(view(fit, ReportRequest(**options)) if options else view(fit))


def test_the_brief_view_of_the_birth_weight_fit():
    text = shown(fits.birthweight)
    assert "smoke -250 to -150 -399.8 -348.1 to -193.1 -520.7 to -103.5 below 0" in text
    assert "smoke -250 to -150 50 to 150 -544.0 to 144.0" in text
    assert "smoke: the 95% interval lies below 0 under every prior in the set." in text
    assert "Reference levels: factor(race) = 1." in text
    assert "bounds the prior mean, not the coefficient" in text
    assert "only that the prior nearest to the data is compatible" in text


def test_the_detailed_view_has_the_sceptic_and_every_coefficient():
    assert "only with a prior sd under 73." in shown(fits.birthweight, detailed)
    text = shown(fits.many_flat, detailed)
    assert all(name in text for name in fits.long_names(200))
    assert "180 more not shown" in shown(fits.many_flat)


def test_factor_columns_are_spelled_out():
    assert "TreatFT (FT minus Cont)" in shown(fits.anorexia)


def test_coefficients_that_share_a_name_both_appear():
    table = fits.data("birthweight/birthwt.csv")
    table = table.assign(a=table["smoke"].astype(str), a1=table["age"])
    text = brief(impreg.fit("bwt ~ lwt + a + a1", table, Prior({"lwt": 0}, 1)))
    assert len(re.findall(r"^a1'? +flat", text, flags=re.MULTILINE)) == 2


def test_a_threshold_may_name_a_factor():
    assert "TreatFT: the 95% interval lies above 1 " in shown(fits.anorexia, threshold={"Treat": 1})


def test_dropped_rows_and_aliased_columns_are_named():
    text = shown(fits.aliased)
    assert "weighted by w; 3 dropped for missing values and" in text
    assert "(aliased): kg." in text


@pytest.mark.parametrize("view", [brief, detailed, notebook_html])
def test_every_view_states_conflict_and_caveats(view):
    assert "Prior and data conflict on log(Po1)" in shown(fits.crime, view)
    assert "treats the estimates as normally distributed" in shown(fits.estimates, view)
    failed = CrossCheck(False, 0.5, 1e-9, "4.5.3", ("The estimates differ.",))
    assert "FAILED" in view(fits.made(fits.crime)[0].with_cross_check(failed))


def test_a_conflict_that_is_only_joint_is_stated():
    prior = Prior({"a": 0, "b": 0}, 100)
    fit = impreg.from_estimates({"a": 1.5, "b": -1.5}, [[1, 0.95], [0.95, 1]], prior, nobs=100)
    assert set(fit.summary()["conflict"]) == {"none"}
    text = prose(brief(fit))
    assert "Taken jointly, the estimates of the bounded coefficients conflict with every" in text
    assert "No prior-data conflict" not in text


def test_each_verdict_has_its_own_words():
    assert "TreatCBT: inconclusive" in shown(fits.anorexia, threshold=4)
    assert "TreatCBT: the conclusion depends on the prior" in shown(fits.anorexia)
    assert "TreatFT: the 95% interval lies above 0" in shown(fits.anorexia)


def test_combinations_and_scenarios():
    fit, options = fits.made(fits.anorexia)
    text = prose(
        detailed(fit, ReportRequest(lincoms=options["lincoms"], scenarios=options["scenarios"]))
    )
    assert "FT against CBT = TreatFT - TreatCBT." in text
    assert "-3.34 to 9.20" in text
    assert 'Scenario "sceptic". The bounds are proven. Prior and data' in text
    assert "-3.34 to 9.20" in combinations(fit, ReportRequest(lincoms=options["lincoms"]))


@pytest.mark.parametrize("case", fits.USUAL + fits.EXTREME)
@pytest.mark.parametrize("view", [brief, detailed])
def test_text_fits_a_terminal_and_has_no_holes(case, view):
    text = view(fits.made(case)[0])
    is_usual = case in fits.USUAL and view is brief
    assert max(map(wcswidth, text.splitlines())) <= (100 if is_usual else 132)
    assert not re.search(r"\b(nan|None|inf)\b| \n", text)
    assert text.isascii() or case is fits.odd_names


@pytest.mark.parametrize("case", [fits.crime, fits.anorexia, fits.three_long, fits.many_flat])
@pytest.mark.parametrize("view", [brief, detailed])
def test_a_long_name_or_a_conflict_leaves_each_row_on_one_line(case, view):
    fit = fits.made(case)[0]
    text = view(fit, ReportRequest(threshold=0.25))
    table = next(block for block in text.split("\n\n") if "Verdict" in block).splitlines()
    assert any("interval" in line and line.endswith("Verdict") for line in table)
    rows = [line for line in table if " to " in line and not line.startswith("  Prior")]
    judged = [row for row in rows if not row.startswith("  Least squares")]
    assert len(judged) >= len(fit.bounded)
    assert all(re.match(r"\s{0,2}\S.* 0\.25(;|$| \[)", row) for row in judged)
    for mark in re.findall(r" (\[\d+])", "\n".join(rows)):
        assert any(line.startswith(f"{mark} ") for line in table)
    assert ("conflict" in "".join(table)) == bool(set(fit.summary().conflict) & {"full", "partial"})


def test_wide_characters_keep_the_columns_in_line():
    lines = brief(fits.made(fits.odd_names)[0]).splitlines()
    rows = [next(line for line in lines if line.startswith(name)) for name in fits.ODD_NAMES]
    assert len({wcswidth(row[: row.rindex(" to ")]) for row in rows}) == 1


@pytest.mark.parametrize(
    ("name", "columns"), [("年齢", 4), ("e\u0301", 1), ("\u1112\u1161\u11ab", 2), ("👩\u200d🔬", 2)]
)
def test_a_name_is_padded_by_the_columns_that_it_takes(name, columns):
    text = str(fits.synthetic([name, "abcdef"], Prior({name: 0, "abcdef": 0}, 1)))
    indents = [re.search(f"^{each}( +)0", text, re.MULTILINE)[1] for each in (name, "abcdef")]
    assert columns + len(indents[0]) == 6 + len(indents[1])


def test_control_characters_cannot_act():
    name = "a\x1b[2J\n\u202eb"
    text = detailed(fits.synthetic([name], Prior({name: 0}, 1, source="x\x07")))
    assert r"a\x1b[2J\n\u202eb" in text
    assert not set(text) & set("\x1b\u202e\x07")


def test_the_notebook_view_escapes_names_and_styles_only_itself():
    page = notebook_html(fits.made(fits.odd_names)[0])
    assert "&lt;b&gt;x&lt;/b&gt;" in page
    assert "{{ 7*7 }}" in page
    rules = re.findall(r"([^{}]+)\{", page.partition("<style>")[2].partition("</style>")[0])
    assert all(part.strip().startswith(".impreg-fit") for r in rules for part in r.split(","))


@pytest.mark.parametrize("options", [{"level": 95}, {"threshold": "4"}, {"threshold": {"z": 1}}])
def test_bad_options_are_refused(options):
    with pytest.raises(ImpregError):
        shown(fits.birthweight, **options)


def test_text_and_figure_data_load_no_slow_library():
    script = """
import sys
from impreg.fitted import inference_of
from impreg.report.figures import figure_data
from impreg.report.writers import notebook
from impreg.report.writers import text
from tests.report import fits
fit = fits.estimates()[0]
inference = inference_of(fit)
text.detailed(inference), notebook.notebook_html(inference)
figure_data.figure_data(inference, "strength")
sys.exit(bool({"matplotlib", "weasyprint", "wcwidth"} & set(sys.modules)))
"""
    subprocess.run([sys.executable, "-c", script], cwd=ROOT, check=True)


def test_a_prior_that_reverses_the_data_gets_no_support_from_the_sceptic():
    fit = impreg.fit(
        "bwt ~ smoke",
        ROOT / "reports/birthweight/birthwt.csv",
        Prior({"smoke": 900}, sd={"smoke": 20}),
    )
    text = prose(detailed(fit, ReportRequest()))
    assert "but the prior reverses the data, which alone put it below 0." in text
    assert "sceptic," not in text
    tipping_sd = float(
        re.search(r"would lie below 0 if the prior sd is at least ([\d.]+)\.", text)[1]
    )
    tipped = fit.with_prior(Prior({"smoke": 900}, sd={"smoke": tipping_sd}))
    assert tipped.summary().ci_upper["smoke"] == pytest.approx(0, abs=1)
