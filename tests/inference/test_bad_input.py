"""Each kind of bad input gets one ImpregError that names its cause."""

import math
import re

import numpy as np
import pytest

import impreg
from impreg import ImpregError, InverseGamma, Prior

DATA = {"y": [1, 3, 2, 5, 4, 7], "x": [1, 2, 3, 4, 5, 6], "g": list("abcabc")}
PRIOR = Prior({"x": (0, 1)}, 2)
JEFFREYS = InverseGamma(0, 0)


def fit(prior=PRIOR, formula="y ~ x", data=DATA, **options):
    return impreg.fit(formula, data, prior, **options)


def estimates(cov=((1, 0), (0, 1)), prior=PRIOR, **options):
    return impreg.from_estimates({"x": 1, "u": 2}, cov, prior, **{"nobs": 9, **options})


def wide(count):
    x = np.random.default_rng(0).normal(size=(40, count + 1))
    prior = Prior({f"x{j + 1}": (0, 1) for j in range(count)}, 1)
    return impreg.fit_matrix(x[:, 1:], x[:, 0], prior, sigma=JEFFREYS)


CASES = [
    (lambda: Prior({"x": (2, 1)}, 1), 'mean["x"] has its bounds reversed'),
    (lambda: Prior({"x": (0, math.inf)}, 1), 'mean["x"] must be finite'),
    (lambda: Prior({"x": math.nan}, 1), 'mean["x"] must be a number'),
    (lambda: Prior({"x": "12"}, 1), "a number or (lower, upper); got '12'"),
    (lambda: Prior({"x": (1, 2, 3)}, 1), "a number or (lower, upper)"),
    (lambda: Prior({"x": {"mean": 1, "sd": 2}}, 1), "a number or (lower, upper)"),
    (lambda: Prior({}, 1), "at least one coefficient"),
    (lambda: Prior([1, 2], 1), "must map coefficients' names"),
    (lambda: Prior({"x": 1}, -1), "n0 must not be negative"),
    (lambda: Prior({"x": 1}), "got neither"),
    (lambda: Prior({"x": 1}, 1, sd={"x": 1}), "got both"),
    (lambda: Prior({"x": 1}, sd={"x": (0, 1)}), 'sd["x"] must be positive'),
    (
        lambda: Prior({"x": 1, "u": 1}, sd={"x": (1, 2), "u": (2, 6)}, vary="together"),
        '"x": (1, 3), "u": (2, 6)',
    ),
    (lambda: Prior({"x": 1}, sd={"x": 1}, precision=[[1]]), "precision goes with n0"),
    (lambda: Prior({"x": 1, "u": 1}, 1, precision=[[1, 2], [2, 1]]), "positive definite"),
    (lambda: Prior({"x": 1, "u": 1}, 1, precision=[[1, 0.1], [0.2, 1]]), "symmetric"),
    (lambda: Prior.from_interval({"x": 1}), "some width"),
    (lambda: Prior.from_interval({"x": (1, 2)}, weight=-1), "weight must not be negative"),
    (lambda: Prior({"x": 1}, sd={"x": 1}, vary="togehter"), 'Did you mean "together"?'),
    (lambda: InverseGamma(-1, 1), "shape must not be negative"),
    (lambda: fit(Prior({"X": 1}, 1)), 'No coefficient "X". Did you mean "x"?'),
    (lambda: fit(Prior({"x": 1}, 1, precision=np.eye(2))), "precision has 2 rows"),
    (lambda: fit(Prior({"g": 1}, sd={"gb": 1}), "y ~ g"), 'a mean but no sd for "gc"'),
    (lambda: fit(Prior({"g": 1, "gb": 2}, 1), "y ~ g"), '"gb" twice'),
    (lambda: fit(Prior({"poly(x, 2)": 1}, 1), "y ~ poly(x, 2)"), "the only mean"),
    (lambda: fit(Prior({"ordered(g)": (0, 1)}, 1), "y ~ ordered(g)"), "the only mean"),
    (lambda: fit({"x": 1}), "prior must be a Prior"),
    (lambda: fit(formula="y ~ x + nope"), '"nope"'),
    (lambda: fit(sigma=0), "sigma must be positive"),
    (lambda: fit(sigma="1"), "sigma must be a positive number"),
    (lambda: fit(tol=2), "tol must be"),
    (lambda: fit(weigths="x"), 'Did you mean "weights"?'),
    (lambda: fit(weights=[1, 1, -2, 1, 1, 1]), "row 3 has -2"),
    (lambda: fit(weights=[1, math.inf, 1, 1, 1, 1]), '"weights" is infinite in row 2'),
    (lambda: fit(weights=[0] * 6), "6 have a weight of zero"),
    (lambda: fit(data={**DATA, "x": [1, 2, 3, -math.inf, 5, 6]}), '"x" is infinite in row 4'),
    (lambda: fit(formula="log(y - 1) ~ x"), '"log(y - 1)" is infinite in row 1'),
    (lambda: fit(data={"y": [1, 2], "x": [None, None]}), 'Missing throughout: "x"'),
    (lambda: fit(data={"y": [], "x": []}), "no rows"),
    (lambda: fit(data={"y": [1, None], "x": [None, 1]}), "2 have a missing value"),
    (lambda: fit(data={**DATA, "x": np.arange(6) * 1e200}), "Change its units"),
    (lambda: fit(data={**DATA, "x": np.arange(6) * 1e-200}), "Change its units"),
    (lambda: fit(Prior({"x": 1e30}, sd={"x": 1})), "standard errors from its estimate"),
    (lambda: fit(sigma="residual"), '"residuals" or an InverseGamma'),
    (lambda: fit(Prior({"x": 1}, (0, 1)), sigma=JEFFREYS), "needs n0 above 0"),
    (lambda: wide(13), "at most 12"),
    (lambda: fit(sigma=JEFFREYS).probability("x", 0, 1), "leave sigma out"),
    (lambda: fit().probability("x", 1, 0), "above must be less than below"),
    (lambda: fit().quantile("x", 1), "q must lie strictly between"),
    (lambda: fit().summary(level=95), "such as 0.95"),
    (lambda: fit().summary(threshold={"z": 1}), 'No coefficient "z"'),
    (lambda: fit().lincom({"x": 0}), "some coefficient a weight"),
    (lambda: fit(formula="y ~ x + g").lincom("g"), 'The term "g" has: "gb", "gc"'),
    (lambda: fit().extreme_prior("x", "ci_uper"), 'Did you mean "ci_upper"?'),
    (lambda: fit().canonical(), "on every coefficient"),
    (lambda: fit().predict(DATA, interval="new"), '"confidence" or "prediction"'),
    (lambda: fit().predict({"x": [1, math.inf]}), "infinite in row 2"),
    (lambda: fit().predict({"x": [1]}, "prediction", weights=[0]), "positive weights"),
    (lambda: impreg.fit_matrix([[1], [2]], [1, 2, 3], PRIOR), "each of the 2 rows"),
    (lambda: impreg.fit_matrix([["a"]], [1], PRIOR), "X must be a dense array"),
    (lambda: impreg.fit_matrix(np.eye(2), [1, 2], PRIOR, names=["x", "x"]), "repeated"),
    (lambda: impreg.fit_matrix(np.zeros((2, 5001)), [1, 2], PRIOR), "the limit is 5,000"),
    (lambda: impreg.fit_matrix(np.zeros((3, 1)), [1, 2, 4], PRIOR, names=["x"]), "no estimate"),
    (lambda: estimates([[1, 2], [2, 1]]), "not a covariance matrix"),
    (lambda: estimates([[1]]), "cov has 1 rows"),
    (lambda: estimates([[1], [0, 1]]), "cov must be a matrix"),
    (lambda: estimates().predict([[1, 1]], intervall="prediction"), 'Did you mean "interval"?'),
    (lambda: fit().strength_curve("x", ["a"]), "n0 must be a number"),
    (lambda: estimates(nobs=0), "nobs must be positive"),
    (lambda: estimates(df=-1), "df must be"),
    (lambda: estimates(prior=Prior({"x": 1}, 1, precision=[[1]])), "relative to σ"),
    (lambda: estimates().predict([[1, 1]], "prediction"), "needs σ"),
]


@pytest.mark.filterwarnings("ignore::impreg.ImpregWarning")
@pytest.mark.parametrize(("call", "message"), CASES, ids=[message for _, message in CASES])
def test_message(call, message):
    with pytest.raises(ImpregError, match=re.escape(message)):
        call()


def test_twelve_ranges_are_within_the_inverse_gammas_limit():
    table = wide(12).summary()
    assert (table.ci_lower < table.mean_lower).all()


def test_an_infinite_value_in_a_dropped_row_is_no_fault():
    with_gap = fit(data={"y": [*DATA["y"], None], "x": [*DATA["x"], math.inf]})
    assert with_gap.sigma == pytest.approx(fit().sigma)


def test_a_negative_variance_names_two_way_clustering():
    with pytest.raises(impreg.ImpregError, match="Two-way clustering"):
        impreg.from_estimates({"a": 1, "b": 2}, [[-0.1, 0], [0, 1]], nobs=9)
