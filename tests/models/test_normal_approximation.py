"""With no prior to speak of, each model gives its own package's Wald interval."""

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special
from statsmodels.discrete.conditional_models import ConditionalLogit, ConditionalPoisson
from statsmodels.discrete.truncated_model import TruncatedLFPoisson
from statsmodels.miscmodels.ordinal_model import OrderedModel
from statsmodels.othermod.betareg import BetaModel

import impreg
from impreg import ImpregError, Prior
from tests.models import trials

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
@pytest.mark.parametrize("link", ["Log", "LogLog", "Cauchy", "conditional", "Tweedie", "Gaussian"])
def test_separation_is_refused_where_there_is_no_profile(link):
    columns = DATA[["z"]].assign(x=1.0 * (DATA.year < 10))

    def model(outcome):
        if link == "conditional":
            return ConditionalLogit(outcome, columns, groups=DATA.unit).fit(disp=0)
        if link == "Tweedie":
            family = sm.families.Tweedie(var_power=1.5)
        elif link == "Gaussian":
            family = sm.families.Gaussian(sm.families.links.Log())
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


@pytest.mark.filterwarnings("ignore")  # both packages remark on what is dropped
@pytest.mark.parametrize(
    "kind", ["feols", "instrumented", "fepois", "feglm", "absorbing", "logit", "cox"]
)
def test_a_dropped_column_bars_only_the_priors_that_it_involves(kind):
    import pyfixest
    from linearmodels.iv import AbsorbingLS

    rows = DATA.assign(again=3 * DATA.z + DATA.unit * (kind not in ("logit", "cox")) + 1)
    units = rows[["unit"]].astype("category")
    make = {
        "feols": lambda terms: pyfixest.feols(f"y ~ {terms} + i(year, ref=3) | unit + g", rows),
        "instrumented": lambda terms: pyfixest.feols(f"y ~ {terms} | unit | year ~ w", rows),
        "fepois": lambda terms: pyfixest.fepois(f"count ~ {terms} | unit", rows),
        "feglm": lambda terms: pyfixest.feglm(f"hit ~ {terms} | unit", rows, family="logit"),
        "absorbing": lambda terms: AbsorbingLS(
            rows.y, rows[terms.split(" + ")], absorb=units, drop_absorbed=True
        ).fit(),
        "logit": lambda terms: smf.logit(f"hit ~ {terms}", rows).fit(disp=0, method="bfgs"),
        "cox": lambda terms: smf.phreg(f"I(year + 1) ~ {terms}", rows, status="hit").fit(),
    }[kind]
    prior = Prior({"x": 0}, n0=5 * (kind != "feglm"))
    found = impreg.from_model(make("z + again + x"), prior).summary()
    expected = impreg.from_model(make("z + x"), prior).summary()
    pd.testing.assert_series_equal(found.loc["x"], expected.loc["x"], rtol=1e-3)
    assert np.isnan(found.ls["again"])
    with pytest.raises(ImpregError, match='"z", "again" are collinear'):
        impreg.from_model(make("z + again + x"), Prior({"z": 0}, n0=5))


@pytest.mark.filterwarnings("ignore::Warning:(statsmodels|pyfixest)")
@pytest.mark.parametrize("kind", ["dispersed", "conditional", "fepois", "logit", "probit"])
def test_a_prior_on_a_coefficient_with_one_event_is_refused(kind, folder):
    import pyfixest

    def model(events):
        rows = trials.rows(events, 120, 30, 120).assign(unit=np.arange(240) % 3)
        if kind == "dispersed":
            return smf.glm("y ~ t", rows, family=sm.families.Binomial()).fit(scale="X2")
        if kind == "conditional":
            return ConditionalLogit(rows.y, rows[["t"]], groups=rows.unit).fit(disp=0)
        if kind == "fepois":
            return pyfixest.fepois("y ~ t | unit", rows, vcov="iid")
        return pyfixest.feglm("y ~ t | unit", rows, family=kind, vcov="iid")

    assert "too few" not in str(impreg.from_model(model(12), trials.STANDARD))
    impreg.from_model(model(1)).save("fit.json")
    assert "Events are too few" in str(impreg.load("fit.json"))
    with pytest.raises(ImpregError, match='too few for the normal approximation to "t"'):
        impreg.load("fit.json").with_prior(trials.STANDARD)
    with pytest.warns(impreg.ImpregWarning, match="too few"):
        impreg.from_model(model(1), Prior({"t": 0}, n0=0))


def test_robust_errors_with_few_events_are_warned_of():
    with pytest.warns(impreg.ImpregWarning, match="too few"):
        fit = impreg.from_model(trials.logistic(1, 59, 9, 56, cov_type="HC0"), trials.STANDARD)
    assert "too few for a normal curve to describe t" in " ".join(str(fit).split())


def test_small_shares_are_not_taken_for_few_events():
    family = sm.families.Poisson()
    model = smf.glm("I(count / 1e7) ~ x + g", DATA, family=family).fit(scale="X2")
    text = str(impreg.from_model(model, Prior({"g": 0}, n0=5)))
    assert "120 rows. Covariance" in text
    assert "too few" not in text


def test_overrides_and_terms():
    model = smf.ols("y ~ x + g", DATA).fit()
    fit = impreg.from_model(model, Prior({"g": 0}, n0=5), cov=4 * model.cov_params(), df=7, nobs=50)
    assert (fit.bounded, fit.df_residual, fit.nobs) == (("g[T.b]", "g[T.c]"), 7, 50)
    assert fit.summary().ls_se.tolist() == pytest.approx((2 * model.bse).tolist())


@pytest.mark.filterwarnings("ignore")  # statsmodels remarks on its own convergence
def test_constrained_and_penalised_fits_are_named():
    for model in smf.glm("y ~ x + z", DATA), smf.poisson("count ~ x + z", DATA):
        with pytest.raises(ImpregError, match="fit_constrained"):
            impreg.from_model(model.fit_constrained("x = z"))
    for result in (
        smf.negativebinomial("count ~ x", DATA).fit_regularized(alpha=1, disp=0),
        smf.ols("y ~ x", DATA).fit_regularized(alpha=0.01, refit=True),
    ):
        with pytest.raises(ImpregError, match="fit_regularized"):
            impreg.from_model(result)


@pytest.mark.filterwarnings("ignore")  # statsmodels remarks on its own convergence
def test_models_with_several_parts_or_no_covariance_are_refused():
    columns = sm.add_constant(DATA[["x"]])
    for result, message in (
        (sm.MNLogit(DATA.g, columns).fit(disp=0), "several equations"),
        (sm.ZeroInflatedPoisson(DATA["count"], columns).fit(disp=0), "two parts"),
        (sm.GLM(DATA.y, columns).fit_regularized(alpha=0.1), "no covariance"),
        (sm.Logit(DATA.hit, columns).fit(disp=0, maxiter=1), "maximum likelihood"),
    ):
        with pytest.raises(ImpregError, match=message):
            impreg.from_model(result)


@pytest.mark.filterwarnings("ignore::Warning:statsmodels")
def test_less_common_models_name_their_ratio_and_count_their_rows():
    rows = DATA.assign(share=special.expit(DATA.y / 4), grade=pd.qcut(DATA.y, 3))
    counted = rows[rows["count"] > 0]
    for model, ratio, count in (
        (BetaModel.from_formula("share ~ x", rows).fit(disp=0), "odds", 120),
        (OrderedModel(rows.grade, rows[["x"]], distr="logit").fit(disp=0), "odds", 120),
        (smf.ordinal_gee("I(year % 3) ~ 0 + x", "unit", rows).fit(), "odds", 120),
        (TruncatedLFPoisson(rows["count"], rows[["x"]]).fit(disp=0), "rate", len(counted)),
        (ConditionalPoisson(rows["count"], rows[["x"]], groups=rows.unit).fit(), "rate", None),
    ):
        assert_own_interval(model, model.conf_int())
        fit = impreg.from_model(model)
        assert f"log {ratio} ratios" in " ".join(str(fit).split())
        assert fit.nobs == (count or rows["count"].sum())
    assert impreg.from_model(smf.wls("y ~ x", DATA, weights=DATA.year).fit()).nobs == 114


def test_collinear_columns_with_no_usable_covariance_are_refused():
    from linearmodels import PooledOLS

    rows = DATA.assign(twice=2 * DATA.x).set_index(["unit", "year"])
    with pytest.raises(ImpregError, match="collinear"):
        impreg.from_model(PooledOLS(rows.y, rows[["x", "twice"]], check_rank=False).fit())


def test_anything_else_is_refused():
    with pytest.raises(ImpregError, match="from_estimates"):
        impreg.from_model(smf.ols("y ~ x", DATA))
    emptied = smf.ols("y ~ x", DATA).fit()
    emptied.remove_data()
    with pytest.raises(ImpregError, match="removed"):
        impreg.from_model(emptied)
