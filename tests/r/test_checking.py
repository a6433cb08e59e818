"""`impreg.r.cross_check`: it passes where it should, and can fail."""

import dataclasses
import json
import warnings

import msgspec
import numpy as np
import pandas as pd
import pytest

import impreg
from impreg import ImpregError, ImpregWarning, Prior
from impreg.fitted import inference_of
from impreg.formula.functions.catalogue import FUNCTIONS
from impreg.inference import Inference
from impreg.r.session import ask_r
from tests.support import CASES, ROOT

pytestmark = pytest.mark.usefixtures("r")

BIRTHS = ROOT / "reports/birthweight/birthwt.csv"
FLAT = Prior({"(Intercept)": 0}, 0)


@pytest.fixture(scope="module")
def births():
    return pd.read_csv(BIRTHS)


@pytest.fixture(scope="module")
def fit(births):
    return impreg.fit("bwt ~ smoke + lwt + factor(race)", births, FLAT)


def test_every_formula_case_passes():
    data = pd.read_csv(CASES / "formulas.csv", parse_dates=["day"])
    for case in json.loads((CASES / "formulas.json").read_text()):
        with warnings.catch_warnings(action="ignore", category=ImpregWarning):
            fit = impreg.fit(
                case["formula"], data, Prior({case["prior_on"]: 0}, 0), weights=case["weights"]
            )
            check = impreg.r.cross_check(fit, data)
        assert check.passed, (case["formula"], check.problems)


def test_a_file_is_checked_and_the_result_reaches_the_report(r, tmp_path):
    fit = impreg.fit("BWT ~ . - low", BIRTHS, FLAT, weights="age")
    check = impreg.r.cross_check(fit, BIRTHS)
    assert check.passed
    assert check.max_relative_difference < check.tolerance == 1e-9
    assert list(check.table.index) == list(fit.names)
    fit.with_cross_check(check).write_report(tmp_path / "report.html")
    assert f"R {r('format(getRversion())')[0]}" in (tmp_path / "report.html").read_text()


def test_r_codes_raw_columns_by_default_whatever_the_session(r):
    generator = np.random.default_rng(1)
    data = pd.DataFrame(
        {
            "y": generator.normal(size=60),
            "年齢": generator.choice(["top", "Mid", "low", "élan", "NA", None], 60),
            "dose": generator.choice([1, 100000], 60),
            "flag": pd.array(generator.choice([True, False, None], 60), "boolean"),
        }
    )
    fit = impreg.fit("y ~ 年齢 + factor(dose) + flag", data, FLAT)
    restore = r("""local({
      old <- options(contrasts = c("contr.sum", "contr.sum"), na.action = "na.fail")
      locale <- Sys.getlocale("LC_COLLATE")
      Sys.setlocale("LC_COLLATE", "C")
      function() { options(old); Sys.setlocale("LC_COLLATE", locale) }
    })""")
    try:
        assert impreg.r.cross_check(fit, data).passed
        assert list(r('sort(c("low", "Mid"))')) == ["Mid", "low"]
        assert r('getOption("contrasts")')[0] == "contr.sum"
    finally:
        restore()


def test_weights_that_were_an_array_are_asked_for(births):
    weights = np.arange(len(births)) % 3
    fit = impreg.fit("bwt ~ lwt", births, FLAT, weights=weights)
    with pytest.raises(ImpregError, match="weights="):
        impreg.r.cross_check(fit, births)
    assert impreg.r.cross_check(fit, births, weights=weights).passed


@pytest.mark.parametrize(
    ("field", "message"),
    [("coefficients", "estimates of"), ("root", "standard errors of"), ("rss", "σ is")],
)
def test_a_fit_perturbed_in_the_eighth_digit_fails(fit, births, field, message):
    squares = inference_of(fit).data.least_squares
    nudged = dataclasses.replace(squares, **{field: getattr(squares, field) * (1 + 1e-8)})
    perturbed = impreg.Fit(
        Inference(
            dataclasses.replace(inference_of(fit).data, estimates=nudged, least_squares=nudged),
            FLAT,
        )
    )
    with pytest.warns(ImpregWarning, match=message):
        check = impreg.r.cross_check(perturbed, births)
    assert not check.passed
    assert check.max_relative_difference > check.tolerance


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda data: data[1:], "189 rows, and lm 188"),
        (lambda data: data.assign(lwt=2 * data.smoke), 'aliased columns are none here and "lwt"'),
        (lambda data: data.assign(race=data.race + 1), "The columns are"),
    ],
)
def test_other_data_fail(fit, births, change, message):
    with pytest.warns(ImpregWarning, match=message):
        check = impreg.r.cross_check(fit, change(births))
    assert msgspec.json.decode(msgspec.json.encode(check), type=type(check)) == check


@pytest.mark.parametrize(("centre", "noise"), [(1e6, 1), (0, 1e-9), (0, 0), (1e5, 1e-6)])
def test_rounding_is_allowed_for_but_a_real_change_is_not(centre, noise):
    x, z, errors = np.random.default_rng(2).normal(size=(3, 20_000))
    data = {"x": x + centre, "z": z, "y": 3 * x + noise * errors}
    fit = impreg.fit("y ~ x + z", data, FLAT, sigma=1)
    assert impreg.r.cross_check(fit, data).passed
    with pytest.warns(ImpregWarning, match="FAILED"):
        impreg.r.cross_check(fit, {**data, "y": data["y"] * 1.0001})


def test_a_large_response_does_not_hide_a_wrong_slope():
    x, errors = np.random.default_rng(3).normal(size=(2, 100_000))
    data = {"x": x, "y": 1e8 + x + errors}
    fit = impreg.fit("y ~ x", data, FLAT)
    assert impreg.r.cross_check(fit, data).passed
    with pytest.warns(ImpregWarning, match='estimates of "x"'):
        impreg.r.cross_check(fit, {**data, "y": data["y"] + 1e-4 * x})


def test_a_saved_formula_can_call_only_the_listed_functions(fit, births):
    formula = "bwt ~ nchar(lwt)"
    provenance = msgspec.structs.replace(inference_of(fit).data.provenance, formula=formula)
    foreign = impreg.Fit(
        Inference(dataclasses.replace(inference_of(fit).data, provenance=provenance), FLAT)
    )
    with pytest.raises(ImpregError, match='cannot call "nchar"'):
        impreg.r.cross_check(foreign, births)
    columns = {name: {"kind": "number", "values": np.arange(3.0)} for name in ("bwt", "lwt")}
    for text in (formula, "bwt ~ base::nchar(lwt)"):
        with pytest.raises(ImpregError, match="nchar"):
            ask_r("lm_on_columns", text, tuple(FUNCTIONS), columns, None, 1e-7)


def test_fits_that_lm_cannot_repeat_are_refused(r, births):
    matrix = impreg.fit_matrix(births[["lwt"]].to_numpy(), births.bwt, Prior({"x1": 0}, 0))
    subset = impreg.r.fit(r("lm(bwt ~ lwt, MASS::birthwt, age > 20)"), FLAT)
    for fit, message in [(matrix, "formula"), (subset, "age > 20"), ("fit", "must be a Fit")]:
        with pytest.raises(ImpregError, match=message):
            impreg.r.cross_check(fit, births)


def test_what_only_a_file_lacks_is_no_mismatch(folder):
    """A file declares neither factors nor integers, and its reading options stay with it."""
    rows = [
        f"{y},{g},{price}"
        for y, g, price in zip("1325479", "abcabca", [100000, 5] * 4, strict=False)
    ]
    (folder / "d.csv").write_text("\n".join(["y,g,price", *rows, "8,b,?"]))
    prior = impreg.Prior({"factor(price)100000": 0}, 1)
    fit = impreg.fit('y ~ relevel(g, "b") + factor(price)', "d.csv", prior, missing="?")
    assert impreg.r.cross_check(fit, "d.csv").passed
    table = pd.read_csv("d.csv", na_values="?", dtype={"price": "Int64"})
    assert impreg.r.cross_check(fit, table).passed


def test_another_fits_check_cannot_be_attached():
    fits = [
        impreg.fit(formula, BIRTHS, Prior({"lwt": 0}, 1)) for formula in ("bwt ~ lwt", "age ~ lwt")
    ]
    with pytest.raises(ImpregError, match="another fit"):
        fits[0].with_cross_check(impreg.r.cross_check(fits[1], BIRTHS))
