"""Least squares by the textbook's QR, in extended precision where the processor has it."""

from dataclasses import dataclass

import numpy as np

TOL = 1e-7


@dataclass
class PlainFit:
    """The arrays have an entry for each kept column, but for the first three."""

    rows: int
    kept: np.ndarray
    lengths: np.ndarray
    shares_left: np.ndarray  # of each column's length, after the kept columns before it
    estimates: np.ndarray
    unit_errors: np.ndarray  # the standard errors that σ = 1 would give
    residual: float  # the root of the residual sum of squares
    size: float  # the length of the response and the fitted terms, at which a QR rounds
    condition: float  # of the columns, each scaled to length one
    shares_in_aliased: np.ndarray  # the most that the column alone gives to any aliased one


def plain_fit(x, z, weights):
    used = ~np.isnan(x.sum(axis=1) + z) & (weights > 0)
    matrix = np.column_stack([x, z])[used] * np.sqrt(weights[used, None].astype(np.longdouble))
    lengths = np.linalg.norm(matrix, axis=0)
    lengths[lengths == 0] = 1
    matrix /= lengths
    shares_left, rank = np.zeros(x.shape[1]), 0
    for column in range(x.shape[1]):
        mirror = matrix[rank:, column].copy()
        left = shares_left[column] = np.linalg.norm(mirror)
        if left > TOL:
            mirror[0] += np.copysign(left, mirror[0])
            rest = matrix[rank:, column:]
            rest -= np.outer(mirror, 2 * (mirror @ rest) / (mirror @ mirror))
            rank += 1
    kept = shares_left > TOL
    top = matrix[:rank, :-1]
    inverse = invert_upper(top[:, kept])
    scaled_estimates = inverse @ matrix[:rank, -1]
    scaled_errors = np.linalg.norm(inverse, axis=1)
    dependencies = inverse @ np.triu(top)[:, ~kept]
    return PlainFit(
        rows=int(used.sum()),
        kept=kept,
        lengths=lengths[:-1],
        shares_left=shares_left,
        estimates=(scaled_estimates * lengths[-1] / lengths[:-1][kept]).astype(float),
        unit_errors=(scaled_errors / lengths[:-1][kept]).astype(float),
        residual=float(np.linalg.norm(matrix[rank:, -1]) * lengths[-1]),
        size=float(np.linalg.norm(np.append(scaled_estimates, 1)) * lengths[-1]),
        condition=float(np.linalg.norm(inverse)),
        shares_in_aliased=np.abs(dependencies).max(axis=1, initial=0) / scaled_errors,
    )


def invert_upper(upper):
    inverse = np.eye(len(upper), dtype=upper.dtype)
    for row in reversed(range(len(upper))):
        inverse[row] -= upper[row, row + 1 :] @ inverse[row + 1 :]
        inverse[row] /= upper[row, row]
    return inverse
