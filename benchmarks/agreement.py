"""Long rstanarm runs at the priors that attain our bounds must give those bounds."""

import sys
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

import impreg
from benchmarks import stan
from impreg import Prior

BATCHES = 40
ERRORS_ALLOWED = 4
HEADER = (
    "| model | bound | impreg | rstanarm | Monte Carlo error | difference, in errors "
    '| that prior with `"residuals"` |\n|---|---|---|---|---|---|---|'
)

Bound = Literal["mean_lower", "sd_upper", "ci_lower", "ci_upper", "prob_lower"]


@dataclass(frozen=True)
class Case:
    """One bound on one coefficient, for `y ~ .` on a table that stan.R names."""

    title: str
    table: str
    prior: Prior
    coefficient: str
    bound: Bound
    draws_per_chain: int = 25_000


CASES = (
    Case(
        "`mtcars`, `mpg ~ wt + disp`",
        "cars2",
        Prior({".": 0}, sd={"wt": (0.5, 1.5), "disp": (0.005, 0.015)}),
        "wt",
        "ci_upper",
    ),
    Case(
        "`sleep`, the ten differences",
        "sleep",
        Prior({"(Intercept)": (0, 0.5)}, sd={"(Intercept)": (0.35, 1)}),
        "(Intercept)",
        "ci_lower",
    ),
    Case(
        "`BOD`, 4 df", "oxygen", Prior({"Time": (0, 1)}, sd={"Time": (0.5, 2)}), "Time", "sd_upper"
    ),
    Case(
        "`stackloss`, in conflict",
        "stack",
        Prior({"Air.Flow": (-0.2, 0)}, sd={"Air.Flow": (0.1, 0.2)}),
        "Water.Temp",
        "mean_lower",
    ),
    Case(
        "`datafls`, 41 ranges",
        "growth",
        Prior({".": (-0.02, 0.02)}, sd={".": (0.05, 0.15)}),
        "EquipInv",
        "prob_lower",
        draws_per_chain=10_000,
    ),
)


def check() -> None:
    """Print the table, and exit with an error if rstanarm disagrees with any bound."""
    print(HEADER, flush=True)
    failed = [case.title for case in CASES if not _agrees(case)]
    if failed:
        sys.exit(f"rstanarm is over {ERRORS_ALLOWED} errors from impreg on: {'; '.join(failed)}.")


def _agrees(case: Case) -> bool:
    rows = stan.table(case.table)
    model = "y ~ ." if len(rows.columns) > 1 else "y ~ 1"
    fit = impreg.fit(model, rows, case.prior)
    ours = fit.lincom(case.coefficient)[case.bound]
    extreme = fit.extreme_prior(case.coefficient, case.bound)
    other = impreg.fit(model, rows, extreme, sigma="residuals").lincom(case.coefficient)[case.bound]

    draws = stan.weighted_draws(case.table, extreme, case.draws_per_chain)
    theirs = _estimate(draws, case)
    # Long batches of successive draws are nearly independent, though single draws are not.
    batches = draws.groupby(np.arange(len(draws)) * BATCHES // len(draws))
    error = np.std([_estimate(batch, case) for _, batch in batches], ddof=1) / np.sqrt(BATCHES)
    difference = (theirs - ours) / error
    print(
        f"| {case.title} | `{case.bound}` of `{case.coefficient}` | {ours:.4f} | {theirs:.4f} "
        f"| {error:.4f} | {difference:+.1f} | {other:.4f} |",
        flush=True,
    )
    return bool(abs(difference) <= ERRORS_ALLOWED)


def _estimate(draws: pd.DataFrame, case: Case) -> float:
    values = draws[case.coefficient].to_numpy()
    weights = np.exp(draws.log_weight.to_numpy() - draws.log_weight.max())
    mean = np.average(values, weights=weights)
    lower, upper = np.quantile(values, [0.025, 0.975], weights=weights, method="inverted_cdf")
    summaries = {
        "mean_lower": mean,
        "sd_upper": np.sqrt(np.average((values - mean) ** 2, weights=weights)),
        "ci_lower": lower,
        "ci_upper": upper,
        "prob_lower": np.average(values > 0, weights=weights),
    }
    return float(summaries[case.bound])
