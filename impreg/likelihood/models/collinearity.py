"""Finding the columns of another package's model that are collinear."""

from collections.abc import Sequence
from itertools import compress
from typing import Any

import numpy as np

from impreg.arrays import Floats, Mask
from impreg.errors import ImpregError, listing

_TOLERANCE = 1e-7
_APART = 1e-2  # of a column's length: no package takes so much for collinearity


def collinear_columns(columns: Floats) -> Mask:
    """Find every column that takes part in a dependency."""
    _, spreads, directions = np.linalg.svd(np.linalg.qr(columns / _lengths(columns), mode="r"))
    spreads = np.pad(spreads, (0, len(directions) - len(spreads)))
    return np.linalg.norm(directions[spreads < 1e-3 * _TOLERANCE], axis=0) > 1e-6


def independent_columns(columns: Floats) -> Mask:
    """Keep each column that is not collinear with the kept ones before it."""
    triangle = np.linalg.qr(columns, mode="r")
    kept = np.zeros(columns.shape[1], dtype=bool)
    for position in range(len(kept)):
        kept[position] = True
        kept[position] = not collinear_columns(triangle[:, kept]).any()
    return kept


def dependencies(columns: Floats, kept: Mask, names: Sequence[str]) -> Floats:
    """Write each dropped column as a mix of the kept ones, with exact zeros for the rest."""
    scaled, dropped = columns[:, kept] / _lengths(columns[:, kept]), columns[:, ~kept]
    mixes = np.linalg.lstsq(scaled, dropped)[0]
    is_apart = np.linalg.norm(dropped - scaled @ mixes, axis=0) > _APART * _lengths(dropped)
    if is_apart.any():
        raise ImpregError(
            f"The model gives {listing(compress(compress(names, ~kept), is_apart))} no estimate, "
            "though the other columns do not determine it. That happens under separation, as when "
            "a group has no events. Remove it, or fit a plain logistic, Poisson or Cox model."
        )
    mixes = np.where(np.abs(mixes) > _TOLERANCE * _lengths(dropped), mixes, 0)
    return mixes / _lengths(columns[:, kept])[:, None]


def dummies(codes: Any) -> Any:
    """Make a sparse column for each group, of each column of identifiers."""
    from scipy import sparse

    groups = (np.unique(each, return_inverse=True)[1] for each in np.asarray(codes).T)
    rows = np.arange(len(codes))
    return sparse.hstack([sparse.coo_array((np.ones(len(rows)), (rows, each))) for each in groups])


def without_effects(columns: Floats, effects: Any) -> Floats:
    """Take out of the columns all that a sparse matrix of absorbed effects can explain."""
    from scipy.sparse import csc_array, linalg

    effects = csc_array(effects)
    effects = csc_array(effects / np.maximum(linalg.norm(effects, axis=0), 1e-300))
    solved = (linalg.lsmr(effects, each, 0, 1e-14, 1e-14, 1e12, 10_000)[0] for each in columns.T)
    return without_rounding(columns - np.column_stack([effects @ each for each in solved]), columns)


def without_rounding(remainders: Floats, columns: Floats) -> Floats:
    """What is left of a column that other terms take up is rounding, and depends on nothing."""
    return np.where(_lengths(remainders) < _TOLERANCE * _lengths(columns), 0, remainders)


def _lengths(columns: Floats) -> Floats:
    return np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
