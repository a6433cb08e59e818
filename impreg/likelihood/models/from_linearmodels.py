"""Reading a linearmodels result, of a panel or with instruments."""

from typing import Any

import numpy as np

from impreg.errors import ImpregError
from impreg.likelihood.models.description import ModelDescription
from impreg.likelihood.models.summarising import FittedModel

_EFFECTS = ("entity", "time", "other")


def read_result(result: Any) -> FittedModel:
    model = result.model
    if getattr(model, "_drop_absorbed", False):  # It keeps no record of what it dropped.
        raise ImpregError(
            "With drop_absorbed, the model may have dropped collinear columns, and what the other "
            "coefficients mean would depend on the order of the terms. Remove any such column, "
            "and fit the model again without that option."
        )
    try:
        cov = result.cov.to_numpy()
    except np.linalg.LinAlgError:
        raise ImpregError(
            "The model's columns are collinear, so it has no covariance. Remove one, and fit the "
            "model again."
        ) from None
    dependent = getattr(model, "dependent", None)
    columns = getattr(dependent, "vars", None) or getattr(dependent, "cols", [None])
    kind = str(getattr(result, "cov_type", None) or result._cov_type).lower()
    formula = getattr(model, "formula", None)
    description = ModelDescription(
        name=f"linearmodels {type(model).__name__}",
        formula=formula if isinstance(formula, str) and formula else None,
        outcome=None if columns[0] is None else str(columns[0]),
        rows=int(result.nobs),
        covariance=None if kind in ("unadjusted", "homoskedastic") else kind,
        unpredicted="absorbed effects" if _absorbs_effects(model) else None,
    )
    names = [str(name) for name in result.params.index]
    is_debiased = getattr(result, "debiased", None) or getattr(result, "_debiased", False)
    return FittedModel(
        estimates=dict(zip(names, result.params.tolist(), strict=True)),
        cov=cov,
        nobs=result.nobs,
        df=result.df_resid if is_debiased else None,
        description=description,
        terms=[name.partition("[")[0] if ":" not in name else name for name in names],
    )


def _absorbs_effects(model: Any) -> bool:
    has_effects = any(getattr(model, f"{kind}_effects", False) for kind in _EFFECTS)
    return has_effects or type(model).__name__ == "AbsorbingLS"
