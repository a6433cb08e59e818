"""Questions, saved fits, reports, the command line and the cross-check, for panels."""

import json
import pickle

import numpy as np
import pandas as pd
import pytest

import impreg
import impreg.r
from impreg import Prior
from tests.panels.tables import assert_same_fit, panel, quiet_fit
from tests.support import require_r

TABLE = panel()
PRIOR = Prior({"x": (0, 0.5)}, sd={"x": (0.1, 0.3)})
FORMULA = "y ~ x + z | name + year"
FIT = f'fit panel.csv "{FORMULA}" --mean x=0:0.5 --sd x=0.1:0.3'


@pytest.fixture
def fit():
    return impreg.fit(FORMULA, TABLE, PRIOR, cluster=["name", "firm"])


def test_a_robust_covariance_enters_as_given_estimates_do():
    robust = impreg.fit("y ~ x", TABLE, PRIOR, cluster="state")
    table = robust.summary()
    given = impreg.from_estimates(
        {"x": table.ls["x"]}, [[table.ls_se["x"] ** 2]], PRIOR, nobs=900, df=24
    )
    pd.testing.assert_frame_equal(table.loc[["x"]], given.summary(), rtol=1e-6)
    assert robust.sigma == pytest.approx(impreg.fit("y ~ x", TABLE, PRIOR).sigma)
    predicted = robust.predict({"x": [2.0]}).iloc[0]
    assert predicted.ci_lower == pytest.approx(
        robust.lincom({"(Intercept)": 1, "x": 2})["ci_lower"]
    )


def test_a_matrix_takes_vcov():
    found = impreg.fit_matrix(TABLE[["x", "z"]], TABLE.y, PRIOR, vcov="HC2")
    assert_same_fit(found, impreg.fit("y ~ 0 + x + z", TABLE, PRIOR, vcov="HC2"))


def test_the_output_names_and_counts_the_groups(fit):
    text = " ".join(str(fit).split())
    units = fit.absorbed["name"]
    assert f"{900 - fit.nobs} dropped for being alone in a level" in text
    assert f"Absorbed effects: name ({units} levels) and year (12 levels)." in text
    assert f"clustered by name ({units} clusters) and firm (60 clusters)" in text
    assert "59 degrees of freedom" in text


def test_a_repair_is_never_hidden():
    with pytest.warns(impreg.ImpregWarning, match="negative variance"):
        fit = impreg.fit("y ~ x + factor(year) | unit", TABLE, PRIOR, cluster=["year", "kind"])
    assert "negative variance" in " ".join(str(fit).split())


def test_more_coefficients_than_clusters_can_be_reported(tmp_path):
    formula = "y ~ x + z + twice + kind + factor(year)"
    fit = quiet_fit(formula, TABLE, PRIOR, cluster="kind")
    assert np.isfinite(fit.predict(TABLE[:5]).to_numpy()).all()
    assert "clustered by kind (3 clusters)" in report_text(fit, tmp_path)


def test_a_saved_fit_is_whole_and_holds_no_level(fit, tmp_path):
    fit.save(tmp_path / "fit.json")
    assert "person" not in (tmp_path / "fit.json").read_text()
    for again in (impreg.load(tmp_path / "fit.json"), pickle.loads(pickle.dumps(fit))):
        assert_same_fit(again, fit, 0)
        assert (str(again), again.sigma) == (str(fit), fit.sigma)


def test_the_command_line_and_an_analysis_file(command, folder, fit):
    TABLE.to_csv("panel.csv", index=False)
    printed = json.loads(command(f"{FIT} --cluster name --cluster firm --json").out)
    assert (printed["absorbed"], printed["clusters"]) == (fit.absorbed, fit.clusters)
    assert [row["ls_se"] for row in printed["summary"]] == pytest.approx(list(fit.summary().ls_se))
    assert json.loads(command(f"{FIT} --vcov HC1 --json").out)["vcov"] == "HC1"
    (folder / "a.toml").write_text(
        f'data = "panel.csv"\nformula = "{FORMULA}"\ncluster = ["name", "firm"]\n'
        'outputs = ["a.html"]\n[prior]\nmean = { x = [0, 0.5] }\nsd = { x = [0.1, 0.3] }\n'
    )
    assert command("run a.toml").status == 0
    assert_same_fit(impreg.load("a.html"), fit)
    assert command("verify a.html").status == 0


def test_verify_notices_a_changed_cluster(command, fit):
    fit.save("fit.json")
    TABLE.to_csv("panel.csv", index=False)
    assert command("verify fit.json --data panel.csv").status == 0
    TABLE.assign(firm=TABLE.firm.mask(TABLE.index == 5, TABLE.firm[6])).to_csv(
        "other.csv", index=False
    )
    outcome = command("verify fit.json --data other.csv")
    assert outcome.status == 1
    assert "values that the model uses have changed" in outcome.out + outcome.err


def report_text(fit, folder):
    fit.write_report(folder / "report.html")
    return " ".join((folder / "report.html").read_text().split())


def test_unequal_spread_is_remarked_on_under_the_default_errors(tmp_path):
    rng = np.random.default_rng(0)
    x = rng.uniform(1, 5, 300)
    fanning, heavy = x + x * rng.normal(size=300), x + rng.standard_t(3, 300)
    for y, vcov, is_remarked in (
        (fanning, None, True),
        (fanning, "HC3", False),
        (heavy, None, False),
    ):
        text = report_text(impreg.fit("y ~ x", {"x": x, "y": y}, PRIOR, vcov=vcov), tmp_path)
        assert ("spread is clearly unequal" in text) == is_remarked


def test_the_residual_checks_are_those_under_dummies(tmp_path):
    checks = []
    for formula in ("y ~ x | state + year", "y ~ x + factor(state) + factor(year)"):
        impreg.fit(formula, TABLE, PRIOR).save(tmp_path / "fit.json")
        saved = json.loads((tmp_path / "fit.json").read_text())["fit"]["provenance"]["checks"]
        checks.append(pd.DataFrame(saved["bins"]))
    pd.testing.assert_frame_equal(*checks, rtol=1e-7)


@pytest.mark.parametrize(
    ("formula", "options", "units", "against", "robust_against"),
    [
        ("y ~ x + kind + fixed | name + island", {"weights": "w0"}, 150, "lm", None),
        ("y ~ x * kind", {"vcov": "HC3", "weights": "w0"}, 150, "lm", "sandwich"),
        ("y ~ x + gappy | unit + state", {"vcov": "HC1"}, 150, "lm", "sandwich"),
        ("y ~ x + kind", {"cluster": ["gappy_firm", "name"]}, 150, "lm", "fixest"),
        ("y ~ x | unit + state^year", {"cluster": "state"}, 90, "lm", "fixest"),
        ("y ~ x + fixed + offset(z) | name + firm", {"cluster": "state"}, 1000, "fixest", "fixest"),
        ("y ~ x + I(z / 1e8) | unit + island", {"vcov": "HC3"}, 1000, "fixest", "fixest"),
        ("y ~ x + z | factor(unit) + year", {"vcov": "HC0"}, 1000, "fixest", "fixest"),
    ],
)
def test_the_cross_check_says_what_it_ran(formula, options, units, against, robust_against):
    require_r()
    table = panel(6 * units, units)
    fit = quiet_fit(formula, table, **options)
    check = impreg.r.cross_check(fit, table)
    assert (check.passed, check.against, check.robust_against) == (True, against, robust_against)
    assert f"against {against} in R" in str(check)
    assert check.table.lm_se["x"] == pytest.approx(fit.summary().ls_se["x"])


def test_the_cross_check_notices_other_clusters():
    require_r()
    fit = impreg.fit("y ~ x", TABLE, PRIOR, cluster="state")
    with pytest.warns(impreg.ImpregWarning, match="robust errors of"):
        assert not impreg.r.cross_check(fit, TABLE.assign(state=TABLE.firm)).passed
