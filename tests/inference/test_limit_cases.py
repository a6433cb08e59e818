"""The edges of the model: flat priors, no strength, few degrees of freedom, collinear columns."""

import copy
import math
import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pytest
from scipy import stats

import impreg
from impreg import ImpregError, ImpregWarning, InverseGamma, Prior
from impreg.fitted import inference_of
from impreg.inference import questions

SIX = {"y": [1, 3, 2, 5, 4, 7], "x": [1, 2, 3, 4, 5, 6]}
INF = math.inf


def test_a_flat_coefficient_has_no_prior_bounds(smoking):
    assert list(smoking.prior_summary().loc["lwt"]) == [-INF, INF, INF, INF, -INF, INF, 0, 1]
    assert smoking.prior_sensitivity().loc["lwt"].isna().tolist() == [True] * 4 + [False] * 2 + [
        True
    ]


def test_strength_from_zero_has_unbounded_spread_and_no_conflict_at_its_weakest():
    fit = impreg.fit("y ~ x", SIX, Prior({"x": (20, 30)}, (0, 5)))
    row = fit.prior_summary().loc["x"]
    assert (row.sd_upper, row.ci_lower, row.ci_upper, row.prob_lower) == (INF, -INF, INF, 0.5)
    assert math.isfinite(row.sd_lower)
    assert fit.prior_sensitivity().conflict_p_weakest["x"] == fit.joint_conflict().p_weakest == 1
    assert fit.summary().conflict["x"] == "partial"


def test_the_prior_side_of_an_inverse_gamma():
    prior = Prior({"x": (1, 2)}, 4, precision=[[0.5]])
    row = impreg.fit("y ~ x", SIX, prior, sigma=InverseGamma(3, 2)).prior_summary().loc["x"]
    expected = stats.t(6, 2, math.sqrt(2 / 3 / 2))
    assert (row.sd_upper, row.ci_upper, row.prob_upper) == pytest.approx(
        (expected.std(), expected.ppf(0.975), expected.sf(0))
    )
    improper = impreg.fit("y ~ x", SIX, prior, sigma=InverseGamma(0, 0)).prior_summary().loc["x"]
    assert list(improper) == [1, 2, INF, INF, -INF, INF, 0.5, 0.5]


@pytest.mark.parametrize("rows", [3, 4])
def test_one_or_two_degrees_of_freedom_have_an_infinite_sd_and_a_finite_interval(rows):
    row = impreg.fit("y ~ x", pd.DataFrame(SIX)[:rows], Prior({"x": 1}, (1, 2))).summary().loc["x"]
    assert row.sd_lower == INF
    assert np.isfinite([row.mean_lower, row.ci_lower, row.ci_upper]).all()


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ({"y": [0.1, 0.4, 0.7, 1.0], "x": [1, 2, 3, 4]}, "perfectly"),
        ({"y": [5.3] * 4, "x": [1, 2, 3, 4]}, "perfectly"),
        ({"y": [0] * 4, "x": [1, 2, 3, 4]}, "perfectly"),
        ({"y": 1e6 + np.arange(90_000) / 3, "x": np.arange(90_000) / 7}, "perfectly"),
        ({"y": [1, 5], "x": [1, 2]}, "as many coefficients as rows"),
    ],
)
def test_no_residuals_need_outside_knowledge_of_sigma(data, cause):
    prior = Prior({"x": (0, 1)}, (1, 3))
    for sigma in (None, InverseGamma(0, 0), InverseGamma(1, 0)):
        with pytest.raises(ImpregError, match=cause):
            impreg.fit("y ~ x", data, prior, sigma=sigma)
    for sigma in (1, InverseGamma(2, 1)):
        fit = impreg.fit("y ~ x", data, prior, sigma=sigma)
        assert (fit.summary().ci_upper > fit.summary().mean_upper).all()
        assert "nan" not in str(fit).lower()


def test_a_collinear_column_is_missing_and_changes_nothing_else(births, smoking):
    with pytest.warns(ImpregWarning, match=r'"I\(2 \* lwt - 1\)"'):
        fit = impreg.fit("bwt ~ smoke + lwt + I(2*lwt - 1) + factor(race)", births, smoking.prior)
    assert fit.summary().loc["I(2 * lwt - 1)"].isna().all()
    pd.testing.assert_frame_equal(fit.summary().dropna(how="all"), smoking.summary(), rtol=1e-9)
    pd.testing.assert_frame_equal(fit.predict(births), smoking.predict(births), rtol=1e-9)
    for name in ("lwt", "I(2 * lwt - 1)", "(Intercept)"):
        with pytest.raises(
            ImpregError, match=r'"\(Intercept\)", "lwt", "I\(2 \* lwt - 1\)" are coll'
        ):
            fit.with_prior(Prior({name: 0}, 1))
    with pytest.raises(ImpregError, match="no estimate"):
        fit.lincom("I(2 * lwt - 1)")


def test_a_row_that_breaks_a_collinearity_gets_no_prediction():
    data = {**SIX, "twice": [2, 4, 6, 8, 10, 12], "u": [0, 1, 1, 0, 1, 0]}
    with pytest.warns(ImpregWarning):
        fit = impreg.fit("y ~ u + x + twice", data, Prior({"u": 0}, 1))
    with pytest.warns(ImpregWarning, match="No prediction for 1 "):
        predicted = fit.predict({"u": [0, 0], "x": [10, 10], "twice": [20, 21]})
    assert predicted.ci_lower.isna().tolist() == [False, True]


def test_coefficients_can_conflict_jointly_while_none_does_alone():
    cov, prior = [[1, 0.99], [0.99, 1]], Prior({"a": (-1, 0), "b": (0, 1)}, 100)
    fit = impreg.from_estimates({"a": 1, "b": -1}, cov, prior, nobs=100)
    assert list(fit.summary().conflict) == ["none", "none"]
    assert fit.joint_conflict().conflict == "full"
    assert fit.joint_conflict().p_weakest == pytest.approx(stats.chi2.sf(100, 2))


@pytest.mark.parametrize("others", [{}, {"b": 0}])
def test_tipping_finds_a_narrow_window(others):
    prior = Prior({"a": -1e6, **others}, sd={"a": 1, **dict.fromkeys(others, 3)})
    fit = impreg.from_estimates({"a": 1e6, "b": 0}, np.eye(2), prior, nobs=100)
    tipping = fit.lincom("a").tipping_n0
    assert fit.strength_curve("a", tipping).ci_lower.item() == pytest.approx(0, abs=1e-5)
    assert fit.strength_curve("a", tipping * 1.001).ci_upper.item() < 0


def test_a_vanishing_sd_leaves_the_prior_mean(births, smoking):
    row = smoking.with_prior(Prior({"smoke": 1e-9}, sd={"smoke": 1e-12})).summary().loc["smoke"]
    assert row.mean_lower == pytest.approx(1e-9, rel=1e-9)
    assert row.verdict == "above"


def test_five_hundred_bounded_coefficients_follow_the_closed_form():
    rng = np.random.default_rng(0)
    prior = Prior({f"x{j + 1}": (-1, 2) for j in range(500)}, 1000)
    table = impreg.fit_matrix(rng.normal(size=(1000, 500)), rng.normal(size=1000), prior).summary()
    np.testing.assert_allclose(table.mean_upper, (2 + table.ls) / 2)


@pytest.mark.parametrize("sigma", [None, InverseGamma(1, 1e5)])
@pytest.mark.parametrize("precision", [None, [[0.2, 1], [1, 900]]])
def test_a_prediction_is_the_linear_combination_of_its_row(births, sigma, precision):
    prior = Prior({"smoke": (-250, -150), "lwt": (0, 9)}, (5, 400), precision=precision)
    fit = impreg.fit("bwt ~ smoke + lwt + age", births, prior, sigma=sigma)
    rows = births[5:9].assign(lwt=[100, np.nan, 140, 220])
    predicted, wider = fit.predict(rows), fit.predict(rows, "prediction")
    assert predicted.loc[6].isna().all()
    for label, row in rows.dropna().iterrows():
        expected = fit.lincom({"(Intercept)": 1, **row[["smoke", "lwt", "age"]]})
        assert dict(predicted.loc[label]) == pytest.approx(dict(expected[predicted.columns]))
        assert wider.ci_upper[label] > predicted.ci_upper[label] + 1000


def test_one_sided_probabilities_and_bands_agree_with_the_summary(smoking):
    row = smoking.summary(threshold={"smoke": -300}).loc["smoke"]
    assert smoking.probability("smoke", above=-300) == pytest.approx(
        (row.prob_lower, row.prob_upper)
    )
    below = pytest.approx((1 - row.prob_upper, 1 - row.prob_lower))
    assert smoking.probability("smoke", below=-300) == below
    assert (
        np.ravel(questions.posterior_band(inference_of(smoking), "smoke", np.array([-300])))
        == below
    )
    assert smoking.probability("smoke", -1e9, -300) == below
    assert smoking.probability("smoke") == (1, 1)


def test_the_region_of_means_reaches_the_bounds_in_every_direction(births):
    prior = Prior({"smoke": (-250, -150), "lwt": (0, 2)}, sd={"smoke": (20, 200), "lwt": (2, 20)})
    fit = impreg.fit("bwt ~ smoke + lwt", births, prior)
    points = np.vstack(questions.mean_region(inference_of(fit), "smoke", "lwt"))
    for angle in np.arange(0.1, 6.3, 0.7):
        weights = np.cos(angle), 100 * np.sin(angle)
        bound = fit.lincom(dict(zip(prior.mean, weights, strict=True))).mean_upper
        assert bound - 0.1 < (points @ weights).max() < bound + 1e-8


def test_a_fit_is_immutable_and_picklable(smoking):
    for other in (pickle.loads(pickle.dumps(smoking)), copy.deepcopy(smoking)):
        assert other.summary().equals(smoking.summary())
        assert other.prior == smoking.prior
    with pytest.raises(AttributeError):
        smoking.prior = None
    with pytest.raises(TypeError):
        smoking.prior.mean["smoke"] = 0
    table, before = smoking.summary(), smoking.summary().copy()
    table.iloc[:, :10] = 0.0
    assert smoking.summary().equals(before)


def test_threads_can_fit_and_ask_at_once(births):
    def work(seed):
        prior = Prior({"smoke": (-seed, 0), "lwt": 1}, sd={"smoke": (9, 90), "lwt": (1, 10)})
        fit = impreg.fit(f"bwt ~ smoke + lwt + poly(age, {1 + seed % 3})", births, prior)
        return fit.summary().to_csv(), fit.predict(births).to_csv(), str(fit)

    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(work, range(24))) == list(map(work, range(24)))
