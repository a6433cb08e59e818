"""What is kept of the rows themselves: summaries of the residuals, and a checksum."""

import hashlib
from collections.abc import Sequence

import numpy as np

from impreg.arrays import Floats, Integers
from impreg.design.columns import design_matrix
from impreg.design.model_frame import ModelFrame
from impreg.design.rows import take_rows, used_rows
from impreg.design.sample import SAMPLE_ROWS, RowSample
from impreg.least_squares import LeastSquares
from impreg.likelihood.provenance import ModelChecks, ResidualBin

_BIN_ROWS, _MOST_BINS = 5, 20
_QUANTILE_ROWS, _MOST_QUANTILES = 3, 200


def summarise_rows(
    sample: RowSample, least_squares: LeastSquares, level_effects: Sequence[Floats] = ()
) -> tuple[ModelChecks | None, str | None]:
    """Return the checks of the residuals and the checksum, each where the sample allows it.

    `level_effects` holds what each level of each absorbed effect adds to a fitted value.
    """
    used = used_rows(sample.frame)
    frame = sample.frame if len(used) == sample.frame.rows else take_rows(sample.frame, used)
    checksum = _checksum(frame) if sample.whole else None
    if least_squares.exact or len(used) < _BIN_ROWS:
        return None, checksum
    if frame.rows > SAMPLE_ROWS:
        frame = RowSample(frame, sample.ranks[used], whole=False).thinned().frame
    return _checks(frame, least_squares, level_effects), checksum


def _checks(
    frame: ModelFrame, least_squares: LeastSquares, level_effects: Sequence[Floats]
) -> ModelChecks | None:
    assert frame.response is not None
    fitted = design_matrix(frame) @ least_squares.slopes + (
        0 if frame.offset is None else frame.offset
    )
    for effects, codes in zip(level_effects, frame.groups, strict=False):
        fitted += effects[codes]
    residuals = frame.response - fitted
    if frame.weights is not None:
        residuals *= np.sqrt(frame.weights, dtype=float)
    rows, centred = frame.rows, residuals - residuals.sum() / frame.rows
    spread = np.sqrt(centred @ centred / rows)
    if not spread:
        return None
    scores = centred / spread
    squares = scores * scores
    probabilities = _means_of_neighbours((np.arange(rows) + 0.5) / rows)
    return ModelChecks(
        rows,
        probabilities,
        _means_of_neighbours(np.sort(residuals)),
        _bins(fitted, residuals, float(spread)),
        skewness=float(squares @ scores / rows),
        excess_kurtosis=float(squares @ squares / rows - 3),
    )


def _means_of_neighbours(ordered: Floats) -> tuple[float, ...]:
    """Average runs of sorted values. These stand in for quantiles, so that no residual is kept."""
    rows = len(ordered)
    group = np.arange(rows) * min(rows // _QUANTILE_ROWS, _MOST_QUANTILES) // rows
    return tuple((np.bincount(group, ordered) / np.bincount(group)).tolist())


def _bins(fitted: Floats, residuals: Floats, spread: float) -> tuple[ResidualBin, ...]:
    """Summarise the residuals in groups of neighbouring fitted values."""
    # Rounding keeps rows with one fitted value in their order, whatever the last bits are.
    order = np.argsort(np.round((fitted - fitted[0]) / spread, 6), kind="stable")
    fitted, residuals, rows = fitted[order], residuals[order], len(order)
    count = min(_MOST_BINS, rows // _BIN_ROWS, max(4, round(rows**0.5)))
    group = np.arange(rows) * count // rows
    sizes = np.bincount(group)
    centres = np.bincount(group, fitted) / sizes
    means = np.bincount(group, residuals) / sizes
    sds = np.sqrt(np.bincount(group, (residuals - means[group]) ** 2) / (sizes - 1))
    return tuple(map(ResidualBin, sizes.tolist(), centres.tolist(), means.tolist(), sds.tolist()))


def _checksum(frame: ModelFrame) -> str:
    """Digest each value to seven digits of its column's range, since last bits vary by machine.

    The columns' location and scale are left to the least-squares results to vouch for.
    """
    arrays = [frame.response, *frame.values, frame.weights, frame.offset]
    arrays += map(_first_rows, frame.groups)
    columns = np.vstack([array.T for array in arrays if array is not None], dtype=float)
    columns -= columns.min(axis=1, keepdims=True)
    extent = columns.max(axis=1, keepdims=True)
    # The odd scale keeps round numbers away from the ties of the rounding.
    columns *= 10_000_000.123 / np.maximum(extent, 1e-200)
    digest = hashlib.sha256()
    for column in np.rint(columns, out=columns):  # a whole copy would take longer than the digest
        digest.update(column.astype("<i4"))
    return digest.hexdigest()


def _first_rows(codes: Integers) -> Integers:
    """Name each row's group by its first row, which is the same however the groups are coded."""
    _, first, places = np.unique(codes, return_index=True, return_inverse=True)
    return first[places]
