"""How often a searched bound falls short of what a far longer search finds."""

from collections.abc import Iterator
from unittest.mock import patch

import numpy as np

import impreg
from benchmarks import stan
from impreg.arrays import Floats
from impreg.fitted import inference_of
from impreg.posterior.by_sd import searched
from impreg.posterior.by_sd.effort import Effort
from impreg.posterior.by_sd.sigma_span import sigma_span
from impreg.posterior.by_sd.space import PriorSpace
from impreg.posterior.summaries import summary_measures

# The number of priors, the residual degrees of freedom, and the number of seeded sets.
SHAPES = [(1, 5, 30), (2, 30, 30), (4, 30, 20), (4, 5, 20), (12, 30, 10), (12, 5, 10), (41, 30, 5)]
_MISS = 1e-5


def report() -> Iterator[str]:
    yield "| priors | residual df | bounds | short by over 10⁻⁵ | by over 0.01 | worst |"
    yield "|---|---|---|---|---|---|"
    for count, df, sets in SHAPES:
        fits = (_seeded_fit(count, df, seed) for seed in range(200, 200 + sets))
        yield _row(str(count), df, np.concatenate([_shortfalls(fit, [1, -1]) for fit in fits]))
    for label, mean in (("41, as timed", (-0.05, 0.05)), ("41, as timed, means of 0", 0)):
        prior = impreg.Prior({".": mean}, sd={".": (0.05, 0.15)})
        fit = impreg.fit("y ~ .", stan.table("growth"), prior)
        yield _row(label, 30, _shortfalls(fit, list(range(2, 42, 4))))


def _row(label: str, df: int, short: Floats) -> str:
    counts = f"{len(short)} | {np.sum(short > _MISS)} | {np.sum(short > 0.01)}"
    worst = f"{short.max():.1g}" if short.max() > _MISS else ""
    return f"| {label} | {df} | {counts} | {worst} |"


def _seeded_fit(count: int, df: int, seed: int) -> impreg.Fit:
    rng, growth = np.random.default_rng(seed), stan.table("growth")
    if count < len(growth.columns) - 1:  # a dummy may be constant in a few rows
        growth = growth.loc[:, growth.nunique() > 20]
    names = list(rng.permutation(growth.columns.drop("y"))[:count])
    rows = growth[["y", *names]].sample(count + 1 + df, random_state=seed)
    flat = impreg.fit("y ~ .", rows)
    errors = flat.breakdown().ls_se[1:]
    widths = errors * rng.uniform(0, 2, count)
    narrowest = errors * 10 ** rng.uniform(-1, 0.3, count)
    prior = impreg.Prior(
        {str(name): (-width, width) for name, width in widths.items()},
        sd={str(name): (sd, sd * rng.choice([2, 4, 10, np.inf])) for name, sd in narrowest.items()},
    )
    return flat.with_prior(prior)


def _long_effort(space: PriorSpace, factor: float) -> Effort:
    starts = 40 if len(space.box.bounded) <= 12 else 10
    return Effort(sigma_span(space, factor), starts, walks=24, finalists=16, margin=1)


def _shortfalls(fit: impreg.Fit, places: list[int]) -> Floats:
    """Compare the eight bounds of some coefficients, in posterior sds or in probability."""
    inference = inference_of(fit)
    posteriors = inference.priors.posteriors(inference.coefficients.take(np.array(places)))
    measures = summary_measures(0.95, np.zeros(len(places)))
    found = posteriors.bounds(*measures)
    with patch.object(searched, "effort_for", _long_effort):
        farthest = posteriors.bounds(*measures)
    units = np.ones_like(found)
    units[:3] = found[1].mean(axis=0)
    return ((farthest - found) * [[-1], [1]] / units).ravel()
