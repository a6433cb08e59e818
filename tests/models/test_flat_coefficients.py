"""A coefficient with few events keeps its likelihood's shape when the prior is on another."""

import warnings

import numpy as np
import pandas as pd
import pytest
import statsmodels.formula.api as smf

import impreg
from impreg import ImpregWarning, Prior

# Each cell has its values of t and g, its events and its size.
ONE_TREATED_EVENT = [(0, 0, 4, 28), (0, 1, 5, 28), (1, 0, 0, 30), (1, 1, 1, 29)]
ONE_CONTROL_EVENT = [(0, 0, 1, 28), (0, 1, 0, 28), (1, 0, 4, 30), (1, 1, 5, 29)]
G_SEPARATED = [(0, 0, 8, 40), (0, 1, 0, 30), (1, 0, 1, 40), (1, 1, 0, 30)]


def fitted(cells, prior):
    rows = [(t, g, int(row < events)) for t, g, events, size in cells for row in range(size)]
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # statsmodels remarks on separation
        model = smf.logit("y ~ t + g", pd.DataFrame(rows, columns=["t", "g", "y"])).fit(disp=False)
    return impreg.from_model(model, prior)


def integrated(cells, mean, sd):
    """Return t's posterior mean, sd and interval, summing the whole posterior on a grid."""
    values, scores = np.linspace(-14, 14, 281), np.linspace(-5, 5, 31)
    intercept, t, g = np.ix_(np.linspace(-16, 3, 96), values, mean + sd * scores)
    heights = -(scores**2) / 2
    for is_t, is_g, events, size in cells:
        log_odds = intercept + is_t * t + is_g * g
        heights = heights + events * log_odds - size * np.logaddexp(0, log_odds)
    masses = np.exp(heights - heights.max()).sum(axis=(0, 2))
    masses /= masses.sum()
    centre = masses @ values
    ends = np.interp([0.025, 0.975], masses.cumsum() - masses / 2, values)
    return [centre, np.sqrt(masses @ (values - centre) ** 2), *ends]


@pytest.mark.parametrize("cells", [ONE_TREATED_EVENT, ONE_CONTROL_EVENT, G_SEPARATED])
@pytest.mark.parametrize(("mean", "sd"), [(0, 1), (1.5, 0.2)])
def test_it_agrees_with_the_whole_posterior(cells, mean, sd):
    """A normal curve misses one end by more than 1."""
    row = fitted(cells, Prior({"g": mean}, sd={"g": sd})).summary().loc["t"]
    found = [row.mean_lower, row.sd_lower, row.ci_lower, row.ci_upper]
    assert found == pytest.approx(integrated(cells, mean, sd), abs=0.15)


def test_every_question_sees_the_same_shape():
    fit = fitted(ONE_TREATED_EVENT, Prior({"g": 0}, n0=0))
    row = fit.summary().loc["t"]
    assert fit.probability("t", below=row.ci_lower).lower == pytest.approx(0.025, abs=1e-5)
    assert fit.lincom("-2*t").ci_upper == pytest.approx(-2 * row.ci_lower)
    assert fit.in_text("t", "interval") == fit.with_prior(None).in_text("t", "interval")
    assert "Events are few" not in fit.text()


def test_what_has_no_profile_of_its_own_is_called_rough():
    fit = fitted(ONE_TREATED_EVENT, Prior({"g": 0}, sd={"g": 1}))
    for ask in (
        lambda: fit.lincom("t + g"),
        lambda: fit.probability("t + g", above=0),
        lambda: fit.in_text("t + g"),
        lambda: fit.predict(pd.DataFrame({"t": [1], "g": [0]})),
    ):
        with pytest.warns(ImpregWarning, match='few for .*"t"'):
            ask()
    with warnings.catch_warnings():
        warnings.simplefilter("error")
        fit.lincom(["t", "2*g"])
        fit.with_prior(Prior({"t": 0}, sd={"t": 1})).lincom("t + g")
    both = {"g": 0, "Intercept": -2}
    several = fit.with_prior(Prior(both, sd=dict.fromkeys(both, 0.3)))
    assert "Events are few for t." in " ".join(several.text().split())
