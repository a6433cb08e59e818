"""What page one holds, which quantities it is about, and where the others go."""

import math
import re

import numpy as np
import pytest

import impreg
from impreg import ImpregError, Prior
from impreg.fitted import inference_of
from impreg.inference import tables
from impreg.report.results.record import read_record
from impreg.report.results.request import ReportRequest
from impreg.report.writers.render import render
from tests.report import fits, outputs
from tests.report.outputs import assert_says, prose

HEADLINE = "Ranges over every prior in the set"
# Each estimate has a standard error of 1, so its size alone says how clear it is.
ESTIMATES = {f"x{number}": 0.1 * number for number in range(1, 16)}
ESTIMATES |= {"x7": -9.0, "x11": 6.0, "x14": 12.0, "x15": 5.0}
DOUBTFUL = Prior({".": 0}, sd={".": 10})


def many(prior=DOUBTFUL):
    return impreg.from_estimates(ESTIMATES, np.eye(len(ESTIMATES)), prior, nobs=100)


def page_one(fit, **options):
    return prose(outputs.report(fit, **options).text.partition("\n## ")[0])


def focus(fit, **options):
    return list(outputs.report(fit, **options).table(HEADLINE))


def test_the_prior_is_stated_beside_several_findings():
    text = page_one(fits.made(fits.crime)[0])
    assert_says(
        text, "For log(Prob), any mean from {} and any sd from {}.", (-0.3, -0.1), (0.05, 0.1)
    )
    assert_says(
        text, "For log(Po1), any mean from {} and any sd from {}.", (-0.5, -0.1), (0.2, 0.4)
    )
    fit = impreg.fit("bwt ~ lwt + factor(ftv)", fits.data("birthweight/birthwt.csv"))
    text = page_one(fit.with_prior(Prior({"factor(ftv)": 0}, 5)))
    assert "For each of the 5 columns of factor(ftv), mean 0." in text
    assert "For each of the 15 coefficients, mean 0 and sd 10." in page_one(many())


def test_each_finding_is_one_sentence():
    fit, options = fits.made(fits.anorexia)
    lines = outputs.report(fit, **options).text.partition("\n## ")[0].split("\n")
    findings = [line for line in lines if " the 95% interval " in line]
    assert len(findings) == 3
    assert all(line.endswith(".") and ". " not in line for line in findings)
    assert findings[2].startswith("FT against CBT: ")


def test_the_default_focus_is_what_was_named_and_then_the_clearest():
    assert focus(many()) == ["x14", "x7", "x11"]
    assert focus(many(), threshold={"x2": 0.5}) == ["x2", "x14", "x7"]
    assert focus(many(Prior({"x3": 1, ".": 0}, sd={"x3": 1, ".": 10})))[0] == "x3"
    lincoms = {f"sum {weight}": {"x14": 1, "x7": weight} for weight in (3, 4, 5)}
    assert focus(many(Prior({"x1": 0}, 1)), lincoms=lincoms)[0] == "x1"
    assert "Of 12 other quantities, 1 is above 0 and 11 are inconclusive;" in page_one(many())


def test_with_no_prior_the_first_regressor_stays_in_focus():
    table = outputs.report(many(None)).table("The data alone, and what would overturn them")
    assert list(table) == ["x1", "x14", "x7"]


def test_coefficients_that_share_a_name_are_tabulated_but_not_in_focus():
    table = fits.data("birthweight/birthwt.csv")
    fit = impreg.fit("bwt ~ lwt + a + a1", table.assign(a=table.smoke.astype(str), a1=table.age))
    assert "Also under Results: a1 (below 0) and a1' (inconclusive)." in page_one(fit)


def test_focus_takes_coefficients_terms_lincoms_and_combinations():
    fit, options = fits.made(fits.anorexia)
    assert focus(fit, focus="Treat") == ["TreatCBT", "TreatFT"]
    chosen = ["FT against CBT", "Prewt", "TreatFT + TreatCBT"]
    table = outputs.report(fit, focus=chosen, **options).table(HEADLINE)
    assert list(table) == chosen
    expected = fit.lincom(chosen[2])[["ci_lower", "ci_upper"]].astype(float)
    outputs.assert_rounds(table[chosen[2]]["95% interval"], expected)


@pytest.mark.parametrize(
    ("case", "value", "message"),
    [
        (fits.anorexia, "Prewit", 'In focus: .*Did you mean "Prewt"'),
        (fits.anorexia, [], "focus must be one or more names"),
        (fits.anorexia, [3], "Each name in focus must be text"),
        (fits.aliased, "kg", "collinear"),
        (fits.many_flat, fits.long_names(13), "the limit is 12"),
    ],
)
def test_a_bad_focus_is_refused(case, value, message):
    with pytest.raises(ImpregError, match=message):
        outputs.report(fits.made(case)[0], focus=value)


def test_the_focus_is_recorded_and_verified_and_the_summary_has_the_rest(command, folder):
    line = "fit birthwt.csv 'bwt ~ smoke + factor(lwt)' --mean smoke=0 --sd smoke=100"
    assert command(f"{line} --focus 'smoke - factor(lwt)120' --report a.html").status == 0
    content = (folder / "a.html").read_bytes()
    assert read_record(content).record.options.focus == ("smoke - factor(lwt)120",)
    assert command("verify a.html").status == 0
    page = outputs.Page(content.decode())
    assert "(Intercept)" in page.table("Coefficients with a flat prior")
    assert re.search(r"\| 74 more: .* “impreg summary”, given this file", page.text)
    assert "factor(lwt)250" not in page.text
    assert "factor(lwt)250" in command("summary a.html").out


def test_an_analysis_file_takes_a_focus(command, folder):
    (folder / "a.toml").write_text(
        'data = "birthwt.csv"\nformula = "bwt ~ smoke + lwt"\noutputs = ["a.html"]\n'
        '[report]\nfocus = ["lwt"]'
    )
    assert command("run a.toml").status == command("verify a.html").status == 0
    assert read_record((folder / "a.html").read_bytes()).record.options.focus == ("lwt",)


def test_the_rows_that_a_focus_records_are_those_of_the_whole_table(folder):
    for case in (fits.birthweight, fits.contrast, fits.anorexia):
        fit = fits.made(case)[0]
        fit.write_report("a.html", focus=[fit.names[0], *fit.bounded], threshold=1)
        rows = read_record((folder / "a.html").read_bytes()).record.results["prior_sensitivity"]
        whole = fit.prior_sensitivity(threshold=1)
        assert len(rows) == len(fit.bounded) + 1
        for name, row in rows.items():
            assert row.pop("conflict") == (whole.conflict[name] if name in fit.bounded else None)
            found = [math.nan if cell is None else float(cell) for cell in row.values()]
            assert found == pytest.approx(list(whole.loc[name, list(row)]), rel=1e-4, nan_ok=True)


def test_a_scenarios_conflict_is_on_page_one_even_if_no_verdict_changes():
    fit = many(Prior({"x14": 12}, sd={"x14": 5}))
    text = page_one(fit, scenarios={"far": Prior({"x14": 30}, sd={"x14": 2})})
    assert 'In the scenario "far", prior and data conflict on x14.' in text
    assert "No scenario changes a verdict in the table." in text
    assert "No prior-data conflict" not in text


@pytest.mark.parametrize("others", [{}, {".": 0}])
def test_a_reversal_is_on_page_one_even_outside_the_focus(others):
    sds = {"x11": 0.1, "x14": 5} | dict.fromkeys(others, 10)
    fit = many(Prior({"x11": -5, "x14": 12} | others, sd=sds))
    assert "The prior reverses the data on x11." in page_one(fit, focus="x14")
    assert "reverses the data on" not in page_one(fit, focus="x11")


def test_page_one_says_which_scenario_is_not_proven():
    fit, options = fits.made(fits.anorexia)
    searched = {"open": Prior({"Treat": 0}, sd={"Treat": (1, 9)})}
    text = page_one(fit, scenarios=options["scenarios"] | searched)
    assert 'proven, except that those of "open" were found by search.' in text
    note = outputs.figure(fit, "bounds", scenarios=searched)["note"]
    assert 'proven. Scenario "open": The bounds were found by search' in note


def test_a_forest_with_too_many_scenarios_keeps_those_that_change_a_verdict():
    fit = many(Prior({"x14": 12}, sd={"x14": 5}))
    scenarios = {f"mild {sd}": Prior({"x14": 12}, sd={"x14": sd}) for sd in range(1, 8)}
    scenarios["harsh"] = Prior({"x14": 0}, sd={"x14": 0.1})
    page = render(inference_of(fit), ReportRequest.of(scenarios=scenarios), [".html"])[".html"]
    forest = re.search('"Plot of bounds.*?</figure>', page.decode(), re.DOTALL)[0]
    assert re.findall("“(.*?)”", forest) == ["harsh", *(f"mild {sd}" for sd in range(5, 0, -1))]
    assert "The tables under Results have 2 more of the scenarios." in forest


@pytest.mark.parametrize("case", [fits.many_bounded, fits.many_flat, fits.three_long])
def test_nothing_is_cut_without_saying_where_the_rest_is(case):
    fit = fits.made(case)[0]
    for text in (outputs.report(fit).text, prose(str(fit))):
        for cut in re.findall(r"\d more\b.{0,200}", text):
            assert "summary" in cut


def test_a_calculated_threshold_is_rounded_and_a_typed_one_is_not():
    fit = fits.made(fits.estimates)[0]
    text = outputs.report(fit, threshold=math.log(0.9)).text
    assert "−0.105 " in text
    assert "0.1053" not in text
    assert "−0.10536 " in outputs.report(fit, threshold=-0.10536).text


def test_a_lincom_that_repeats_a_key_of_the_prior_gives_it_its_name():
    fit = many(Prior({"x1 - x2": 0}, sd={"x1 - x2": 1}))
    assert focus(fit, lincoms={"Gap": {"x2": -1, "x1": 1}}) == ["Gap"]


def axes(fit, names, **options):
    panels = outputs.figure(fit, "bounds", coefficients=names, **options)["panels"]
    return [panel["x"] for panel in panels]


def test_an_axis_is_common_where_the_units_agree():
    fit = fits.made(fits.birthweight)[0]
    names = ["smoke", "factor(race)2", "factor(race)3", "lwt", "(Intercept)"]
    smoke, second, third, weight, intercept = axes(fit, names)
    assert smoke == second == third
    assert [each["label"] for each in (smoke, weight)] == [
        "Difference in bwt",
        "Coefficient of lwt",
    ]
    assert intercept["label"] == "Coefficient of (Intercept)"


def test_elasticities_share_an_axis_and_so_do_a_sum_and_its_parts():
    formula = "bwt ~ log(lwt) + log(age) + log2(ftv + 1) + ptl + I(ftv^2)"
    fit = impreg.fit(formula, fits.data("birthweight/birthwt.csv"), Prior({"ptl": 0}, 1))
    weight, age, visits = axes(fit, ["log(lwt)", "log(age)", "log2(ftv + 1)"])
    assert weight == age != visits
    lincoms = {"sum": "ptl + I(ftv^2)", "scaled": "2*ptl + 3*I(ftv^2)"}
    part, total, scaled = axes(fit, ["ptl", *lincoms], lincoms=lincoms)
    assert part == total != scaled


def test_page_one_states_what_is_assumed_of_the_error_variance():
    births, prior = fits.data("birthweight/birthwt.csv"), Prior({"smoke": 0}, 5)
    assert "known: σ = 700." in page_one(impreg.fit("bwt ~ smoke", births, prior, sigma=700))
    believed = impreg.fit("bwt ~ smoke", births, prior, sigma=impreg.InverseGamma(2, 3))
    assert "inverse-gamma prior with shape 2 and scale 3" in page_one(believed)


def test_the_prior_sd_is_named_beside_a_quantity_that_it_is_not_on():
    fit = many(Prior({"x14": 12}, sd={"x14": (1, 5)}))
    assert "holds whatever the prior sd of x14." in page_one(fit, focus="x7")
    assert "holds whatever the prior sd." in page_one(fit)
    panels = outputs.figure(fit, "strength", coefficients=["x14", "x7"])["panels"]
    assert [panel["x"]["label"] for panel in panels] == ["Prior sd", "Prior sd of x14"]


def test_a_figure_of_its_own_names_conflicts_and_what_it_leaves_out():
    far = {"far": Prior({"x14": 30}, sd={"x14": 2})}
    note = outputs.figure(many(), "bounds", scenarios=far)["note"]
    assert 'In the scenario "far", prior and data conflict on x14.' in note
    assert "The first 12 of 15 quantities with a prior are drawn" in note
    assert "The first 4 of 15 quantities are drawn" in outputs.figure(many(None), "map")["note"]
    assert "The first" not in outputs.figure(many(), "bounds", coefficients=["x1"])["note"]


def test_a_long_note_stays_under_the_legend():
    scenarios = {f"far {mean}": Prior({"x14": mean}, sd={"x14": (1, 2)}) for mean in (30, 40, 50)}
    figure = many().plot("bounds", coefficients=["x14"], scenarios=scenarios)
    figure.draw_without_rendering()
    note = figure.texts[-1]
    assert note.get_text().count("\n") > 1
    assert "…" not in note.get_text()
    assert note.get_window_extent().y1 <= figure.legends[0].get_window_extent().y0


def test_with_many_sds_the_console_searches_for_few_tipping_points(monkeypatch):
    searched, search = [], tables._tipping

    def counted(inference, quantities, errors, *rest):
        searched.append(len(errors))
        return search(inference, quantities, errors, *rest)

    monkeypatch.setattr(tables, "_tipping", counted)
    fit = many(Prior({".": 0}, sd={".": (2, 10)}))
    text = prose(outputs.detailed(fit, focus="x15"))
    assert sum(searched) == 1
    assert text.count("first brings the interval") == 1
    factor = inference_of(fit).strength_scale.value_at(np.array([fit.lincom("x15").tipping_n0]))
    assert_says(text, "first brings the interval to 0 at {} times", factor[0])
    assert '"impreg tipping" gives all' in text


def test_with_no_result_a_quoted_limit_says_why_there_is_none():
    with pytest.raises(ImpregError, match='"x1" has none: its interval includes the threshold'):
        many(None).in_text("x1", "safe_mean")


def test_the_forest_draws_each_scenario_where_its_table_has_it():
    fit, options = fits.made(fits.anorexia)
    figure = outputs.figure(fit, "bounds", scenarios=options["scenarios"])
    for panel in figure["panels"]:
        heights = dict(zip(panel["y"]["tick_labels"], panel["y"]["ticks"], strict=True))
        for name, prior in options["scenarios"].items():
            row = fit.with_prior(prior).summary().loc[panel["title"]]
            thin, thick = (m["x"] for m in panel["marks"] if set(m["y"]) == {heights[f'"{name}"']})
            assert thin == pytest.approx((row.ci_lower, row.ci_upper))
            assert thick == pytest.approx((row.mean_lower, row.mean_upper))


def test_a_page_draws_a_bar_at_the_place_that_its_axis_labels(folder):
    fits.made(fits.birthweight)[0].write_report("a.html")
    svg = re.search('<svg [^>]*"Plot of bounds.*?</svg>', (folder / "a.html").read_text("utf-8"))[0]
    ticks = {text: float(x) for x, text in re.findall(r'<text x="([\d.]+)"[^>]*>([^<]*)', svg)}
    bar = re.search(r'"M([\d.]+) \S+?L([\d.]+) [^>]*stroke="#1b4a7a" stroke-width="1.2', svg)
    ends = [-400 * (float(x) - ticks["0"]) / (ticks["−400"] - ticks["0"]) for x in bar.groups()]
    assert ends == pytest.approx([-520.7, -103.5], abs=0.2)
