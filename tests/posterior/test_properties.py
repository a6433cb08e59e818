"""What must hold for every conjugate set of priors, on seeded random problems."""

import os

import numpy as np
import pytest

import impreg
from tests.posterior.problems import KINDS, Problem, random_problem

SEEDS = range(int(os.environ.get("IMPREG_SEEDS", "5")))
BOUNDS = [f"{kind}_{side}" for kind in ("mean", "sd", "ci", "prob") for side in ("lower", "upper")]
THRESHOLD = 0.25


@pytest.fixture(params=[(seed, *kind) for kind in KINDS for seed in SEEDS], ids=str)
def problem(request):
    return random_problem(*request.param)


def weights_of(problem):
    weights = np.random.default_rng(len(problem.z)).normal(size=problem.x.shape[1])
    return weights, dict(zip(problem.names, weights, strict=True))


def summaries(posterior):
    return {
        "mean": posterior.mean(),
        "sd": posterior.std(),
        "ci": np.concatenate(posterior.interval(0.95)),
        "prob": posterior.sf(THRESHOLD),
    }


def members(problem, fit, strengths=40):
    """Posteriors under corners and inner points of the box, across the strengths."""
    lower, upper = np.array(list(problem.prior.mean.values())).T
    inner = np.random.default_rng(0).uniform(lower, upper, (60, len(lower)))
    means = np.vstack([problem.corners(), inner])
    return [
        problem.posterior(weights_of(problem)[0], means, n0)
        for n0 in np.geomspace(*fit.n0, strengths)
    ]


def test_no_prior_falls_outside_a_bound(problem):
    fit, what = problem.fit(), weights_of(problem)[1]
    found, quantile = fit.lincom(what, threshold=THRESHOLD), fit.quantile(what, 0.3)
    for posterior in members(problem, fit):
        for name, values in summaries(posterior).items():
            assert found[f"{name}_lower"] - 1e-9 <= values.min()
            assert values.max() <= found[f"{name}_upper"] + 1e-9
        assert quantile.lower - 1e-9 <= posterior.ppf(0.3).min()
        assert posterior.ppf(0.3).max() <= quantile.upper + 1e-9


def test_extreme_prior_is_in_the_set_and_attains_each_bound(problem):
    fit, (weights, what) = problem.fit(), weights_of(problem)
    found = fit.lincom(what, threshold=THRESHOLD)
    for bound in BOUNDS:
        prior = fit.extreme_prior(what, bound, threshold=THRESHOLD)
        n0 = fit.with_prior(prior).n0
        assert fit.n0.lower * (1 - 1e-12) <= n0.lower == n0.upper <= fit.n0.upper * (1 + 1e-12)
        for name, (lower, upper) in problem.prior.mean.items():
            assert lower <= prior.mean[name].lower == prior.mean[name].upper <= upper
        mean = np.array([[ends.lower for ends in prior.mean.values()]])
        kind, side = bound.split("_")
        values = summaries(problem.posterior(weights, mean, n0.lower))[kind]
        assert values[-1 if side == "upper" else 0] == pytest.approx(found[bound], 1e-8, 1e-10)


def test_a_larger_set_never_gives_narrower_bounds(problem):
    prior = problem.prior
    mean = {name: (lower - 0.1, upper + 0.2) for name, (lower, upper) in prior.mean.items()}
    if prior.sd:
        wider = impreg.Prior(
            mean,
            sd={n: (low / 2, high * 3) for n, (low, high) in prior.sd.items()},
            vary="together",
        )
    else:
        wider = impreg.Prior(
            mean, (prior.n0.lower / 2, prior.n0.upper * 3), precision=prior.precision
        )
    small, large = problem.fit().summary(), problem.fit(wider).summary()
    assert (large[BOUNDS[::2]] <= small[BOUNDS[::2]] + 1e-10).all(axis=None)
    assert (large[BOUNDS[1::2]] >= small[BOUNDS[1::2]] - 1e-10).all(axis=None)


def test_changing_units_changes_nothing_else(problem):
    prior, sigma, response_unit = problem.prior, problem.sigma, 1e5
    units = dict(zip(problem.names, 10.0 ** np.array([-9, 7, 0, 12, -3]), strict=False))

    def rescaled(ranges):
        return ranges and {
            n: np.array(ends) * response_unit / units[n] for n, ends in ranges.items()
        }

    bounded = np.array([units[name] for name in prior.mean])
    precision = None if prior.precision is None else prior.precision * np.outer(bounded, bounded)
    if isinstance(sigma, impreg.InverseGamma):
        sigma = impreg.InverseGamma(sigma.shape, sigma.scale * response_unit**2)
    elif isinstance(sigma, float):
        sigma *= response_unit
    prior = impreg.Prior(
        rescaled(prior.mean), prior.n0, sd=rescaled(prior.sd), vary=prior.vary, precision=precision
    )
    factors = np.array(list(units.values()))
    before, after = (
        problem.fit(),
        Problem(problem.x * factors, problem.z * response_unit, prior, sigma).fit(),
    )
    table = after.summary()
    table[BOUNDS[:6]] = table[BOUNDS[:6]].mul(factors / response_unit, axis=0)
    np.testing.assert_allclose(table[BOUNDS], before.summary()[BOUNDS], rtol=1e-7, atol=1e-9)
    assert list(table.verdict) == list(before.summary().verdict)
    unitless = ["conflict_p_weakest", "conflict_p_strongest", "sceptic_n0", "tipping_n0"]
    np.testing.assert_allclose(
        after.prior_sensitivity()[unitless], before.prior_sensitivity()[unitless], rtol=1e-6
    )
    assert after.joint_conflict()[:2] == pytest.approx(before.joint_conflict()[:2], rel=1e-6)


def test_tipping_n0_is_where_the_interval_first_holds_the_threshold(problem):
    fit = problem.fit()
    for name, tipping in fit.prior_sensitivity(threshold=THRESHOLD).tipping_n0.items():
        top = min(tipping * (1 - 1e-6), 1e9)
        curve = fit.strength_curve(
            name, np.append(np.geomspace(1e-7, 1, 300) * top, min(tipping, 1e9))
        )
        holds = (curve.ci_lower <= THRESHOLD + 1e-9) & (curve.ci_upper >= THRESHOLD - 1e-9)
        assert holds.iloc[-1] == np.isfinite(tipping)
        assert tipping == 0 or not holds.iloc[:-2].any()


@pytest.mark.parametrize("kind", [kind for kind in KINDS if kind[1] != "inverse gamma"], ids=str)
@pytest.mark.parametrize("seed", SEEDS)
def test_two_sided_probability_against_a_fine_grid(seed, kind):
    problem = random_problem(seed, *kind)
    fit, (weights, what) = problem.fit(), weights_of(problem)
    row = fit.lincom(what)
    above = row.mean_upper + (seed % 3 - 1) * row.sd_lower
    below = above + row.sd_lower * 10.0 ** (1 - seed % 4)
    least, greatest = [], []
    for n0 in np.geomspace(*fit.n0, 400):
        posterior = problem.posterior(weights, problem.corners(), n0)
        *shape, means, scale = posterior.args
        means = np.append(means, np.clip((above + below) / 2, means.min(), means.max()))
        inside = np.diff(posterior.dist.cdf([[above], [below]], *shape, means, scale), axis=0)
        least.append(inside.min())
        greatest.append(inside.max())
    lower, upper = fit.probability(what, above, below)
    assert min(least) - 1e-4 <= lower <= min(least) + 1e-12
    assert max(greatest) - 1e-12 <= upper <= max(greatest) + 1e-4
