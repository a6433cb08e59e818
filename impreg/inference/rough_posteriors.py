"""Finding the posteriors that take a normal curve though their events are too few for one."""

import numpy as np

from impreg.arrays import Floats, Mask
from impreg.errors import listing, warn
from impreg.inference.core import Inference
from impreg.inference.likelihood_curves import far_from_normal
from impreg.priors.identification import weight_matrix


def rough_coefficients(inference: Inference, weights: Floats | None = None) -> list[str]:
    """Name the coefficients that make some of the rows of weights rough, or else their own rows."""
    data = inference.data
    if not (data.has_likelihood and inference.placed):
        return []
    is_sparse = _sparse_with_no_prior(inference)
    rows = np.eye(len(is_sparse)) if weights is None else weights
    rows = rows[rows[:, is_sparse].any(axis=1)]
    if len(inference.placed) == 1:
        rows = rows[[data.profile_of(row) is None for row in rows]]
    return list(map(str, data.estimable_names[is_sparse & rows.any(axis=0)]))


def warn_if_rough(inference: Inference, weights: Floats) -> None:
    if names := rough_coefficients(inference, weights):
        warn(
            f"Events are few for {listing(names)}. What rests on that takes a normal curve here, "
            "and is only rough. For a quantity's real likelihood, put the prior on it alone."
        )


def _sparse_with_no_prior(inference: Inference) -> Mask:
    data = inference.data
    assert data.provenance.model is not None
    is_far = far_from_normal(data)
    has_prior = weight_matrix(inference.placed, data).any(axis=0)
    set_aside = list(data.provenance.model.separated)
    if data.design.intercept and (is_far & has_prior).any():
        # The same few events bend both, and the intercept follows the profiled quantity.
        set_aside.append(data.design.intercept)
    return is_far & ~has_prior & ~np.isin(data.estimable_names, set_aside)
