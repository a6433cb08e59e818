"""Two-arm trials, and their posteriors by brute force from the profile in closed form."""

import warnings

import numpy as np
import pandas as pd
import statsmodels.formula.api as smf
from scipy import special

from impreg import Prior

STANDARD = Prior({"t": 0}, sd={"t": 1})


def rows(events, size, control_events, control_size):
    counts = [events, size - events, control_events, control_size - control_events]
    return pd.DataFrame(
        {"t": np.repeat([1, 1, 0, 0], counts), "y": np.repeat([1, 0, 1, 0], counts)}
    )


def logistic(*counts, **options):
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # statsmodels remarks on separation
        return smf.logit("y ~ t", rows(*counts)).fit(disp=False, **options)


def profile(values, events, size, control_events, control_size):
    """Return the log likelihood, and the intercept's estimate and sd, at each log odds ratio."""
    odds, total = np.exp(values), events + control_events
    square = odds * (size + control_size - total)
    linear = odds * (size - total) + control_size - total
    root = np.sqrt(linear**2 + 4 * square * total)
    intercept = np.log(
        np.where(linear > 0, 2 * total / (root + np.abs(linear)), (root - linear) / (2 * square))
    )
    heights, information = 0, 0
    for hits, count, log_odds in (
        (events, size, intercept + values),
        (control_events, control_size, intercept),
    ):
        heights = heights + hits * log_odds - count * np.logaddexp(0, log_odds)
        information = information + count * special.expit(log_odds) * special.expit(-log_odds)
    return heights - heights.max(), intercept, information**-0.5


def posterior(counts, mean, sd):
    """Return a fine grid of log odds ratios, and the posterior mass at each."""
    values = np.linspace(-30, 30, 30_001)
    masses = np.exp(profile(values, *counts)[0] - ((values - mean) / sd) ** 2 / 2)
    return values, masses / masses.sum()


def summaries(counts, mean, sd):
    """Return the mean, the sd, the interval's ends and the probability above 0."""
    values, masses = posterior(counts, mean, sd)
    below, centre = masses.cumsum() - masses / 2, masses @ values
    ends = np.interp([0.025, 0.975], below, values)
    return centre, np.sqrt(masses @ (values - centre) ** 2), *ends, 1 - np.interp(0, values, below)
