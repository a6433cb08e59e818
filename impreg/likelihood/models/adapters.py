"""Choosing the adapter for a Python model, and what the adapters share."""

import dataclasses
import importlib
from typing import Any

import msgspec
import numpy as np

from impreg.arguments import in_order
from impreg.errors import ImpregError, shown
from impreg.likelihood.models.summarising import GIVEN_COVARIANCE, FittedModel, is_same_covariance

_PACKAGES = ("statsmodels", "pyfixest", "linearmodels")


def read_model(result: Any, cov: Any, df: object, nobs: object) -> FittedModel:
    """Gather what impreg needs of a fitted model. Each of the other arguments overrides its own."""
    packages = {each.__module__.partition(".")[0] for each in type(result).__mro__}
    package = next((name for name in _PACKAGES if name in packages), None)
    if package is None or not hasattr(result, "coef" if package == "pyfixest" else "params"):
        raise ImpregError(
            "result must be a fitted model from statsmodels, pyfixest or linearmodels, such as "
            f'smf.logit("y ~ x", data).fit(); got {shown(result)}. For any other, use '
            "from_estimates."
        )
    model = importlib.import_module(f"{__package__}.from_{package}").read_result(result)
    if cov is not None:
        names = [name for name, value in model.estimates.items() if value is not None]
        if not is_same_covariance(in_order(cov, names, "cov"), np.asarray(model.cov)):
            description = msgspec.structs.replace(
                model.description, covariance=GIVEN_COVARIANCE, is_robust=True
            )
            model = dataclasses.replace(
                model, cov=cov, description=description, refits_are_own=False
            )
    if df is not None:
        model = dataclasses.replace(model, df=df, coefficient_df=None)
    return model if nobs is None else dataclasses.replace(model, nobs=nobs, is_poisson=False)
