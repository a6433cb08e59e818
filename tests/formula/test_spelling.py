"""Coefficients and terms are found under the spelling that was typed in the formula."""

import numpy as np
import pytest

import impreg

RANDOM = np.random.default_rng(0)
DATA = {name: RANDOM.normal(size=60) for name in ("y", "x", "my z")} | {
    "g": ["ctl", "a b", "ab"] * 20,
    "h": ["u", "v:w"] * 30,
}


def fitted(right, mean):
    return impreg.fit(f"y ~ {right}", DATA, impreg.Prior(mean, n0=5))


@pytest.mark.parametrize(
    ("right", "typed", "expected"),
    [
        ("relevel(g,ref='ctl')", None, [f'relevel(g, ref = "ctl"){g}' for g in ("a b", "ab")]),
        ("relevel(g,'ctl')", "relevel(g,'ctl')a b", ['relevel(g, "ctl")a b']),
        ("poly(x,2L)", None, ["poly(x, 2)1", "poly(x, 2)2"]),
        ("splines::ns(x,df=2)", "splines::ns(x,df=2)2", ["splines::ns(x, df = 2)2"]),
        ("I(x**2/100000)", None, ["I(x^2/1e+05)"]),
        ("I(x>.50)", "I(x>.50)TRUE", ["I(x > 0.5)TRUE"]),
        ("log( `x`+9 )", None, ["log(x + 9)"]),
        ("`x`", None, ["x"]),
        ("`g`", "`g`ab", ["gab"]),
        ("`my z`", "my z", ["`my z`"]),
        ("x + h + h : x", "h : x", ["x:hv:w"]),
        ("I(x^ 2)*h", "hv:w:I(x^ 2)", ["I(x^2):hv:w"]),
    ],
)
def test_a_prior_finds_its_coefficients(right, typed, expected):
    assert list(fitted(right, {typed or right: 0}).bounded) == expected


def test_questions_thresholds_and_saved_fits_take_the_same_spelling(tmp_path):
    typed, standard = "I(x*2)", "I(x * 2)"
    fitted(typed, {typed: (0, 1)}).save(tmp_path / "fit.json")
    fit, expected = impreg.load(tmp_path / "fit.json"), fitted(typed, {standard: (0, 1)})
    assert fit.summary(threshold={typed: 0.1}).equals(expected.summary(threshold={standard: 0.1}))
    assert fit.probability({typed: 2}, above=0) == expected.probability({standard: 2}, above=0)
    assert fit.quantile(typed, 0.2) == expected.quantile(standard, 0.2)
    assert str(fit) == str(expected)
    for twice in (fit.lincom, lambda both: fit.summary(threshold=both)):
        with pytest.raises(impreg.ImpregError, match="twice"):
            twice({typed: 1, standard: 2})


@pytest.mark.parametrize(
    ("right", "mean", "message"),
    [
        ("g", {"ga  b": 0}, "No coefficient"),
        ("I(g=='a b')", {"I(g=='ab')": 0}, "No coefficient"),
        ("g * h", {"g:hv:w": 0}, "No coefficient"),
        ("relevel(g,'ctl')", {"relevel(g,'ctl')ctl": 0}, "reference level"),
        ("poly(x,2)", {"poly(x,2)": 1}, "basis"),
        ("I(x*2)", {"I(x*2)": 0, "I(x * 2)": 1}, "twice"),
        ("x", {"'\\q'": 0}, "No coefficient"),
    ],
)
def test_what_means_something_else_is_refused(right, mean, message):
    with pytest.raises(impreg.ImpregError, match=message):
        fitted(right, mean)
