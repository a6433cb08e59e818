"""Reading a pyfixest result. It offers much of what is needed only as private attributes."""

from typing import Any

import numpy as np

from impreg.arrays import Floats
from impreg.errors import ImpregError, listing
from impreg.likelihood.models.description import ModelDescription, ratio_of
from impreg.likelihood.models.summarising import FittedModel, refuse_separation

_VAST_ERROR = 100  # in the linear predictor
_FAMILIES = {
    "fepois": ("count", "log"),
    "feglm-logit": ("binomial", "logit"),
    "feglm-probit": ("binomial", "probit"),
}


def read_result(result: Any) -> FittedModel:
    if hasattr(result, "all_fitted_models"):
        raise ImpregError("The result holds several models. Choose one with its fetch_model.")
    # It keeps no record of what a dropped column depends on, so any coefficient could be involved.
    if dropped := list(getattr(result, "_collin_vars", None) or ()):
        raise ImpregError(
            f"The model dropped {listing(dropped)} as collinear, so what the other coefficients "
            "mean may depend on the order of the terms. Remove that, and fit the model again."
        )
    estimates = result.coef()
    names = [str(name) for name in estimates.index]
    family, link = _FAMILIES.get(result._method, (None, None))
    if family:
        refuse_separation(_separated(result, names))
    covariance = None if result._vcov_type == "iid" else str(result._vcov_type_detail)
    if result._is_clustered:
        covariance = f"clustered by {' and '.join(result._clustervar)}"
    description = ModelDescription(
        name=f"pyfixest {result._method}",
        formula=result._fml,
        outcome=result._depvar,
        link=link,
        ratio=ratio_of(family, link),
        rows=int(result._N_rows),
        covariance=covariance,
        unpredicted=_unpredicted(result),
    )
    cov: Floats = np.asarray(result._vcov)
    return FittedModel(
        estimates=dict(zip(names, estimates.tolist(), strict=True)),
        cov=cov,
        nobs=result._N,
        df=None if result._method.startswith(("fepois", "feglm")) else float(result._df_t),
        description=description,
        terms=[name.partition("[")[0] if ":" not in name else name for name in names],
    )


def _unpredicted(result: Any) -> str | None:
    if result._has_fixef:
        return "absorbed effects"
    return "an offset" if np.any(getattr(result, "_offset", None)) else None


def _separated(result: Any, names: list[str]) -> list[str]:
    """Find the infinite estimates by their model-based errors, since a robust one can be small."""
    if not hasattr(result, "_X"):
        raise ImpregError(
            "The model has not kept its columns, so it cannot be checked for separation. Fit it "
            "again without lean=True."
        )
    columns = result._X / np.sqrt(np.reshape(result._irls_weights, (-1, 1)))
    reaches = np.sqrt(np.diag(result._bread)) * np.ptp(columns, axis=0)
    return [name for name, reach in zip(names, reaches, strict=True) if reach > _VAST_ERROR]
