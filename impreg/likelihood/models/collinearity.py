"""Finding the columns of another package's model that are collinear."""

import numpy as np

from impreg.arrays import Floats, Mask

_TOLERANCE = 1e-7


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


def collinear_mixes(kept: Floats, dropped: Floats) -> Floats:
    """Write each dropped column as a mix of the kept ones, with exact zeros for the rest."""
    mixes = np.linalg.lstsq(kept / _lengths(kept), dropped)[0]
    return (
        np.where(np.abs(mixes) > _TOLERANCE * _lengths(dropped), mixes, 0) / _lengths(kept)[:, None]
    )


def _lengths(columns: Floats) -> Floats:
    return np.maximum(np.linalg.norm(columns, axis=0), 1e-300)
