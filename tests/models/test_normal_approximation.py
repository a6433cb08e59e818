"""With no prior to speak of, each model gives its own package's Wald interval."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf

import impreg
from impreg import ImpregError, Prior

RANDOM = np.random.default_rng(4)
DATA = pd.DataFrame({"unit": np.repeat(np.arange(6), 20), "year": np.tile(np.arange(20), 6)})
DATA["x"], DATA["z"], DATA["g"] = *RANDOM.normal(size=(2, 120)), RANDOM.choice(list("abc"), 120)
DATA["y"] = DATA.x + DATA.unit + RANDOM.normal(size=120)
DATA["count"] = RANDOM.negative_binomial(2, 0.4, 120)
DATA["hit"], DATA["w"] = (DATA.y > 2).astype(int), DATA.x + RANDOM.normal(size=120)
CLUSTERED = {"cov_type": "cluster", "cov_kwds": {"groups": DATA.unit}}
FLAT = Prior({"x": 0}, n0=0)


def assert_own_interval(model, own):
    fit = impreg.from_model(model, FLAT)
    found = fit.summary()[["ci_lower", "ci_upper"]].to_numpy()
    np.testing.assert_allclose(found, np.asarray(own)[: len(found)], rtol=1e-7)
    assert "normal approximation" in " ".join(str(fit).split())


@pytest.mark.parametrize(
    "make",
    [
        lambda: smf.ols("y ~ x + g", DATA).fit(),
        lambda: smf.ols("y ~ x + g", DATA).fit(**CLUSTERED, use_t=True),
        lambda: smf.rlm("y ~ x", DATA).fit(),
        lambda: smf.logit("hit ~ x", DATA).fit(disp=0, **CLUSTERED),
        lambda: smf.negativebinomial("count ~ x", DATA).fit(disp=0),
        lambda: smf.glm("count ~ x", DATA, family=sm.families.Poisson()).fit(scale="X2"),
        lambda: smf.gee("hit ~ x", "unit", DATA, family=sm.families.Binomial()).fit(),
        lambda: smf.mixedlm("y ~ x", DATA, groups="unit").fit(),
    ],
)
def test_statsmodels(make):
    model = make()
    assert_own_interval(model, model.conf_int())


def test_pyfixest():
    import pyfixest

    for model in (
        pyfixest.feols("y ~ x + g | year", DATA, vcov={"CRV1": "unit"}),
        pyfixest.feols("y ~ x", DATA),
        pyfixest.fepois("count ~ x | unit", DATA),
        pyfixest.feglm("hit ~ x", DATA, family="logit", vcov="hetero"),
    ):
        assert_own_interval(model, model.confint())
    spared = pyfixest.fepois(
        "count ~ x + rare | unit", DATA.assign(rare=1.0 * (DATA["count"] == 0) * (DATA.z > 0))
    )
    with pytest.raises(ImpregError, match="separation"):
        impreg.from_model(spared, FLAT)
    with pytest.warns(UserWarning, match="collinear"):
        dropped = pyfixest.feols("y ~ x + twice", DATA.assign(twice=2 * DATA.x))
    with pytest.raises(ImpregError, match="collinear"):
        impreg.from_model(dropped, FLAT)


def test_linearmodels():
    from linearmodels import IV2SLS, PanelOLS

    panel = PanelOLS.from_formula("y ~ x + EntityEffects", DATA.set_index(["unit", "year"]))
    instrumented = IV2SLS.from_formula("y ~ 1 + z + [x ~ w]", DATA)
    for model in (
        panel.fit(cov_type="clustered", cluster_entity=True),
        panel.fit(debiased=False),
        instrumented.fit(),
        instrumented.fit(debiased=True),
    ):
        assert_own_interval(model, model.conf_int())


def test_overrides_and_terms():
    model = smf.ols("y ~ x + g", DATA).fit()
    fit = impreg.from_model(model, Prior({"g": 0}, n0=5), cov=4 * model.cov_params(), df=7, nobs=50)
    assert (fit.bounded, fit.df_residual, fit.nobs) == (("g[T.b]", "g[T.c]"), 7, 50)
    assert fit.summary().ls_se.tolist() == pytest.approx((2 * model.bse).tolist())


def test_anything_else_is_refused():
    with pytest.raises(ImpregError, match="from_estimates"):
        impreg.from_model(smf.ols("y ~ x", DATA))
