"""Agreement with results from outside: BMS and `lm` run live, and the worked analyses."""

import io

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import impreg
from tests.support import ROOT, run_r

INTERVAL = ["ci_lower", "ci_upper"]


def from_r(expression):
    script = f"write.csv(format(as.data.frame({expression}), digits = 17), row.names = FALSE)"
    return pd.read_csv(io.StringIO(run_r(script)))


def test_zellners_g_prior_in_bms():
    data = from_r("attitude")
    expected = from_r(
        'local({ m <- BMS::zlm(rating ~ ., attitude, g = "UIP"); '
        "list(mean = coef(m)[-1], sd = sqrt(m$coef2moments - coef(m)^2)[-1]) })"
    )
    prior = impreg.Prior(dict.fromkeys(data.columns[1:], 0), n0=1)
    found = impreg.fit("rating ~ .", data, prior, sigma=impreg.InverseGamma(0, 0)).summary()[1:]
    np.testing.assert_allclose(found.mean_lower, expected["mean"], rtol=1e-9)
    np.testing.assert_allclose(found.sd_upper, expected["sd"], rtol=1e-9)
    assert found.mean_upper["complaints"] == pytest.approx(0.59340736)


def test_no_strength_is_lm(births):
    formula = "bwt ~ smoke * lwt + factor(race) + offset(age)"
    model = f"lm({formula}, MASS::birthwt, weights = ftv + 1)"
    data = births.assign(w=births.ftv + 1)
    fit = impreg.fit(formula, data, impreg.Prior({"smoke": (-9, 9), "lwt": 3}, n0=0), weights="w")
    np.testing.assert_allclose(
        fit.summary(0.9)[INTERVAL], from_r(f"confint({model}, level = 0.9)"), 1e-10
    )
    for interval in ("confidence", "prediction"):
        expected = from_r(
            f'predict({model}, MASS::birthwt, interval = "{interval}", weights = ~ ftv + 1)'
        )
        found = fit.predict(data, interval, weights="w")
        np.testing.assert_allclose(found[["mean_upper", *INTERVAL]], expected, rtol=1e-10)


def test_birth_weight(smoking):
    row = smoking.lincom("smoke")
    assert list(row[["mean_lower", "mean_upper", *INTERVAL]]) == pytest.approx(
        [-348.100, -193.138, -520.666, -103.543], abs=5e-4
    )
    assert round(row.sceptic_n0) == 470
    assert list(smoking.prior_summary().loc["smoke", ["sd_lower", "sd_upper"]]) == pytest.approx(
        [50, 150]
    )


def test_anorexia(anorexia):
    fit = impreg.fit("Postwt ~ Prewt + Treat", anorexia, impreg.Prior({"Treat": (0, 8)}, (10, 40)))
    contrast = fit.lincom({"TreatFT": 1, "TreatCBT": -1})[INTERVAL]
    found = np.vstack([fit.summary()[INTERVAL][2:], contrast]).astype(float)
    np.testing.assert_allclose(found, [[-0.40, 8.52], [2.06, 12.68], [-3.34, 9.20]], atol=0.005)
    assert fit.meanings == {"TreatCBT": "CBT minus Cont", "TreatFT": "FT minus Cont"}
    assert fit.reference_levels == {"Treat": "Cont"}


def test_crime():
    prior = impreg.Prior(
        {"log(Prob)": (-0.3, -0.1), "log(Po1)": (-0.5, -0.1)},
        sd={"log(Prob)": (0.05, 0.1), "log(Po1)": (0.2, 0.4)},
        vary="together",
    )
    formula = "log(y) ~ log(Prob) + log(Po1) + log(Ineq) + log(Ed) + log(M)"
    row = (
        impreg.fit(formula, ROOT / "reports/crime/uscrime.csv", prior, sigma="residuals")
        .summary()
        .loc["log(Po1)"]
    )
    assert list(row[INTERVAL]) == pytest.approx([0.453, 1.358], abs=5e-4)
    assert row.conflict == "full"


def test_estimates_stand_in_for_the_data(births, smoking):
    result = smf.ols("bwt ~ smoke + lwt + C(race)", births).fit()
    shuffled = result.cov_params().iloc[::-1, ::-1]
    fit = impreg.from_estimates(
        result.params, shuffled, smoking.prior, nobs=result.nobs, df=result.df_resid
    )
    pd.testing.assert_series_equal(fit.lincom("lwt"), smoking.lincom("lwt"), rtol=1e-9)
    assert fit.n0 == pytest.approx(smoking.n0)


def test_few_clusters_give_a_singular_covariance_that_still_works(births):
    model = smf.ols("bwt ~ smoke + lwt + age + ht + ui", births)
    result = model.fit(cov_type="cluster", cov_kwds={"groups": births.race})
    fit = impreg.from_estimates(
        result.params, result.cov_params(), impreg.Prior({"smoke": 0}, 0), nobs=189
    )
    np.testing.assert_allclose(fit.summary()[INTERVAL], result.conf_int(), rtol=1e-9)
    with pytest.raises(impreg.ImpregError, match="singular"):
        fit.with_prior(impreg.Prior({"smoke": 0, "lwt": 0, "age": 0}, 5))


def test_an_earlier_study_combines_by_inverse_variance():
    prior = impreg.Prior.from_interval(
        {"x": (1 - 1.959963984540054, 1 + 1.959963984540054)}, weight=(0.25, 1)
    )
    assert prior.sd["x"] == pytest.approx((1, 2))
    row = impreg.from_estimates({"x": 3}, [[1]], prior, nobs=50).summary().loc["x"]
    assert (row.mean_lower, row.mean_upper) == pytest.approx((2, 2.6))


@pytest.mark.filterwarnings("ignore")
def test_estimates_that_a_pseudo_inverse_chose_take_no_prior(births, smoking):
    result = smf.ols("bwt ~ smoke + lwt + I(2 * lwt)", births).fit()
    fit = impreg.from_estimates(result.params, result.cov_params(), smoking.prior, nobs=189)
    assert fit.lincom("smoke").verdict == "below"
    with pytest.raises(impreg.ImpregError, match=r'"lwt", "I\(2 \* lwt\)" look collinear'):
        fit.with_prior(impreg.Prior({"lwt": 0}, 1))


def test_a_labelled_precision_is_matched_by_name():
    labelled = pd.DataFrame([[9, 1], [1, 2]], index=["b", "a"], columns=["b", "a"])
    assert impreg.Prior({"a": 0, "b": 0}, 1, precision=labelled).precision.tolist() == [
        [2, 1],
        [1, 9],
    ]
