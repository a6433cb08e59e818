"""Each boundary that the questions report, confirmed by fitting the priors either side of it."""

import math
import os

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import impreg
from impreg import ImpregError, Prior
from tests.posterior.problems import KINDS, random_problem
from tests.posterior.sd_problems import random_sd_problem
from tests.support import ROOT

SEEDS = range(int(os.environ.get("IMPREG_SEEDS", "5")))
SIGMAS = [None, "residuals", 1.1, impreg.InverseGamma(2, 1.5)]
BIRTHS = "bwt ~ smoke + lwt + factor(race)", ROOT / "reports/birthweight/birthwt.csv"


@pytest.fixture(params=[(seed, sigma) for seed in SEEDS for sigma in SIGMAS], ids=str)
def clear(request):
    """A fit with no prior, a combination, and a threshold that its estimate clears."""
    seed, sigma = request.param
    problem = random_sd_problem(seed, 2, [3, 8, 40, 2000, 1][seed % 5], 1)
    fit, what = impreg.fit_matrix(problem.x, problem.z, sigma=sigma), "x1 - 0.5*x2"
    row = fit.with_prior(Prior({what: 0}, sd={what: math.inf})).lincom(what)
    side, margin = (-1) ** seed, (row.ci_upper - row.ls) * [1.02, 1.5, 3, 30, 2][seed % 5]
    return fit, what, row.ls - side * margin, side


def verdict(fit, what, mean, sd, threshold):
    return fit.with_prior(Prior({what: mean}, sd={what: sd})).lincom(what, 0.95, threshold).verdict


def test_the_map_divides_the_verdicts(clear):
    fit, what, threshold, _ = clear
    for sd, row in fit.verdict_map(what, threshold=threshold).iloc[::20].iterrows():
        means = [end + side * 1e-3 * sd for end in row[::-1] for side in (-1, 1)]
        found = [verdict(fit, what, mean, sd, threshold) for mean in means]
        assert found == ["below", "inconclusive", "inconclusive", "above"]


def test_a_sceptic_overturns_only_below_sceptic_sd(clear):
    fit, what, threshold, side = clear
    sd = fit.breakdown(what, threshold=threshold).sceptic_sd.item()
    found = [
        verdict(fit, what, threshold, factor * sd, threshold) for factor in (0.1, 0.999, 1.001, 9)
    ]
    assert found == ["inconclusive"] * 2 + ["above" if side > 0 else "below"] * 2


def test_safe_mean_keeps_the_verdict_at_every_sd_and_no_nearer_mean_does(clear):
    fit, what, threshold, side = clear
    row = fit.breakdown(what, threshold=threshold).iloc[0]
    means = [threshold + factor * (row.safe_mean - threshold) for factor in (0.999, 1.001)]
    found = [verdict(fit, what, mean, (1e-4 * row.ls_se, math.inf), threshold) for mean in means]
    assert found == ["prior-dependent", "above" if side > 0 else "below"]


@pytest.mark.parametrize("z", [1.97, 3, 50, 3000])
def test_a_normal_likelihood_has_closed_forms(z):
    t, row = (
        stats.norm.ppf(0.975),
        impreg.from_estimates({"a": 2 * z}, [[4]], nobs=9).breakdown().iloc[0],
    )
    assert row.sceptic_sd == pytest.approx(2 / math.sqrt((z / t) ** 2 - 1), rel=1e-8)
    assert row.safe_mean == pytest.approx(z - math.sqrt(z**2 - t**2), rel=1e-6)
    assert row.sceptic_n0 == pytest.approx(9 * ((z / t) ** 2 - 1))


def test_with_nothing_to_overturn():
    data = {"y": [1, 3, 2, 5, 1, 2], "x": [1, 2, 3, 4, 5, 6], "u": [2, 4, 6, 8, 10, 12]}
    with pytest.warns(impreg.ImpregWarning, match="Collinear"):
        fit = impreg.fit("y ~ x + u", data)
    table = fit.breakdown()
    assert (table.sceptic_sd.x, table.sceptic_n0.x) == (math.inf, 0)
    assert table.safe_mean.isna().all()
    assert table.loc["u"].isna().all()
    assert fit.verdict_map("x", math.inf).iloc[0].tolist() == [math.inf, -math.inf]
    assert list(fit.breakdown(["x", {"x": 2, "(Intercept)": -1}]).index) == [
        "x",
        "2*x - (Intercept)",
    ]


def at_strength(prior, scale, value):
    if scale == "n0":
        return Prior(prior.mean, value, precision=prior.precision)
    if scale == "sd":
        return Prior(prior.mean, sd=dict.fromkeys(prior.mean, value))
    return Prior(
        prior.mean,
        sd={name: np.array(sd) * value for name, sd in prior.sd.items()},
        vary=prior.vary,
    )


PROBLEMS = [random_problem(seed, *kind) for seed in SEEDS[:2] for kind in KINDS]
PROBLEMS += [random_sd_problem(seed, count, 20, 3) for seed in SEEDS[:3] for count in (1, 2)]


@pytest.mark.parametrize("problem", PROBLEMS)
def test_each_stretch_of_tipping_has_its_verdict_up_to_its_ends(problem):
    fit = problem.fit()
    name = fit.bounded[0]
    threshold = (fit.breakdown(name).ls.item() + sum(fit.prior.mean[name])) / 3
    table = fit.tipping(name, threshold=threshold)
    assert (table.lower.iloc[0], table.upper.iloc[-1]) == (0, math.inf)
    assert table.lower[1:].tolist() == table.upper[:-1].tolist()
    assert (table.verdict != table.verdict.shift()).all()
    for scale, lower, upper, expected in table.itertuples(index=False):
        first = lower * 1.001 or min(upper, 1) / 1e3
        for value in np.geomspace(first, min(upper * 0.999, 1e3 * max(lower, 1)), 4):
            other = fit.with_prior(at_strength(fit.prior, scale, value))
            assert other.summary(threshold=threshold).verdict[name] == expected


def test_a_stretch_narrower_than_the_grid_is_found():
    # The interval's lower end dips under the threshold only near the sd that is hardest.
    fit = impreg.from_estimates({"a": 4.0}, [[1]], nobs=9)
    mean = fit.breakdown().safe_mean.item() * 0.9999
    table = fit.with_prior(Prior({"a": mean}, sd={"a": 1})).tipping("a")
    assert table.verdict.tolist() == ["above", "inconclusive", "above"]
    assert table.upper[1] / table.lower[1] < 1.03


@pytest.mark.parametrize(
    ("estimate", "means", "df"), [(3, (1, 2), 7), (-0.2, (4, 5), 30), (4, (2, 9), None)]
)
def test_contamination_is_the_share_at_which_the_worst_mixture_tips(estimate, means, df):
    prior = Prior({"a": means}, sd={"a": (0.3, 0.6)})
    share = impreg.from_estimates({"a": estimate}, [[1]], prior, nobs=9, df=df).prior_sensitivity()
    share, values = share.contamination.item(), np.linspace(-12, 20, 32_001)
    likelihood = stats.t.pdf(values - estimate, df or math.inf)
    lump, wrong = share * likelihood[values <= 1e-9].max(), []
    for mean in np.linspace(*means, 5):
        for sd in np.geomspace(0.3, 0.6, 30):
            density = (1 - share) * likelihood * stats.norm.pdf(values, mean, sd)
            masses = integrate.cumulative_trapezoid(density, values, initial=0)
            wrong.append((masses[12_000] + lump) / (masses[-1] + lump))
    assert max(wrong) == pytest.approx(0.025, rel=1e-3)


def test_contamination_is_missing_where_it_is_not_defined():
    def shares(prior, threshold=0):
        return impreg.fit(*BIRTHS, prior).prior_sensitivity(threshold=threshold).contamination

    assert shares(Prior({"smoke": -200}, 10)).isna().all()
    assert shares(Prior({"smoke": -200, "lwt": 0}, sd={"smoke": 50, "lwt": 9})).isna().all()
    assert shares(Prior({"smoke": -200}, sd={"smoke": 50}), threshold=-250).isna().all()
    assert shares(Prior({"smoke": -200}, sd={"smoke": (50, math.inf)})).dropna().to_dict() == {
        "smoke": 0
    }


@pytest.mark.parametrize("seed", SEEDS)
def test_leamers_bounds_hold_every_covariance_in_between_and_are_reached(seed):
    problem, rng = random_sd_problem(seed, 2, 20, 2, 1.0), np.random.default_rng(seed)
    problem.means[1], problem.sds[1] = problem.means[0], problem.sds[0] * [3, 8]
    row, x, width = problem.fit().s_values().iloc[0], problem.x, problem.x.shape[1]
    narrowest, root, means = (
        np.diag(problem.sds[0] ** 2),
        np.diag(np.sqrt(np.diff(problem.sds**2, axis=0)[0])),
        [],
    )
    for angle in rng.uniform(0, np.pi, 3000):
        direction = root @ [np.cos(angle), np.sin(angle)]
        precision = np.pad(
            np.linalg.inv(narrowest + np.outer(direction, direction)), (0, width - 2)
        )
        pull = x.T @ problem.z + precision[:, :2] @ problem.means[0]
        means.append(np.linalg.solve(x.T @ x + precision, pull)[0])
    slack = 1e-3 * (row.extreme_upper - row.extreme_lower)
    assert row.extreme_lower - 1e-12 <= min(means) <= row.extreme_lower + slack
    assert row.extreme_upper - slack <= max(means) <= row.extreme_upper + 1e-12


def test_the_worked_answers():
    births = impreg.fit(*BIRTHS, Prior({"smoke": (-250, -150)}, sd={"smoke": (50, 150)}))
    row = births.breakdown().loc["smoke"]
    assert [row.sceptic_sd, row.safe_mean] == pytest.approx([72.497, -32.579], abs=5e-4)
    assert births.prior_sensitivity().contamination.smoke == pytest.approx(0.65705, abs=5e-6)

    arms = pd.read_csv(ROOT / "reports/anorexia/anorexia.csv")
    arms["Treat"] = pd.Categorical(arms.Treat, ["Cont", "CBT", "FT"])
    fit = impreg.fit("Postwt ~ Prewt + Treat", arms)
    row = fit.breakdown("TreatFT").iloc[0]
    assert [row.sceptic_sd, row.safe_mean] == pytest.approx([1.49821, 0.68371], abs=5e-6)
    fit = fit.with_prior(Prior.from_interval({"TreatCBT": (1, 7)}, weight=(0.5, 1)))
    gained = fit.tipping("TreatCBT", threshold=1).iloc[1]
    assert (gained.scale, gained.verdict) == ("weight", "above")
    assert gained.lower == pytest.approx(0.31716, abs=5e-6)
    assert fit.prior_sensitivity(threshold=1).contamination.TreatCBT == pytest.approx(
        0.021335, abs=5e-7
    )


@pytest.mark.parametrize(
    ("prior", "question", "message"),
    [
        (None, lambda fit: fit.summary(), "with_prior, or use breakdown"),
        (None, lambda fit: fit.tipping("smoke"), "with_prior"),
        (None, lambda fit: fit.prior_sensitivity(), "with_prior"),
        (None, lambda fit: fit.s_values(), "with_prior"),
        (None, lambda fit: fit.lincom("smoke"), "with_prior"),
        (None, lambda fit: fit.predict(BIRTHS[1]), "with_prior"),
        (None, lambda fit: fit.breakdown("smok"), 'Did you mean "smoke"'),
        (None, lambda fit: fit.verdict_map("smoke", [1, 0]), "sd must be positive"),
        (None, lambda fit: fit.verdict_map("smoke", []), "at least one value"),
        (Prior({"smoke": (0, 1)}, sd={"smoke": (1, 2)}), lambda fit: fit.s_values(), "use summary"),
        (Prior({"smoke": 0}, sd={"smoke": 1}), lambda fit: fit.s_values(), "no range"),
        (Prior({"smoke": 0}, (1, 2)), lambda fit: fit.s_values(), "stated by sd"),
        (Prior({"smoke": 0}, sd={"smoke": math.inf}), lambda fit: fit.tipping("smoke"), "is flat"),
    ],
)
def test_a_question_that_cannot_be_answered_names_the_call_to_use(prior, question, message):
    with pytest.raises(ImpregError, match=message):
        question(impreg.fit(*BIRTHS, prior))


def test_a_fit_with_no_prior_is_saved_whole(tmp_path):
    fit = impreg.fit(*BIRTHS)
    fit.save(tmp_path / "fit.json")
    loaded = impreg.load(tmp_path / "fit.json")
    assert (loaded.prior, loaded.n0, loaded.bounded) == (None, None, ())
    assert loaded.breakdown().equals(fit.breakdown())


def test_tipping_points_of_a_fit_with_next_to_no_noise():
    # Here a prior overturns the result by inflating σ, long before its precision counts.
    fit = impreg.from_estimates(
        {"a": 2}, [[1e-20]], Prior({"a": (0, 1)}, sd={"a": 1}), nobs=50, df=48
    )
    sceptic, table = fit.breakdown().sceptic_sd.item(), fit.tipping("a")
    assert table.verdict.tolist() == ["prior-dependent", "above"]
    assert table.upper[0] == pytest.approx(sceptic)
    assert fit.prior_sensitivity().tipping_n0.item() == pytest.approx(50e-20 / sceptic**2, 1e-5, 0)
