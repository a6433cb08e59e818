"""With no prior to speak of, each model gives its own package's Wald interval."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from statsmodels.discrete.conditional_models import ConditionalLogit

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
    with pytest.raises(ImpregError, match="several models"):
        impreg.from_model(pyfixest.feols("y + z ~ x", DATA))
    with pytest.raises(ImpregError, match="lean"):
        impreg.from_model(pyfixest.fepois("count ~ x | unit", DATA, lean=True))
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
    rows = DATA.assign(shifted=DATA.x + DATA.unit).set_index(["unit", "year"])
    with pytest.warns(Warning, match="absorbed"):
        dropped = PanelOLS.from_formula(
            "y ~ x + shifted + EntityEffects", rows, drop_absorbed=True
        ).fit()
    with pytest.raises(ImpregError, match="collinear"):
        impreg.from_model(dropped, FLAT)


@pytest.mark.filterwarnings("ignore")  # statsmodels remarks on its start and its convergence
def test_a_time_series_keeps_each_estimate_with_its_name():
    for model in (
        sm.tsa.SARIMAX(DATA.y, DATA[["x", "z"]], order=(1, 0, 0), trend="c").fit(disp=0),
        sm.tsa.AutoReg(DATA.y, 2, exog=DATA[["x"]]).fit(),
    ):
        assert impreg.from_model(model, FLAT).summary().ls.to_dict() == model.params.to_dict()
        assert_own_interval(model, model.conf_int())


@pytest.mark.filterwarnings("ignore")  # statsmodels remarks on separation
@pytest.mark.parametrize("link", ["Log", "LogLog", "Cauchy", "conditional", "Tweedie"])
def test_separation_is_refused_where_there_is_no_profile(link):
    columns = DATA[["z"]].assign(x=1.0 * (DATA.year < 10))

    def model(outcome):
        if link == "conditional":
            return ConditionalLogit(outcome, columns, groups=DATA.unit).fit(disp=0)
        if link == "Tweedie":
            family = sm.families.Tweedie(var_power=1.5)
        else:
            family = sm.families.Binomial(getattr(sm.families.links, link)())
        return sm.GLM(outcome, columns.assign(const=1), family).fit()

    events = 1 * (DATA["count"] > 4)
    assert_own_interval(model(events), model(events).conf_int())
    with pytest.raises(ImpregError, match='"x" no finite estimate'):
        impreg.from_model(model(events * (1 - columns.x)), Prior({"x": 0}, sd={"x": 1}))


def test_a_clustered_cox_result_outlives_a_later_fit_of_its_model():
    model = smf.phreg("I(year + 1) ~ x", DATA, status="hit")
    clustered = model.fit(groups=DATA.unit)
    model.fit()
    assert_own_interval(clustered, clustered.conf_int())


@pytest.mark.filterwarnings("ignore:.*(rank|singular)")
@pytest.mark.parametrize("family", [None, sm.families.Poisson()])
def test_collinear_columns_bar_only_their_own_priors(family):
    def fit(formula, name):
        rows = DATA.assign(again=3 * DATA.z + 1)
        model = smf.glm(formula, rows, family=family) if family else smf.ols(formula, rows)
        return impreg.from_model(model.fit(), Prior({name: 1}, sd={name: 0.1})).summary()

    with pytest.warns(impreg.ImpregWarning, match="again"):
        found = fit("count ~ z + again + x", "x")
    pd.testing.assert_frame_equal(found.drop("again"), fit("count ~ z + x", "x"), atol=1e-5)
    with pytest.warns(impreg.ImpregWarning), pytest.raises(ImpregError, match="collinear"):
        fit("count ~ z + again + x", "z")


def test_no_prediction_leaves_out_an_offset_or_absorbed_effects(folder):
    import pyfixest
    from linearmodels import PanelOLS

    new = {"Intercept": [1], "x": [2]}
    for model in (
        smf.poisson("count ~ x", DATA, exposure=DATA.year + 1).fit(disp=0),
        pyfixest.feols("y ~ x | unit", DATA),
        PanelOLS.from_formula("y ~ x + EntityEffects", DATA.set_index(["unit", "year"])).fit(),
    ):
        impreg.from_model(model, FLAT).save("fit.json")
        with pytest.raises(ImpregError, match="would leave out"):
            impreg.load("fit.json").predict(new)
    for plain in smf.ols("y ~ x", DATA).fit(), pyfixest.feols("y ~ x", DATA):
        found = impreg.from_model(plain, FLAT).predict(new).mean_lower
        assert found.tolist() == pytest.approx([np.polyval(np.polyfit(DATA.x, DATA.y, 1), 2)])


def test_overrides_and_terms():
    model = smf.ols("y ~ x + g", DATA).fit()
    fit = impreg.from_model(model, Prior({"g": 0}, n0=5), cov=4 * model.cov_params(), df=7, nobs=50)
    assert (fit.bounded, fit.df_residual, fit.nobs) == (("g[T.b]", "g[T.c]"), 7, 50)
    assert fit.summary().ls_se.tolist() == pytest.approx((2 * model.bse).tolist())


def test_anything_else_is_refused():
    with pytest.raises(ImpregError, match="from_estimates"):
        impreg.from_model(smf.ols("y ~ x", DATA))
    emptied = smf.ols("y ~ x", DATA).fit()
    emptied.remove_data()
    with pytest.raises(ImpregError, match="removed"):
        impreg.from_model(emptied)
