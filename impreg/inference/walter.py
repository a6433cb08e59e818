"""What Walter's note gives beside the posterior means: its strength, and its covariance."""

import numpy as np

from impreg.arguments import Range
from impreg.arrays import Floats
from impreg.errors import ImpregError
from impreg.inference.core import Inference
from impreg.posterior.measures import Sd


def check_walters_model(inference: Inference, question: str) -> None:
    data = inference.data
    is_on_everything = len(inference.bounded) == len(data.estimates.coefficients)
    if inference.prior.kind != "design" or not is_on_everything or inference.bounded_combinations:
        raise ImpregError(f"{question} needs a prior given by n0 alone, on every coefficient.")
    if data.has_likelihood:
        raise ImpregError(f"{question} belongs to the linear model, and this fit is of another.")


def posterior_strength(inference: Inference) -> Range | None:
    if inference.stated_prior is None or inference.prior.kind != "design":
        return None
    return Range(*(n0 + inference.data.nobs for n0 in inference.n0))


def posterior_covariances(inference: Inference) -> list[Floats]:
    """Return the least and the greatest covariance, with missing values for aliased columns."""
    check_walters_model(inference, "posterior_cov")
    if inference.data.coefficient_df is not None:
        raise ImpregError(
            "posterior_cov needs one number of degrees of freedom, and each of these coefficients "
            "has its own. Give df when you make the fit."
        )
    estimates = inference.data.estimates
    # Every posterior covariance is a multiple of that of the estimates, which one sd reveals.
    first = inference.coefficients.take(slice(1))
    sds = inference.priors.posteriors(first).bounds(Sd()).ravel()
    shape = np.full((len(estimates.estimable),) * 2, np.nan)
    shape[np.ix_(estimates.estimable, estimates.estimable)] = estimates.root @ estimates.root.T
    with np.errstate(invalid="ignore"):  # With under three df the sds are infinite.
        return [shape * (sd / estimates.unit_errors[0]) ** 2 for sd in sds]
