"""A model that another package has fitted, brought together with a prior."""

from functools import partial

from impreg.inference.core import Inference
from impreg.likelihood.models.summarising import FittedModel, summarise_model
from impreg.priors import Prior, Sigma
from impreg.priors.placement import checked_prior
from impreg.priors.profiled import quantities_to_profile


def fit_model(model: FittedModel, prior: Prior | None, sigma: Sigma = None) -> Inference:
    wanted = partial(quantities_to_profile, checked_prior(prior))
    return Inference(summarise_model(model, wanted), prior, sigma)
