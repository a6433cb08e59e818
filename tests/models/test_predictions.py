"""Predictions from another package's model, against that package's own."""

import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import special

import impreg
from impreg import ImpregError, Prior
from impreg.cli import main
from impreg.posterior.profile.priors import ProfilePriors
from tests.models import trials
from tests.models.test_normal_approximation import DATA, FLAT

LINKS = sm.families.links
NEW = pd.DataFrame({"x": [-1, 0.5, np.nan], "z": [0, 1, 1], "g": list("cab")}, index=[7, 7, 2])


@pytest.mark.filterwarnings("ignore:The .* link function does not respect")
@pytest.mark.parametrize(
    ("outcome", "family"),
    [
        *(
            ("hit", sm.families.Binomial(link()))
            for link in (LINKS.Logit, LINKS.Probit, LINKS.CLogLog, LINKS.LogLog, LINKS.Cauchy)
        ),
        ("I(1 - (count > 1))", sm.families.Binomial(LINKS.LogC())),
        ("count", sm.families.Poisson()),
        ("count", sm.families.Poisson(LINKS.Sqrt())),
        ("I(count + 1)", sm.families.Gamma()),
        ("I(count + 1)", sm.families.InverseGaussian()),
    ],
)
def test_each_link_gives_the_models_own_response(outcome, family):
    model = smf.glm(f"{outcome} ~ x + np.exp(z / 4) + g", DATA, family=family).fit(scale="X2")
    found = impreg.from_model(model, FLAT).predict(NEW, type="response")
    with np.errstate(divide="ignore"):
        own = model.get_prediction(NEW[:2].reset_index()).summary_frame()
    ends = np.sort(own[["mean_ci_lower", "mean_ci_upper"]], axis=1)
    assert list(found) == ["median_lower", "median_upper", "ci_lower", "ci_upper"]
    np.testing.assert_allclose(found[:2], np.column_stack([own["mean"], own["mean"], ends]))
    assert found.index.tolist() == [7, 7, 2]
    assert found.iloc[2].isna().all()


def test_a_risk_with_few_events_matches_brute_force(folder, capsys):
    counts = (1, 59, 9, 56)
    fit = impreg.from_model(trials.logistic(*counts), trials.STANDARD)
    risks = fit.predict({"t": [1]}, type="response").iloc[0]
    values, masses = trials.posterior(counts, 0, 1)
    _, means, sds = trials.profile(values, *counts)
    below = [masses @ special.ndtr((special.logit(each) - means - values) / sds) for each in risks]
    assert below == pytest.approx([0.5, 0.5, 0.025, 0.975], abs=1e-3)
    fit.save("fit.json")
    (folder / "new.csv").write_text("t\n1\n")
    assert main(["predict", "fit.json", "new.csv", "--type", "response"]) == 0
    header, row = capsys.readouterr().out.split()
    assert header.startswith("median_lower")
    assert list(map(float, row.split(","))) == pytest.approx(risks.tolist())
    with pytest.raises(ImpregError, match="type must be"):
        fit.predict({"t": [1]}, type="risk")


@pytest.mark.filterwarnings("ignore::Warning:pyfixest")
@pytest.mark.parametrize("terms", ["x * g", "x + C(g) + I(z**2)", "x + np.log(z + 9) + g"])
def test_pyfixest_codes_new_rows(terms):
    import pyfixest

    model = pyfixest.feols(f"y ~ {terms}", DATA)
    fit = impreg.from_model(model, FLAT)
    assert fit.predict(DATA[:2]).mean_lower.tolist() == pytest.approx(model.predict()[:2])
    with pytest.raises(ImpregError, match="formula cannot be evaluated"):
        fit.predict(NEW.assign(g="new"))


def test_a_saved_fit_needs_its_columns_ready_made(folder):
    fit = impreg.from_model(smf.ols("y ~ x + g", DATA).fit(), FLAT)
    expected = fit.predict(NEW)
    with pytest.raises(ImpregError, match="formula cannot be evaluated"):
        fit.predict(NEW.assign(g="new"))
    fit.save("fit.json")
    ready = NEW.assign(**{f"g[T.{level}]": NEW.g == level for level in "bc"})
    for restored in impreg.load("fit.json"), pickle.loads(pickle.dumps(fit)):
        pd.testing.assert_frame_equal(restored.predict(ready), expected)
        with pytest.raises(ImpregError, match="a column for each coefficient"):
            restored.predict(NEW)


def test_no_prediction_leaves_out_a_part_of_the_model(folder):
    import pyfixest
    from linearmodels import PanelOLS

    for model in (
        smf.poisson("count ~ x", DATA, exposure=DATA.year + 1).fit(disp=0),
        smf.phreg("I(year + 1) ~ x", DATA, status="hit").fit(),
        pyfixest.feols("y ~ x | unit", DATA),
        pyfixest.fepois("count ~ x", DATA, offset="z"),
        PanelOLS.from_formula("y ~ x + EntityEffects", DATA.set_index(["unit", "year"])).fit(),
    ):
        impreg.from_model(model, Prior({"x": 0}, n0=1)).save("fit.json")
        with pytest.raises(ImpregError, match="would leave out"):
            impreg.load("fit.json").predict(NEW)


def test_rows_that_repeat_are_searched_once(monkeypatch):
    fit = impreg.from_model(trials.logistic(1, 59, 9, 56), Prior({"t": 0}, sd={"t": (0.5, 2)}))
    arms = np.random.default_rng(0).integers(0, 2, 500)
    expected = np.vstack([fit.predict({"t": [arm]}) for arm in (0, 1)])[arms]
    counts, posteriors = [], ProfilePriors.posteriors

    def counted(priors, quantities):
        counts.append(len(quantities.estimate))
        return posteriors(priors, quantities)

    monkeypatch.setattr(ProfilePriors, "posteriors", counted)
    np.testing.assert_allclose(fit.predict({"t": arms}), expected, 1e-7)
    assert counts == [2]
