"""Answers about a whole set of priors, against rstanarm's fit of one prior in it."""

from collections.abc import Iterator

import impreg
from benchmarks import stan
from benchmarks.results import FASTEST, Result, median_time
from impreg import Fit, Prior
from impreg.priors.sigma import Sigma

SMOKE = {"smoke": (-250, -150)}
CARS = Prior(
    {"wt": (-4, -2), "disp": (-0.01, 0), "hp": (-0.03, 0), "qsec": (0, 0.5)},
    sd={"wt": (0.5, 1.5), "disp": (0.005, 0.015), "hp": (0.01, 0.03), "qsec": (0.2, 1)},
)


def results() -> Iterator[Result]:
    births = _fit("births", Prior(SMOKE, sd={"smoke": (50, 150)}))
    peer = _rstanarm("births", births)
    yield _result("1 range", births, peer, 100)
    yield _result('1 range, `"residuals"`', _fit("births", births.prior, "residuals"), peer, 1000)
    yield _result("1 range, `n0`", births.with_prior(Prior(SMOKE, (100, 900))), peer, 1000)

    cars = _fit("cars4", CARS)
    yield _result("4 ranges", cars, _rstanarm("cars4", cars), 10)

    for work, table, sd, target in (
        ("12 ranges", "crime", {".": (0.1, 0.5)}, 2),
        ("41 ranges", "growth", {".": (0.05, 0.15)}, 1),
    ):
        fit = _fit(table, Prior({".": (-0.05, 0.05)}, sd=sd))
        peer = _rstanarm(table, fit)
        yield _result(work, fit, peer, target)
        yield _result(f"{work}, means of 0", fit.with_prior(Prior({".": 0}, sd=sd)), peer, target)

    yield breakdown()
    yield logistic()


def logistic() -> Result:
    """The time includes fitting the model with statsmodels, and tracing every profile."""
    import statsmodels.formula.api as smf

    births = stan.table("low_births")
    prior = Prior({"smoke": (0.3, 0.8)}, sd={"smoke": (0.2, 1)})

    def bounds() -> None:
        model = smf.logit("y ~ smoke + lwt + race2 + race3", births).fit(disp=False)
        impreg.from_model(model, prior).summary()

    seconds, _ = median_time(bounds)
    peer, _ = median_time(lambda: stan.logistic_draws("low_births"))
    return Result(
        "logistic model, from_model and summary", seconds, {"rstanarm": peer}, {FASTEST: 5}
    )


def breakdown() -> Result:
    """Every coefficient clears 0, so that each has its boundaries to be found."""
    fit = _fit("simulated", None)
    assert len(fit.names) == 20
    assert fit.breakdown().safe_mean.notna().all()
    seconds, _ = median_time(lambda: (fit.breakdown(), fit.verdict_map("X1")))
    peer = _rstanarm("simulated", fit.with_prior(Prior({"X1": 0}, sd={"X1": 1})))
    return Result("breakdown of 20 coefficients, and one map", seconds, peer, {FASTEST: 10})


def _fit(table: str, prior: Prior | None, sigma: Sigma = None) -> Fit:
    return impreg.fit("y ~ .", stan.table(table), prior, sigma=sigma)


def _rstanarm(table: str, fit: Fit) -> dict[str, float]:
    member = fit.extreme_prior(fit.bounded[0], "ci_upper")
    seconds, _ = median_time(lambda: stan.weighted_draws(table, member))
    return {"rstanarm": seconds}


def _result(work: str, fit: Fit, peer: dict[str, float], target: float) -> Result:
    seconds, _ = median_time(lambda: fit.with_prior(fit.prior).summary())
    return Result(f"with_prior and summary, {work}", seconds, peer, {FASTEST: target})
