"""Logistic, Poisson and Cox models follow their real likelihood."""

import itertools
import pickle

import numpy as np
import pandas as pd
import pytest
import statsmodels.api as sm
import statsmodels.formula.api as smf
from scipy import optimize, special, stats

import impreg
from impreg import ImpregError, ImpregWarning, Prior
from impreg.workflow.verification import verify
from tests.models import trials
from tests.models.trials import STANDARD, logistic

SPARSE, SEPARATED = (1, 59, 9, 56), (0, 100, 8, 100)
TRIALS = [SPARSE, SEPARATED, (7, 40, 0, 35), (20, 20, 11, 19), (300, 900, 240, 880)]


def simulated(rows, seed=1):
    random = np.random.default_rng(seed)
    data = pd.DataFrame({"a": random.normal(size=rows), "b": random.integers(2, size=rows)})
    data["year"] = 2000 + random.integers(5, size=rows)
    data["g"] = random.choice(list("uvw"), rows)
    data["y"] = random.binomial(1, special.expit(0.6 * data.a - 0.5 * data.b))
    data["count"] = random.poisson(np.exp(0.3 * data.a - 2 * data.b - 1))
    data["time"] = random.exponential(np.exp(-data.b)).round(1) + 0.1
    return data


@pytest.mark.parametrize(
    ("counts", "expected"),
    [(SPARSE, (-1.3964, -2.6709, -0.2224)), (SEPARATED, (-1.5799, -2.9927, -0.2960))],
)
def test_known_trials(counts, expected):
    row = impreg.from_model(logistic(*counts), STANDARD).summary().loc["t"]
    assert [row.mean_lower, row.ci_lower, row.ci_upper] == pytest.approx(expected, abs=1e-3)
    assert row.verdict == "below"


@pytest.mark.parametrize("counts", TRIALS)
def test_bounds_match_brute_force(counts):
    fit = impreg.from_model(logistic(*counts), Prior({"t": (-1, 0.5)}, sd={"t": (0.2, 3)}))
    priors = itertools.product(np.linspace(-1, 0.5, 4), np.geomspace(0.2, 3, 40))
    found = np.array([trials.summaries(counts, *prior) for prior in priors])
    least, most = found.min(axis=0), found.max(axis=0)
    expected = [least[0], most[0], least[1], most[1], least[2], most[3], least[4], most[4]]
    row = fit.summary().loc["t", "mean_lower":"prob_upper"]
    assert row.tolist() == pytest.approx(expected, abs=2e-3)
    for what, bound in itertools.product(fit.names, ("ci_upper", "sd_lower")):
        alone = fit.with_prior(fit.extreme_prior(what, bound))
        assert alone.summary().loc[what, bound] == pytest.approx(fit.summary().loc[what, bound])


@pytest.mark.parametrize("counts", TRIALS)
def test_another_coefficient_is_a_mixture_along_the_profile(counts):
    values, masses = trials.posterior(counts, 0, 1)
    _, means, sds = trials.profile(values, *counts)
    row = impreg.from_model(logistic(*counts), STANDARD).lincom("Intercept + 0.5*t")
    means = means + values / 2
    assert row.mean_lower == pytest.approx(masses @ means, abs=2e-3)
    assert masses @ stats.norm.cdf(row.ci_upper, means, sds) == pytest.approx(0.975, abs=3e-4)


@pytest.mark.parametrize("counts", [SPARSE, SEPARATED])
def test_the_map_and_tipping_points_follow_the_profile(counts):
    fit = impreg.from_model(logistic(*counts))
    sceptic = fit.breakdown().sceptic_sd["t"]
    assert trials.summaries(counts, 0, sceptic)[3] == pytest.approx(0, abs=1e-3)
    assert fit.with_prior(STANDARD).tipping("t").upper[0] == pytest.approx(sceptic, rel=1e-5)
    edge = fit.verdict_map("t", sd=0.4).iloc[0]
    assert trials.summaries(counts, edge.mean_above, 0.4)[2] == pytest.approx(0, abs=1e-3)


@pytest.mark.parametrize("counts", [SPARSE, SEPARATED])
def test_contamination_just_overturns(counts):
    share = impreg.from_model(logistic(*counts), STANDARD).prior_sensitivity().contamination["t"]
    values = np.linspace(-30, 30, 60_000)
    likelihood = np.exp(trials.profile(values, *counts)[0])
    masses = (1 - share) * likelihood * stats.norm.pdf(values) * (values[1] - values[0])
    moved = share * np.interp(0, values, likelihood)
    assert (masses[values > 0].sum() + moved) / (masses.sum() + moved) == pytest.approx(0.025, 1e-2)


@pytest.mark.parametrize("kind", ["poisson", "probit", "cox"])
def test_other_likelihoods_match_refits_on_a_grid(kind):
    data = simulated(80)

    def model(columns, shift):
        if kind == "cox":
            risk_sets = {"strata": data.g, "entry": data.time / 3 + 0.001}
            return sm.PHReg(data.time, columns, data.y, offset=shift, ties="efron", **risk_sets)
        if kind == "probit":
            return sm.Probit(data.y, sm.add_constant(columns), offset=shift)
        family = sm.families.Poisson()
        return sm.GLM(data["count"], sm.add_constant(columns), family, shift, data.time)

    values = np.linspace(-5, 4, 46)
    heights = [model(data[["a"]], value * data.b.to_numpy()).fit(disp=0).llf for value in values]
    masses = special.softmax(heights - values**2 / 2)
    fit = impreg.from_model(model(data[["a", "b"]], None).fit(disp=0), Prior({"b": 0}, sd={"b": 1}))
    assert fit.summary().mean_lower["b"] == pytest.approx(masses @ values, abs=1e-3)


@pytest.mark.filterwarnings("ignore:Maximum Likelihood optimization failed")
def test_a_cox_model_with_no_events_in_one_arm():
    data = simulated(60)
    events, values = data.y * (1 - data.b), np.linspace(-6, 3, 46)
    refits = (sm.PHReg(data.time, data[["a"]], events, offset=v * data.b) for v in values)
    masses = special.softmax([each.fit().llf for each in refits] - values**2 / 2)
    model = sm.PHReg(data.time, data[["a", "b"]], events).fit()
    fit = impreg.from_model(model, Prior({"b": 0}, sd={"b": 1}))
    assert fit.summary().mean_lower["b"] == pytest.approx(masses @ values, abs=1e-3)


def test_a_combination_is_profiled_like_the_coefficient_that_equals_it():
    data = simulated(60)
    model = smf.logit("y ~ g + year", data).fit(disp=0)
    key = "g[T.w] - g[T.v]"
    row = impreg.from_model(model, Prior({key: 1}, sd={key: (0.3, 1)})).lincom(key)
    data["g"] = pd.Categorical(data.g, list("vuw"))
    recoded = smf.logit("y ~ g + year", data).fit(disp=0)
    same = impreg.from_model(recoded, Prior({"g[T.w]": 1}, sd={"g[T.w]": (0.3, 1)})).summary()
    columns = ["mean_upper", "ci_lower", "ci_upper"]
    assert row[columns].tolist() == pytest.approx(same.loc["g[T.w]", columns].tolist(), abs=1e-3)
    with pytest.raises(ImpregError, match="does not hold"):
        impreg.from_model(model).with_prior(Prior({key: 1}, sd={key: 1}))
    with pytest.warns(ImpregWarning, match="normal approximation"):
        impreg.from_model(model).breakdown(key)


def test_a_closely_correlated_coefficient_gets_its_interval():
    model = smf.logit("y ~ year", simulated(4000)).fit(disp=0)
    row = impreg.from_model(model, Prior({"year": 0}, n0=0)).summary().loc["Intercept"]
    allowed = 0.01 * model.bse["Intercept"]
    assert [row.ci_lower, row.ci_upper] == pytest.approx(
        model.conf_int().iloc[0].tolist(), abs=allowed
    )


def test_a_large_model_keeps_only_the_profiles_that_it_needs():
    model = smf.logit("y ~ a + b + g + C(year)", simulated(9000)).fit(disp=0)
    fit = impreg.from_model(model, Prior({"a": 0}, sd={"a": 0.01}))
    assert fit.summary().conflict["a"] == "full"
    with pytest.raises(ImpregError, match="does not hold"):
        fit.with_prior(Prior({"b": 0}, sd={"b": 1}))
    normal = impreg.from_estimates(model.params, model.cov_params(), nobs=9000).breakdown()
    found = impreg.from_model(model).breakdown()
    assert found.sceptic_sd["b"] == pytest.approx(normal.sceptic_sd["b"], rel=0.03)


def test_a_large_model_answers_rightly_or_not_at_all(monkeypatch):
    monkeypatch.setattr("impreg.likelihood.models.summarising._SMALL_COLUMNS", 2)
    data = simulated(3000)
    data["rare"] = 1 * (data.index.isin([*data.index[data.y == 0][:25], data.y.argmax()]))
    model = smf.logit("y ~ a + b + rare", data).fit(disp=0)
    other = impreg.from_model(model, Prior({"a": 0}, sd={"a": 1}))
    with pytest.warns(ImpregWarning, match="no answer"):
        assert other.breakdown().sceptic_sd.isna().tolist() == [n == "rare" for n in other.names]
    assert np.isnan(other.prior_sensitivity().sceptic_n0["rare"])
    with pytest.raises(ImpregError, match='poor for "rare"'):
        other.verdict_map("rare")
    # A short profile must follow the curve to a threshold that is many errors away.
    short, whole = impreg.from_model(model), impreg.from_model(model, Prior({"b": 0}, n0=1))
    pd.testing.assert_frame_equal(
        short.breakdown("b", threshold=1), whole.breakdown("b", threshold=1), rtol=1e-2
    )


@pytest.mark.filterwarnings("ignore::Warning:statsmodels")
@pytest.mark.parametrize("empty", ["u", "w"])
@pytest.mark.parametrize("keys", [["a"], ["a", "b"]])
def test_a_separated_coefficient_with_no_prior_has_no_posterior(empty, keys, folder):
    data = simulated(300)
    data["y"] *= data.g != empty
    prior = Prior(dict.fromkeys(keys, 0), sd=dict.fromkeys(keys, 1))

    def fitted(rows):
        return impreg.from_model(
            smf.glm("y ~ a + b + g", rows, family=sm.families.Binomial()).fit(), prior
        )

    fitted(data).save("fit.json")
    fit, without = impreg.load("fit.json"), fitted(data[data.g != empty])
    unknown = ["g[T.w]"] if empty == "w" else ["Intercept", "g[T.v]", "g[T.w]"]
    assert fit.summary().query("mean_lower.isna() and verdict.isna()").index.tolist() == unknown
    new = pd.DataFrame({"a": 1, "b": 1, "g[T.v]": [0, 1, 0], "g[T.w]": [0, 0, 1]}, list("uvw"))
    with pytest.warns(ImpregWarning, match="no finite estimate"):
        predicted = fit.predict(new)
    assert predicted.loc[empty].isna().all()
    expected = without.predict({"a": [1], "b": [1], "g": ["v"]}).iloc[0]
    assert predicted.loc["v"].tolist() == pytest.approx(expected.tolist(), abs=2e-3)
    for ask in fit.lincom, fit.tipping, lambda what: fit.quantile(what, 0.5):
        with pytest.raises(ImpregError, match="no posterior"):
            ask("g[T.w]")
    fit.write_report("report.html")
    assert verify(folder / "report.html").differences == []
    if empty == "w":
        moved = Prior({"g[T.w]": 0}, sd={"g[T.w]": 1})
        assert fit.with_prior(moved).summary().mean_lower.notna().all()
        with pytest.raises(ImpregError, match="no posterior"):
            fit.write_report("report.html", scenarios={"moved": moved})


@pytest.mark.filterwarnings("ignore::Warning:statsmodels")
@pytest.mark.parametrize(
    ("seed", "link"),
    [(11, "CLogLog"), (30, "CLogLog"), (54, "Logit"), (56, "Probit")],
)
def test_what_is_infinite_is_what_a_linear_programme_finds(seed, link):
    random = np.random.default_rng(seed)
    data = pd.DataFrame({"t": random.integers(2, size=24), "z": 200 + random.normal(size=24)})
    data["g"], data["y"] = np.arange(24) % 4, random.binomial(1, special.expit(3 * data.t - 3))
    family = sm.families.Binomial(getattr(sm.families.links, link)())
    model = smf.glm("y ~ t + z + C(g)", data, family=family).fit()
    names, against = model.params.index, (1 - 2 * data[["y"]].to_numpy()) * model.model.exog
    bounds = [(0, 0) if name == "t" else (-1, 1) for name in names]
    reaches = [
        max(
            -optimize.linprog(side * row, against, np.zeros(24), bounds=bounds).fun
            for side in (-1, 1)
        )
        for row in np.eye(len(names))
    ]
    assert max(reaches) > 1e-7
    means = impreg.from_model(model, STANDARD).summary().mean_lower
    assert means.isna().tolist() == [reach > 1e-7 for reach in reaches]


@pytest.mark.filterwarnings("ignore::Warning:statsmodels")
def test_a_fit_that_ran_away_is_refused():
    model = smf.glm(
        "y ~ a", simulated(40), family=sm.families.Binomial(sm.families.links.CLogLog())
    )
    with pytest.raises(ImpregError, match="maximum likelihood"):
        impreg.from_model(model.fit(start_params=[9, 9]))


def test_the_layout_of_a_poisson_models_rows_does_not_matter():
    data, prior = simulated(80), Prior({"b": 0}, n0=(5, 20))
    merged = data.groupby("b", as_index=False)[["count", "time"]].sum()
    fits = [
        impreg.from_model(smf.poisson("count ~ b", rows, exposure=rows.time).fit(disp=0), prior)
        for rows in (data, pd.concat([merged, merged.assign(count=0, time=1e-9)]))
    ]
    assert fits[0].nobs == data["count"].sum()
    assert "5 to 20 events" in " ".join(str(fits[0]).split())
    pd.testing.assert_frame_equal(fits[0].summary(), fits[1].summary(), atol=1e-4)


def test_the_layout_of_the_trials_does_not_matter():
    prior = Prior({"t": 0}, n0=(10, 50))
    columns = pd.DataFrame({"Intercept": 1, "t": [1, 0, 0]})
    grouped = sm.GLM(np.array([[1, 58], [4, 20], [5, 27]]), columns, sm.families.Binomial()).fit()
    fits = [impreg.from_model(model, prior) for model in (grouped, logistic(*SPARSE))]
    assert fits[0].nobs == fits[1].nobs == 115
    pd.testing.assert_frame_equal(fits[0].summary(), fits[1].summary(), atol=1e-4)


@pytest.mark.parametrize(
    ("counts", "prior", "options", "message"),
    [
        (SEPARATED, Prior({"t": 0}, n0=10), {}, "finite sd"),
        (SEPARATED, Prior({"t": 0}, sd={"t": (1, np.inf)}), {}, "finite sd"),
        (SEPARATED, STANDARD, {"cov": np.eye(2)}, "separation"),
        (SEPARATED, Prior({"t": 0, "Intercept": 0}, sd={"t": 1, "Intercept": 3}), {}, "on one"),
        (SPARSE, Prior({"t": 0, "Intercept": 0}, sd={"t": 1, "Intercept": 3}), {}, "on one"),
    ],
)
def test_refusals(counts, prior, options, message):
    with pytest.raises(ImpregError, match=message):
        impreg.from_model(logistic(*counts), prior, **options)


def test_complete_separation_by_a_continuous_column():
    data = simulated(30).assign(y=lambda rows: (rows.a > 0).astype(int))
    with pytest.warns(Warning, match="[Ss]eparation"):
        model = smf.glm("y ~ a + b", data, family=sm.families.Binomial()).fit()
    fit = impreg.from_model(model, Prior({"a": 0}, sd={"a": 2}))
    values = np.linspace(0, 12, 49)
    shifted = (smf.glm("y ~ b", data, family=model.family, offset=v * data.a) for v in values)
    masses = special.softmax([each.fit().llf for each in shifted] - values**2 / 8)
    assert fit.summary().mean_lower["a"] == pytest.approx(masses @ values, abs=2e-3)


@pytest.mark.filterwarnings("ignore:Perfect separation")
@pytest.mark.parametrize("is_separated", [False, True])
@pytest.mark.parametrize("seed", [1, 2, 3])
def test_weights_count_as_repeated_rows(is_separated, seed):
    data, repeats = simulated(30, seed), np.arange(30) % 4
    if is_separated:
        data["y"] = (data.a > 0).astype(int)
    repeated = data.loc[data.index.repeat(repeats)].reset_index()
    models = (
        smf.glm("y ~ a + b", data, family=sm.families.Binomial(), freq_weights=repeats),
        smf.glm("y ~ a + b", repeated, family=sm.families.Binomial()),
    )
    found, expected = (
        impreg.from_model(model.fit(), Prior({"a": 0}, sd={"a": 2})).summary() for model in models
    )
    columns = slice("mean_lower", "ci_upper")
    assert found.loc["a", columns].tolist() == pytest.approx(
        expected.loc["a", columns].tolist(), abs=2e-3
    )


def test_weighted_rates_count_their_events():
    data = simulated(80)
    model = smf.glm(
        "I(count / time) ~ b", data, family=sm.families.Poisson(), var_weights=data.time
    )
    assert f"80 rows and {data['count'].sum()} events" in str(impreg.from_model(model.fit()))


@pytest.mark.parametrize("prior", [None, STANDARD])
def test_a_saved_fit_keeps_its_likelihood(prior, folder):
    fit = impreg.from_model(logistic(*SEPARATED), prior)
    fit.save("fit.json")
    expected = fit.with_prior(STANDARD).summary()
    for restored in impreg.load("fit.json"), pickle.loads(pickle.dumps(fit)):
        pd.testing.assert_frame_equal(restored.with_prior(STANDARD).summary(), expected)
