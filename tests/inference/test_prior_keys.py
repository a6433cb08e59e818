"""Combinations written as text, priors on them, the key ".", and an earlier study's weights."""

import math

import numpy as np
import pandas as pd
import pytest

import impreg
from impreg import ImpregError, Prior
from impreg.fitted import inference_of
from tests.support import ROOT

NAMES = ["(Intercept)", "a", "b", "a-b", "factor(g)20-29", "`my x`", "I(a - 1)", "a:b"]
ANOREXIA = pd.read_csv(ROOT / "reports/anorexia/anorexia.csv")
ARMS = ANOREXIA.assign(Treat=pd.Categorical(ANOREXIA.Treat, ["Cont", "CBT", "FT"]))
MODEL = "Postwt ~ Prewt + Treat"


@pytest.fixture(scope="module")
def named():
    return impreg.from_estimates(dict.fromkeys(NAMES, 1), np.eye(8), Prior({"a": 0}, 1), nobs=9)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a - b", {"a": 1, "b": -1}),
        ("a-b", {"a-b": 1}),
        ("0.5*a + .5 * b", {"a": 0.5, "b": 0.5}),
        ("(a + b)/2 − 1e-1*a:b", {"a": 0.5, "b": 0.5, "a:b": -0.1}),
        ("-a", {"a": -1}),
        ("a*2 - -b - a", {"a": 1, "b": 1}),
        ("(Intercept) + 3*I(a - 1)", {"(Intercept)": 1, "I(a - 1)": 3}),
        ("factor(g)20-29 - `my x`", {"factor(g)20-29": 1, "`my x`": -1}),
        ("`a` - `a-b`", {"a": 1, "a-b": -1}),
    ],
)
def test_text_is_read_as_weights(named, text, expected):
    found = inference_of(named).data.coefficients.weights(text)
    assert {NAMES[place]: weight for place, weight in found.items()} == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("a * b", "not linear"),
        ("1/a", "not linear"),
        ("a/0", "divides by zero"),
        ("a + 1", "constant term"),
        ("a - a", "some coefficient a weight"),
        ("a +", "is missing"),
        ("(a + b", "not closed"),
        ("a + b)", "cannot go on"),
        ("a + bb", 'No coefficient "bb". Did you mean "b"'),
        ("1e999*a", "must be"),
        ("(" * 999 + "a", "nested"),
        ("__import__('os').getcwd() + a", "No coefficient"),
    ],
)
def test_other_text_is_refused(named, text, message):
    with pytest.raises(ImpregError, match=message):
        named.lincom(text)


@pytest.mark.parametrize("strength", [{"n0": (5, 50)}, {"sd": (2, math.inf)}], ids=str)
def test_a_prior_on_a_contrast_is_one_on_that_coefficient_of_the_recoded_model(strength):
    def prior(key, sd_key):
        return Prior(
            {key: (-1, 1)},
            strength.get("n0"),
            sd={sd_key: strength["sd"]} if "sd" in strength else None,
        )

    key = "TreatFT - TreatCBT"
    found = impreg.fit(MODEL, ARMS, prior(key, "-TreatCBT+TreatFT"))
    expected = impreg.fit(MODEL, ANOREXIA, prior("TreatFT", "TreatFT"))
    assert found.bounded == (key,)
    for method in ("lincom", "prior_lincom"):
        for ours, theirs in ((key, "TreatFT"), ("Prewt", "Prewt"), ("TreatCBT", "-TreatCont")):
            rows = getattr(found, method)(ours), getattr(expected, method)(theirs)
            pd.testing.assert_series_equal(*rows, check_names=False, rtol=1e-6)
    rows = (
        found.prior_sensitivity(threshold={key: 1}),
        expected.prior_sensitivity(threshold={"TreatFT": 1}),
    )
    pd.testing.assert_series_equal(
        rows[0].loc[key], rows[1].loc["TreatFT"], check_names=False, rtol=1e-6
    )
    assert list(found.summary().index) == list(found.names)
    reached = found.with_prior(found.extreme_prior(key, "ci_lower")).lincom(key).ci_lower
    assert reached == pytest.approx(found.lincom(key).ci_lower)


def test_the_dot_stands_for_every_slope_that_is_not_named():
    def bounded(mean):
        return impreg.fit(MODEL, ARMS, Prior(mean, 1)).bounded

    assert bounded({".": 0}) == ("Prewt", "TreatCBT", "TreatFT")
    assert bounded({"Treat": 1, ".": 0}) == ("TreatCBT", "TreatFT", "Prewt")
    assert bounded({".": 0, "TreatFT - TreatCBT": 1}) == ("Prewt", "TreatFT - TreatCBT")
    given = impreg.from_estimates({"const": 1, "x": 2}, np.eye(2), Prior({".": 0}, 1), nobs=9)
    assert given.bounded == ("x",)


@pytest.mark.parametrize(
    ("model", "prior", "message"),
    [
        (MODEL, Prior({"Treat": 0, "TreatFT - TreatCBT": 0}, 1), "follows from the others"),
        (MODEL, Prior({"TreatFT": 0, "1*TreatFT": 0}, 1), "twice"),
        (MODEL, Prior({"Prewt": 0}, sd={".": 1}), "an sd but no mean"),
        (MODEL, Prior({"TreatFT - TreatCont": 0}, 1), "reference level"),
        ("Postwt ~ 1", Prior({".": 0}, 1), "leaves out the intercept"),
        ("Postwt ~ poly(Prewt, 2)", Prior({".": 1}, 1), "polynomial or spline basis"),
    ],
)
def test_keys_that_make_no_sense_are_refused(model, prior, message):
    with pytest.raises(ImpregError, match=message):
        impreg.fit(model, ARMS, prior)


def test_an_sd_that_is_infinite_is_a_flat_prior():
    fit = impreg.fit(MODEL, ARMS, Prior({"Prewt": 0}, sd={"Prewt": 0.1}))
    both = fit.with_prior(Prior({"Prewt": 0, "Treat": 9}, sd={"Prewt": 0.1, "Treat": math.inf}))
    pd.testing.assert_frame_equal(both.summary(), fit.summary())
    flat = fit.with_prior(Prior({"Prewt": 0}, sd={"Prewt": math.inf}))
    pd.testing.assert_frame_equal(flat.summary(), fit.with_prior(Prior({"Prewt": 0}, 0)).summary())


def test_an_earlier_study_by_weight_and_as_a_ratio():
    intervals, error = {"a": (1, 3), "b": (0, 4)}, 1 / 1.959963984540054
    one = Prior.from_interval(intervals, weight=(0, 0.25))
    assert (one.vary, one.study_weight) == ("together", 0.25)
    assert one.sd["a"] == pytest.approx((2 * error, math.inf))
    each = Prior.from_interval(intervals, weight={"a": (0.25, 1), "b": 1})
    assert (each.vary, each.study_weight) == ("separately", None)
    assert [*each.sd["a"], *each.sd["b"]] == pytest.approx(np.array([1, 2, 2, 2]) * error)
    ratio = Prior.from_interval({"a": (math.e, math.e**3)}, ratio=True)
    assert [ratio.mean["a"].lower, ratio.sd["a"].lower] == pytest.approx([2, error])
    with pytest.raises(ImpregError, match="must be positive"):
        Prior.from_interval(intervals, ratio=True)
    with pytest.raises(ImpregError, match='same names; see "b"'):
        Prior.from_interval(intervals, weight={"a": 1})


def test_such_priors_are_saved_whole(tmp_path):
    prior = Prior.from_interval({"TreatFT - TreatCBT": (1, 7), "Prewt": (0, 1)}, weight=(0, 1))
    fit = impreg.fit(MODEL, ARMS, prior, sigma="residuals")
    fit.save(tmp_path / "fit.json")
    loaded = impreg.load(tmp_path / "fit.json")
    assert loaded.prior == prior
    assert loaded.summary().equals(fit.summary())


def test_thresholds_are_matched_to_coefficients_and_combinations_alike():
    fit, asked = impreg.fit(MODEL, ARMS), ["TreatFT", {"TreatFT": 1, "Prewt": -1}, "2*TreatFT"]
    found = fit.breakdown(asked, threshold={"-Prewt + TreatFT": 1, "TreatFT": 2})
    expected = [
        fit.breakdown(what, threshold=value) for what, value in zip(asked, (2, 1, 0), strict=True)
    ]
    pd.testing.assert_frame_equal(found, pd.concat(expected))
    with pytest.raises(ImpregError, match="have the combination as a key"):
        fit.breakdown(asked[1], threshold={"TreatFT": 2})
