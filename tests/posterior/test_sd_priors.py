"""The promise for priors by sd: no prior in the set leaves the bounds, and one reaches each."""

import dataclasses
import os

import numpy as np
import pytest
from scipy import optimize

import impreg
from impreg.fitted import inference_of
from impreg.inference import questions
from impreg.posterior.by_sd import priors as by_sd
from impreg.posterior.by_sd.sigma_grid import mixture_movement
from tests.posterior.sd_problems import BOUNDS, SdProblem, random_sd_problem

SEEDS = range(int(os.environ.get("IMPREG_SEEDS", "5")))
# The number of priors, the residual df, the conflict in standard errors, σ, and how sds vary.
KINDS = {
    "one, few df": (1, 3, 5),
    "two, heavy conflict": (2, 8, 15),
    "three": (3, 30, 2),
    "together": (3, 10, 4, None, "together"),
    "inverse gamma": (2, 4, 3, impreg.InverseGamma(2, 1.5)),
    "known": (4, 10, 2, 1.3),
    "residuals": (5, 6, 2, "residuals"),
}
LARGE = {
    "twelve, residuals": (12, 20, 2, "residuals"),
    "forty, known": (40, 30, 1, 1.0),
    "forty": (40, 30, 1),
    "forty, few df": (40, 5, 3),
}
CASES = [
    pytest.param(seed, kind, id=f"{name}-{seed}") for name, kind in KINDS.items() for seed in SEEDS
]
CASES += [
    pytest.param(seed, kind, id=f"{name}-{seed}")
    for name, kind in LARGE.items()
    for seed in SEEDS[::5]
]


def combination_of(problem):
    weights = np.zeros(problem.x.shape[1])
    weights[-1] = -0.5
    weights[0] = 1
    return weights, dict(zip(problem.names, weights, strict=True))


def bounds_of(fit, what, threshold):
    """The row of `lincom`, without the time that its tipping point takes."""
    inference = inference_of(fit)
    found = inference.priors.posteriors(inference.quantity(what))
    measures = questions.summary_measures(0.95, np.array([threshold]))
    return dict(zip(BOUNDS, found.bounds(*measures).ravel(), strict=True))


@pytest.mark.parametrize(("seed", "kind"), CASES)
def test_each_bound_is_reached_and_no_prior_is_found_beyond_it(seed, kind):
    problem, rng = random_sd_problem(seed, *kind), np.random.default_rng(seed)
    fit, (weights, what) = problem.fit(), combination_of(problem)
    threshold = weights @ np.linalg.lstsq(problem.x, problem.z)[0]
    found, size = bounds_of(fit, what, threshold), 2 * kind[0]
    drawn = np.clip(rng.uniform(-1, 2, (40 if size < 50 else 10, size)), 0, 1)
    posteriors = [problem.posterior(weights, *problem.member(point)) for point in drawn]
    for bound in BOUNDS:
        sign = 1 if bound.endswith("upper") else -1
        prior = fit.extreme_prior(what, bound, threshold=threshold)
        means, sds = (
            np.array([ends.lower for ends in each.values()]) for each in (prior.mean, prior.sd)
        )
        assert np.all((problem.means[0] <= means) & (means <= problem.means[1]))
        assert np.all((problem.sds[0] <= sds) & (sds <= problem.sds[1]))
        reached = problem.posterior(weights, means, sds**-2.0)
        unit = 1 if bound.startswith("prob") else reached.summary("sd", threshold)
        assert reached.summary(bound, threshold) == pytest.approx(found[bound], abs=1e-5 * unit)

        # Besides the drawn priors, try the extreme one with single coordinates moved.
        start = problem.point_of(prior)
        nearby = np.tile(start, (min(3 * size, 12), 1))
        moved = np.arange(len(nearby)), rng.integers(size, size=len(nearby))
        nearby[moved] = np.clip(nearby[moved] + rng.choice([-1, -0.03, 0.03, 1], len(nearby)), 0, 1)
        others = [problem.posterior(weights, *problem.member(point)) for point in nearby]
        farthest = max(sign * each.summary(bound, threshold) for each in posteriors + others)
        assert farthest <= sign * found[bound] + 1e-5 * unit, bound


@pytest.mark.parametrize("sigma", [1.3, "residuals", None])
@pytest.mark.parametrize("seed", SEEDS[:3])
def test_a_window_against_climbing_from_the_best_of_many_priors(seed, sigma):
    problem = random_sd_problem(seed, 2, 12, 2, sigma)
    fit, (weights, what) = problem.fit(), combination_of(problem)
    row = fit.lincom(what)
    above = row.mean_upper - seed * row.sd_lower
    below = above + 1.5 * row.sd_lower

    def inside(point, sign):
        posterior = problem.posterior(weights, *problem.member(point))
        return sign * (posterior.cdf(below) - posterior.cdf(above))

    drawn = np.clip(np.random.default_rng(0).uniform(-0.5, 1.5, (80, 4)), 0, 1)
    for sign, bound in zip((1, -1), fit.probability(what, above, below), strict=True):
        start = min(drawn, key=lambda point: inside(point, sign))
        best = optimize.minimize(inside, start, args=(sign,), bounds=[(0, 1)] * 4).fun
        assert best - 0.01 <= sign * bound <= best + 1e-6


@pytest.mark.parametrize("seed", SEEDS)
def test_the_search_finds_what_the_corners_prove(seed, monkeypatch):
    problem = random_sd_problem(seed, 10, 15, 2, "residuals")
    proven = problem.fit()
    expected = proven.summary()
    assert inference_of(proven).priors.is_proven
    monkeypatch.setattr(by_sd, "_MOST_ENUMERATED", 0)
    searched = problem.fit()
    assert not inference_of(searched).priors.is_proven
    shortfall = (
        (expected[BOUNDS] - searched.summary()[BOUNDS]) * [-1, 1, -1, 1, -1, 1, -1, 1]
    ).to_numpy()
    assert shortfall.min() > -1e-9  # what the search finds is in the set
    assert shortfall[:, :4].max() < 1e-9  # these are at corners
    assert np.count_nonzero(shortfall > 1e-7) <= 1  # an edge far from the best corner may hide


@pytest.mark.parametrize("seed", SEEDS)
def test_the_mixture_moves_no_bound_by_more_than_its_ceiling(seed):
    problem = random_sd_problem(seed, 2, 3000, [0, 1, 4][seed % 3])
    problem.sds *= 10.0 ** (seed % 3)
    fit = problem.fit()
    ceiling = mixture_movement(3000, inference_of(fit).priors.ranges.tension(1.0))
    ordinary, fixed = (
        each.summary(0.999) for each in (fit, dataclasses.replace(problem, sigma="residuals").fit())
    )
    moved = (
        (ordinary[BOUNDS[:6]] - fixed[BOUNDS[:6]]).div(fixed.sd_upper, axis=0).abs().max(axis=None)
    )
    assert 0 < moved <= ceiling


@pytest.mark.parametrize(
    "kind", [KINDS[name] for name in ("one, few df", "three", "known")], ids=str
)
@pytest.mark.parametrize("seed", SEEDS[:3])
def test_tipping_n0_is_where_the_scaled_set_first_holds_the_threshold(seed, kind):
    problem = random_sd_problem(seed, *kind)
    fit = problem.fit()
    row = fit.summary().loc["x1"]
    threshold = row.ls + np.sign(problem.means.mean(axis=0)[0] - row.ls) * 3.3 * row.ls_se
    tipping = fit.lincom("x1", threshold=threshold).tipping_n0

    def holds(n0):
        scaled = dataclasses.replace(problem, sds=problem.sds * np.sqrt(fit.n0.upper / n0))
        found = bounds_of(scaled.fit(), "x1", threshold)
        return found["ci_lower"] <= threshold <= found["ci_upper"]

    last = min(tipping, 1e8)
    assert holds(1.001 * last) == np.isfinite(tipping)
    assert not any(holds(share * last) for share in (1e-3, 0.1, 0.5, 0.999))


def test_the_strength_curve_passes_through_the_summary():
    fit = random_sd_problem(1, 3, 12, 2).fit()
    curve, row = fit.strength_curve("x1", [0, fit.n0.upper]), fit.summary().loc["x1"]
    assert curve.iloc[0].mean_lower == pytest.approx(row.ls)
    assert curve.iloc[1].tolist() == pytest.approx(row[curve.columns].tolist(), abs=1e-6)


@pytest.mark.parametrize("interval", ["confidence", "prediction"])
def test_many_predictions_are_those_of_a_few(interval):
    problem = random_sd_problem(3, 1, 6, 4)
    fit, rows = problem.fit(), np.random.default_rng(0).normal(size=(2500, problem.x.shape[1]))
    assert rows.shape[1] > 1
    many, few = (fit.predict(each, interval) for each in (rows, rows[:100]))
    widths = few.ci_upper - few.ci_lower
    assert (many[:100] - few).div(widths, axis=0).abs().max(axis=None) < 2e-6


def test_a_row_of_zeros_or_with_a_gap_needs_no_search():
    problem = random_sd_problem(3, 2, 6, 1)
    rows = np.zeros((2, problem.x.shape[1]))
    rows[1, 0] = np.nan
    found = problem.fit().predict(rows).to_numpy()
    assert (found[0] == 0).all()
    assert np.isnan(found[1]).all()


@pytest.mark.parametrize("sigma", [None, 1.0])
def test_changing_units_changes_nothing_else(sigma):
    problem, units = random_sd_problem(2, 3, 9, 2, sigma), 10.0 ** np.array([-9, 7, 0, 12, -3])
    units = units[: problem.x.shape[1]]
    ranges = (each * 1e5 / units[:3] for each in (problem.means, problem.sds))
    rescaled = SdProblem(problem.x * units, problem.z * 1e5, *ranges, sigma and sigma * 1e5)
    table = rescaled.fit().summary()
    table[BOUNDS[:6]] = table[BOUNDS[:6]].mul(units / 1e5, axis=0)
    np.testing.assert_allclose(table[BOUNDS], problem.fit().summary()[BOUNDS], rtol=1e-6, atol=1e-8)


@pytest.mark.parametrize("sigma", [None, 1.0])
@pytest.mark.parametrize("sd", [1e-7, 1e-12, 1e-25])
def test_a_tiny_sd_is_a_known_coefficient(sd, sigma):
    rng = np.random.default_rng(0)
    x, z = rng.normal(size=(12, 3)), rng.normal(size=12)
    prior = impreg.Prior({"x1": 0, "x2": (0, 1)}, sd={"x1": (sd, 2 * sd), "x2": (0.2, np.inf)})
    found = impreg.fit_matrix(x, z, prior, sigma=sigma).summary()
    rest = impreg.Prior({"x1": (0, 1)}, sd={"x1": (0.2, np.inf)})
    expected = impreg.fit_matrix(x[:, 1:], z, rest, sigma=sigma).summary()
    np.testing.assert_allclose(found[BOUNDS][1:], expected[BOUNDS], atol=2e-6)
    own = found.loc["x1", ["sd_lower", "sd_upper", "ci_lower", "ci_upper"]] / sd
    assert own.tolist() == pytest.approx([1, 2, -2 * 1.959964, 2 * 1.959964], rel=1e-4)


@pytest.mark.parametrize("df", [0.5, 1, 2, 2.5, 3, 1e3, 1e9])
def test_a_range_that_ends_in_a_flat_prior_ends_in_students_t(df):
    def summary(prior):
        return impreg.from_estimates({"a": 2.0}, [[1.0]], prior, nobs=9, df=df).summary().loc["a"]

    found, flat = (
        summary(impreg.Prior({"a": 2}, sd={"a": (0.5, np.inf)})),
        summary(impreg.Prior({"a": 2}, 0)),
    )
    widest = ["ci_lower", "ci_upper", "sd_upper", "mean_lower"]
    assert found[widest].tolist() == pytest.approx(flat[widest].tolist(), rel=1e-5)
    assert found.sd_lower < 0.5


def test_bounds_do_not_depend_on_how_many_quantities_are_asked_for(monkeypatch):
    problem = random_sd_problem(0, 4, 20, 1, 1.0)
    thresholds = dict(zip(problem.names, np.linspace(-1, 1, len(problem.names)), strict=True))
    expected = problem.fit().summary(threshold=thresholds)
    monkeypatch.setattr(by_sd, "_BATCH_CELLS", 1)
    np.testing.assert_allclose(
        problem.fit().summary(threshold=thresholds)[BOUNDS], expected[BOUNDS]
    )


@pytest.mark.parametrize(("df", "distance"), [(3, 0), (40, 60), (400, 300)])
def test_a_very_wide_prior_still_counts_in_the_far_tail_of_sigma(df, distance):
    problem = random_sd_problem(0, 1, df, 0)
    problem.sds[:] = 1e4 * problem.sds[0]
    problem.means[:] = problem.means.mean() + distance * problem.sds[0]
    found = problem.fit().summary().loc["x1"]
    expected = problem.posterior(np.eye(problem.x.shape[1])[0], *problem.member(np.zeros(2)))
    for bound in ("mean_lower", "sd_lower", "ci_upper"):
        assert found[bound] == pytest.approx(expected.summary(bound, 0), rel=1e-5)
