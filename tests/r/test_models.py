"""`impreg.r.fit`, against live `lm`."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import nullcontext

import numpy as np
import pytest

import impreg
from impreg import ImpregError, ImpregWarning, Prior
from impreg.fitted import inference_of
from tests.support import ROOT

GRID = ROOT / "r_bridge/tests/testthat/helper-grid.R"
MODELS = re.findall(r"^  (\w+) = lm\(", GRID.read_text(), re.MULTILINE)
PRIOR = Prior({"wt": (-6, -2)}, (2, 10))


@pytest.fixture(scope="module")
def grid(r):
    home = r("new.env()")
    r("sys.source")(str(GRID), home)
    assert list(r("names(model_grid)", home)) == MODELS
    return home


@pytest.mark.parametrize("name", MODELS)
def test_no_prior_strength_is_lm(r, grid, name):
    model = r(f"model <- eval(model_grid${name})", grid)
    expected = np.array(r("c(coef(model), sqrt(diag(vcov(model))), confint(model))", grid)[:])
    prior = Prior({r("free_coefficient(model)", grid)[0]: (-1, 1)}, 0)
    with pytest.warns(ImpregWarning) if np.isnan(expected).any() else nullcontext():
        fit = impreg.r.fit(model, prior)
    table = fit.summary()[["ls", "ls_se", "ci_lower", "ci_upper"]]
    assert list(table.index) == list(r("names(coef(model))", grid))
    expected = np.where(np.isnan(expected), np.nan, expected).reshape(4, -1)
    gap = np.abs(table.to_numpy().T - expected) / np.fmax(np.abs(expected), expected[1] / 100)
    assert np.array_equal(np.isnan(table.to_numpy().T), np.isnan(expected))
    assert np.nanmax(gap) < 1e-9
    assert fit.sigma == pytest.approx(r("sigma(model)", grid)[0], rel=1e-9)
    assert fit.nobs == r("nobs(model)", grid)[0]
    assert inference_of(fit).data.cross_check.passed


def test_a_model_frame_loses_missing_rows_and_unused_levels(r, grid):
    formula = "mpg ~ gear + manual + engine + wt + factor(cyl, c(2, 4, 6, 8))"
    fit = impreg.r.fit(r(f"model.frame({formula}, gappy, na.action = na.pass)", grid), PRIOR)
    model = impreg.r.fit(r(f"lm({formula}, gappy)", grid), PRIOR)
    assert fit.nobs == 27
    assert (
        inference_of(fit).data.provenance.rows_missing
        == inference_of(model).data.provenance.rows_missing
        == 5
    )
    np.testing.assert_allclose(fit.summary()["ci_upper"], model.summary()["ci_upper"], rtol=1e-11)


@pytest.mark.parametrize("maker", ["lm", "model.frame"])
def test_a_path_is_data_and_is_never_overwritten(r, tmp_path, maker):
    path = tmp_path / 'it\'s "年齢"); stop(1).rds'
    r("saveRDS")(r(f"{maker}(mpg ~ wt + hp, mtcars)"), str(path))
    fit = impreg.r.fit(path, PRIOR)
    assert fit.summary().loc["wt", "ls"] == pytest.approx(-3.87783074)
    assert fit.predict({"wt": [3], "hp": [100]}).notna().all(axis=None)
    with pytest.raises(ImpregError, match="input"):
        fit.save(path)


def test_what_is_no_least_squares_model_is_refused(r, tmp_path):
    (tmp_path / "text.rds").write_text("not R's")
    r("saveRDS")(r("lm(mpg ~ wt, mtcars, model = FALSE)"), str(tmp_path / "empty.rds"))
    for model, message in [
        (r("glm(am ~ wt, binomial, mtcars)"), "glm.*from_estimates"),
        (r("mtcars"), "lm or model frame"),
        (r("1:3"), "lm or model frame"),
        ({"wt": [1]}, "impreg.fit"),
        (tmp_path / "absent.rds", "no file"),
        (tmp_path / "text.rds", "Cannot read"),
        (tmp_path / "empty.rds", "holds no rows"),
    ]:
        with pytest.raises(ImpregError, match=message):
            impreg.r.fit(model, PRIOR)


def test_an_lm_that_was_tampered_with_is_loud(r):
    model = r("local({m <- lm(mpg ~ wt, mtcars); m$coefficients[2] <- -5.3445; m})")
    with pytest.warns(ImpregWarning, match='FAILED.*"wt"'):
        fit = impreg.r.fit(model, PRIOR)
    assert "FAILED" in str(fit)


def test_threads_fit_at_once_and_leave_the_workspace_alone(r):
    models = [r(f"lm(mpg ~ wt, mtcars[1:{rows}, ])") for rows in range(10, 30)]
    before = list(r("ls(globalenv(), all.names = TRUE)"))
    with ThreadPoolExecutor(4) as pool:
        fits = list(pool.map(lambda model: impreg.r.fit(model, PRIOR), models))
    assert [fit.nobs for fit in fits] == list(range(10, 30))
    assert list(r("ls(globalenv(), all.names = TRUE)")) == before


def run_python(script):
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    return done.stdout


def test_r_may_start_in_another_thread(r):
    script = """
import concurrent.futures, impreg.r
print(concurrent.futures.ThreadPoolExecutor().submit(impreg.r.r_version).result())
print(impreg.r.r_version())
"""
    assert run_python(script).split() == [r("format(getRversion())")[0]] * 2


def test_without_rpy2_the_entry_for_r_loads_and_the_message_says_what_to_install():
    script = """
import sys
sys.modules["rpy2"] = None
import impreg, impreg.r.entry
try:
    impreg.r.r_version()
except impreg.ImpregError as error:
    print(error)
"""
    assert "pip install rpy2" in run_python(script)


def test_rpy2_without_r_says_what_to_install(r, monkeypatch, tmp_path):
    monkeypatch.setenv("R_HOME", str(tmp_path))
    script = """
import impreg
try:
    impreg.r.r_version()
except impreg.ImpregError as error:
    print(error)
"""
    assert "Install R" in run_python(script)


def test_names_survive_the_c_locale(r, monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    script = r"""
import impreg
data = {"y": [1, 3, 2, 5, 4, 7], "\u5e74": ["top", "Mid", "\xe9lan"] * 2}
fit = impreg.fit("y ~ \u5e74", data, impreg.Prior({"(Intercept)": 0}, 0))
print(impreg.r.cross_check(fit, data).passed)
"""
    assert run_python(script) == "True\n"


def test_robust_and_clustered_errors_are_those_of_sandwich(r, tmp_path):
    home = r("new.env()")
    r("rows <- transform(mtcars, firm = replace(carb, 3, NA))", home)
    model = r("model <- lm(mpg ~ wt + factor(am), rows, subset = hp > 60)", home)
    complete = "update(model, subset = hp > 60 & !is.na(firm))"
    for options, covariance in (
        ({"vcov": "HC3"}, "sandwich::vcovHC(model)"),
        ({"cluster": "firm"}, f"sandwich::vcovCL({complete}, ~firm)"),
    ):
        fit = impreg.r.fit(model, PRIOR, **options)
        expected = list(r(f"sqrt(diag({covariance}))", home))
        assert fit.summary().ls_se.tolist() == pytest.approx(expected)
        assert inference_of(fit).data.cross_check.passed
    r("saveRDS")(model, str(tmp_path / "model.rds"))
    for given in tmp_path / "model.rds", r("model.frame(model)", home):
        assert impreg.r.fit(given, vcov="HC3").breakdown().ls_se.tolist() == pytest.approx(
            list(r("sqrt(diag(sandwich::vcovHC(model)))", home))
        )
        with pytest.raises(ImpregError, match="does not hold"):
            impreg.r.fit(given, cluster="firm")
    with pytest.raises(ImpregError, match="'plant' not found"):
        impreg.r.fit(model, cluster="plant")
