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
from impreg.posterior.summaries import summary_measures

LONG = Effort(is_rugged=True, walks=12, nodes=16, starts=48, followed=24, scattered=600, kicks=8)
# The number of priors, the residual degrees of freedom, and the number of seeded sets.
SHAPES = [(1, 5, 30), (2, 30, 30), (4, 30, 20), (4, 5, 20), (12, 30, 10), (12, 5, 10), (41, 30, 5)]
_MISS = 1e-5


def report() -> Iterator[str]:
    yield "| priors | residual df | bounds | short by over 10⁻⁵ | by over 0.01 | worst |"
    yield "|---|---|---|---|---|---|"
    for count, df, sets in SHAPES:
        short = np.concatenate([_shortfalls(count, df, seed) for seed in range(sets)])
        counts = f"{len(short)} | {np.sum(short > _MISS)} | {np.sum(short > 0.01)}"
        worst = f"{short.max():.1g}" if short.max() > _MISS else ""
        yield f"| {count} | {df} | {counts} | {worst} |"


def _shortfalls(count: int, df: int, seed: int) -> Floats:
    """Compare the eight bounds of two coefficients, in posterior sds or in probability."""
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
    inference = inference_of(flat.with_prior(prior))
    posteriors = inference.priors.posteriors(inference.coefficients.take(np.array([1, -1])))
    measures = summary_measures(0.95, np.zeros(2))
    found = posteriors.bounds(*measures)
    with patch.object(searched, "mixture_effort", return_value=LONG):
        farthest = posteriors.bounds(*measures)
    units = np.ones_like(found)
    units[:3] = found[1].mean(axis=0)
    return ((farthest - found) * [[-1], [1]] / units).ravel()
