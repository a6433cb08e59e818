"""The search over many sd ranges, against plain quadrature and brute force."""

import itertools

import numpy as np
import pytest

from impreg.fitted import inference_of
from impreg.posterior.by_sd import searched
from impreg.posterior.by_sd.effort import Effort, effort_for
from impreg.posterior.by_sd.sigma_grid import grid_at
from impreg.posterior.by_sd.sigma_span import sigma_span
from impreg.posterior.by_sd.walkers import CHANGES_MEAN, CHANGES_SD, Walkers
from impreg.posterior.measures import Mean
from impreg.posterior.summaries import summary_measures
from tests.posterior.sd_problems import BOUNDS, random_sd_problem


def bounds_of(problem, column):
    inference = inference_of(problem.fit())
    posteriors = inference.priors.posteriors(inference.coefficients.take(np.array([column])))
    found = posteriors.bounds(*summary_measures(0.95, np.zeros(1)))
    return dict(zip(BOUNDS, found.ravel(), strict=True))


def posterior_at(problem, column, point):
    return problem.posterior(np.eye(problem.x.shape[1])[column], *problem.member(point))


@pytest.mark.parametrize("seed", range(3))
def test_a_walkers_updates_give_the_posterior_of_the_prior_that_it_reaches(seed):
    problem, rng = random_sd_problem(seed, 6, 12, 1), np.random.default_rng(seed)
    problem.means += [[-0.1], [0.1]]
    inference = inference_of(problem.fit())
    space = inference.priors.posteriors(inference.coefficients)._space([Mean()])
    rows, points = np.array([0, 3, 5]), rng.integers(0, 2, (3, 12)).astype(float)
    grid = grid_at(12, np.arange(-2, 6, 0.08))
    walkers = Walkers(space, grid, rows, points, 1 - points, most_steps=20)
    for step in range(20):
        if step == 10:
            walkers.keep(np.array([True, False, True]))
            rows, points = rows[[0, 2]], points[[0, 2]]
        kinds, sites, each = *rng.integers((3, 6), size=(len(rows), 2)).T, np.arange(len(rows))
        foreseen = [np.broadcast_arrays(*trial) for trial in walkers.trials()]
        walkers.move(kinds, sites)
        points[each, sites] = np.abs(points[each, sites] - CHANGES_MEAN[kinds])
        points[each, 6 + sites] = np.abs(points[each, 6 + sites] - CHANGES_SD[kinds])
        for walker, (kind, site) in enumerate(zip(kinds, sites, strict=True)):
            reached = np.array(walkers.posteriors)[:, :, 0, walker]
            np.testing.assert_allclose(np.array(foreseen[kind])[:, :, site, walker], reached)

    for walker, row in enumerate(rows):
        log_weights, means, variances = np.array(walkers.posteriors)[:, :, 0, walker]
        weights = np.exp(log_weights - np.logaddexp.reduce(log_weights))
        shift = weights @ means
        sd = np.sqrt(weights @ (variances + (means - shift) ** 2))
        expected = posterior_at(problem, row, points[walker])
        mean = inference.coefficients.estimate[row] + shift
        assert mean == pytest.approx(expected.summary("mean", 0), abs=1e-6 * sd)
        assert sd == pytest.approx(expected.summary("sd", 0), rel=1e-6)


@pytest.mark.parametrize(("seed", "df", "conflict"), [(0, 30, 1), (1, 6, 3), (2, 100, 6)])
def test_no_corner_of_nine_sd_ranges_leaves_the_bounds(seed, df, conflict):
    problem = random_sd_problem(seed, 9, df, conflict)
    problem.means[:], problem.sds[1] = problem.means.mean(axis=0), 8 * problem.sds[0]
    found = bounds_of(problem, 0)
    corners = [
        posterior_at(problem, 0, np.append(np.zeros(9), sds))
        for sds in itertools.product([0, 1], repeat=9)
    ]
    for bound in BOUNDS[:4] + BOUNDS[6:]:
        sign = 1 if bound.endswith("upper") else -1
        farthest = max(sign * corner.summary(bound, 0) for corner in corners)
        assert farthest <= sign * found[bound] + 1e-5 * found["sd_lower"], bound


def point_from(sides, inside=()):
    """Each sign is a side of a range, and each question mark takes the next value of `inside`."""
    inside = iter(inside)
    return np.array([next(inside) if side == "?" else float(side == "+") for side in sides])


# Priors on narrow summits, which climbs from the extreme corners do not reach.
HIDDEN = {
    "a wide prior among narrow ones raises σ": (
        (9, 12, 30, 3),
        12,
        "mean_lower",
        point_from("------------++--+-++++-+"),
    ),
    "forty ranges": (
        (1, 40, 30, 1),
        40,
        "mean_upper",
        point_from(
            "-+--+-++--+++----++++++---+-+--++---+---+-+++----+++-+++-+-+--+++++----+----+++-"
        ),
    ),
    "σ has two modes at 200 df": (
        (0, 20, 200, 1),
        1,
        "sd_upper",
        point_from(
            "+-+--+-+-++-+--+------?-+?+++--?+--+?+??", [0.589, 0.944, 0.622, 0.792, 0.496, 0.874]
        ),
    ),
    "a mean on the brink of σ's jump": (
        (0, 20, 200, 1),
        11,
        "mean_upper",
        point_from("+------?+-+---+----+-+++++++--+--+--++--", [0.676]),
    ),
    "σ has two modes at 8 df": (
        (7, 12, 8, 2),
        13,
        "sd_upper",
        point_from("++-?--++----?-+-++-?+--+", [0.030, 0.867, 0.877]),
    ),
    "the least sd is inside a range": (
        (17, 8, 8, 8),
        6,
        "sd_lower",
        point_from("++-++++--++--?+-", [0.487]),
    ),
}


@pytest.mark.parametrize(("kind", "column", "bound", "point"), HIDDEN.values(), ids=HIDDEN)
def test_a_prior_on_a_narrow_summit_is_within_the_bounds(kind, column, bound, point):
    problem = random_sd_problem(*kind)
    found, reached = bounds_of(problem, column)[bound], posterior_at(problem, column, point)
    lead = (found - reached.summary(bound, 0)) / reached.summary("sd", 0)
    assert -1e-5 < (lead if bound.endswith("upper") else -lead) < 0.02


def test_ranges_that_start_at_almost_nothing_are_searched_as_well_as_others():
    problem, tables = random_sd_problem(1, 14, 20, 1, 1.0), []
    for narrowest in (1e-4, 1e-12, 1e-25):
        problem.sds[0] = narrowest
        tables.append(problem.fit().summary()[["mean_lower", "mean_upper", "ci_lower", "ci_upper"]])
    np.testing.assert_allclose(tables[1], tables[0], atol=1e-3)
    np.testing.assert_allclose(tables[2], tables[0], atol=1e-3)


@pytest.mark.parametrize("kind", [(27, 1, 5, 2), (48, 1, 30, 4), (34, 2, 100, 1), (26, 3, 100, 1)])
def test_a_range_that_reaches_further_towards_zero_gives_no_narrower_interval(kind):
    problem, tables = random_sd_problem(*kind), []
    for narrowest in (1e-4, 1e-20):
        problem.sds[0] = narrowest
        tables.append(problem.fit().summary())
    slack = 1e-5 * tables[0].sd_upper
    assert (tables[1].ci_lower <= tables[0].ci_lower + slack).all()
    assert (tables[1].ci_upper >= tables[0].ci_upper - slack).all()


@pytest.mark.parametrize(("seed", "df", "conflict"), [(0, 40, 2), (1, 400, 10), (2, 20, 0)])
def test_slight_priors_need_no_walks(seed, df, conflict, monkeypatch):
    problem, efforts = random_sd_problem(seed, 14, df, conflict), []
    tension = inference_of(problem.fit()).priors.ranges.tension(1.0)
    pull = np.sqrt(tension.share * tension.by_prior / df / 0.24)
    problem.sds *= np.sqrt(max(tension.share / 0.24, pull, tension.by_prior / df / 1.9))
    quick = bounds_of(problem, 0)

    def thorough(space, factor):
        efforts.append(effort_for(space, factor))
        return Effort(sigma_span(space, factor), inside_starts=4)

    monkeypatch.setattr(searched, "effort_for", thorough)
    assert bounds_of(problem, 0) == pytest.approx(quick, abs=1e-6 * quick["sd_lower"])
    assert efforts[0].walks == 0


@pytest.mark.parametrize(("count", "df"), [(1, 100), (1, 3), (3, 5), (12, 30)])
def test_the_extreme_prior_of_a_single_prior_is_itself(count, df):
    problem = random_sd_problem(0, count, df, 1)
    problem.means[1], problem.sds[1] = problem.means[0], problem.sds[0]
    fit = problem.fit()
    extreme = fit.extreme_prior("x1", "sd_upper")
    assert (extreme.mean, extreme.sd) == (fit.prior.mean, fit.prior.sd)
