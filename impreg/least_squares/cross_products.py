"""The fast way to sum rows: their cross-products, used only where that loses nothing."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy.linalg import lapack

from impreg.arrays import Floats, Integers
from impreg.frame.model_frame import ModelFrame
from impreg.least_squares.blocks import Anchor, Block, Counts, Layout

# Cross-products give variances a relative error of about 1e-16 times the variance inflation.
_MAX_INFLATION = 1e5


@dataclass(frozen=True)
class CrossProducts:
    """`matrix` is square: the anchored columns, then the anchored response."""

    matrix: Floats
    counts: Counts

    def merge(self, other: "CrossProducts") -> "CrossProducts":
        with np.errstate(invalid="ignore", over="ignore"):
            return CrossProducts(self.matrix + other.matrix, self.counts + other.counts)


def sum_cross_products(layout: Layout, anchor: Anchor, frame: ModelFrame) -> CrossProducts:
    return layout.in_spans(frame, partial(_sum_span, layout, anchor, frame), CrossProducts.merge)


def _sum_span(layout: Layout, anchor: Anchor, frame: ModelFrame, span: slice) -> CrossProducts:
    dense = len(layout.dense) + 1
    starts = np.cumsum([dense, *(factor.levels for factor in layout.tabulated)])
    sums, counts = np.zeros((starts[-1], starts[-1])), Counts()
    with np.errstate(invalid="ignore", over="ignore"):
        for block in layout.blocks(frame, span, anchor):
            # Unlike `@`, `dot` lets other threads run even when its result is small.
            sums[:dense, :dense] += np.dot(block.matrix, block.matrix.T)
            counts += block.counts
            if block.codes:
                _add_by_level(sums, starts.tolist(), block)
        return CrossProducts(_in_design_order(sums, layout, starts.tolist()), counts)


def _add_by_level(sums: Floats, starts: list[int], block: Block) -> None:
    """Add to the upper triangle what one dummy for every level would have added."""
    matrix, root = block.matrix, block.root_weights
    weights = None if root is None else root * root
    if root is not None:
        matrix *= root
    for index, code in enumerate(block.codes):
        levels = np.arange(starts[index], starts[index + 1])
        place = slice(starts[index], starts[index + 1])
        for row, column in zip(sums, matrix, strict=False):
            row[place] += np.bincount(code, column, len(levels))
        sums[levels, levels] += np.bincount(code, weights, len(levels))
        for start, earlier in zip(starts[:index], block.codes, strict=False):
            cells = (start + earlier) * len(sums) + starts[index] + code
            np.add.at(sums.reshape(-1), cells, 1.0 if weights is None else weights)


def _in_design_order(sums: Floats, layout: Layout, starts: list[int]) -> Floats:
    if not layout.tabulated:
        return sums

    def code_rows(matrix: Floats) -> Floats:
        coded = np.empty((layout.width + 1, matrix.shape[1]))
        coded[np.append(layout.dense, layout.width)] = matrix[: starts[0]]
        for factor, start in zip(layout.tabulated, starts, strict=False):
            dummies, coding = matrix[start : start + factor.levels], factor.coding
            coded[factor.place] = (
                dummies[coding] if isinstance(coding, slice) else coding.T @ dummies
            )
        return coded

    return code_rows(code_rows(np.triu(sums) + np.triu(sums, 1).T).T)


@dataclass(frozen=True)
class _Normalised:
    """Cholesky of the non-zero columns, each scaled to length one."""

    kept: Integers
    lengths: Floats
    factor: Floats
    inflation: float
    projection: Floats
    step: Floats


def _normalise(matrix: Floats, ridge: float = 0.0) -> _Normalised | None:
    kept = np.flatnonzero(matrix[:-1].any(axis=1))
    lengths = np.sqrt(np.abs(matrix[kept, kept]))
    if not (kept.size and np.isfinite(matrix).all() and lengths.min() > 1e-140):
        return None
    scaled = matrix[kept][:, kept] / lengths / lengths[:, None]
    scaled.flat[:: len(kept) + 1] += ridge
    factor, failed = lapack.dpotrf(scaled)
    if failed:
        return None
    inverse, _ = lapack.dtrtri(factor)
    projection = (matrix[kept, -1] / lengths) @ inverse
    inflation = float(np.einsum("ij,ij->i", inverse, inverse).max())
    return _Normalised(kept, lengths, factor, inflation, projection, inverse @ projection)


def trusted_factor(sums: CrossProducts, anchor: Anchor) -> Floats | None:
    """The triangular factor, if it is as accurate as Householder's would be."""
    solved = _normalise(sums.matrix)
    if solved is None or solved.inflation > _MAX_INFLATION:
        return None
    kept = solved.kept
    rss = sums.matrix[-1, -1] - solved.projection @ solved.projection
    step = solved.step @ solved.step
    size = np.sum((anchor.slopes[kept] * solved.lengths + solved.step) ** 2)
    # Rounding acts only on the step from the anchor to the answer, so that must be short.
    rss_is_safe = step + sums.matrix[-1, -1] <= 100 * rss
    if not (rss_is_safe and solved.inflation * step <= 1000 * (rss + size)):
        return None
    factor = np.zeros_like(sums.matrix)
    factor[np.ix_(kept, kept)] = solved.factor * solved.lengths
    factor[kept, -1], factor[-1, -1] = solved.projection, np.sqrt(rss)
    return factor


def improve_anchor(layout: Layout, anchor: Anchor, sums: CrossProducts) -> tuple[Anchor, bool]:
    """The anchor that these sums suggest, and whether cross-products can succeed with it."""
    matrix, move = sums.matrix, np.zeros(layout.width + 1)
    if not np.isfinite(matrix).all():
        return anchor, False
    if layout.lead and matrix[0, 0] > 0:
        columns = layout.dense[1:]
        means = matrix[0, columns] / matrix[0, 0]
        centre = anchor.centre[columns]
        move[columns] = _useful_centre(
            centre + means, matrix[columns, columns] / matrix[0, 0] - means**2
        )
        move[columns] -= centre
        matrix = matrix - np.outer(move, matrix[0])
        matrix -= np.outer(matrix[:, 0], move)
    level = anchor.level + float(move[:-1] @ anchor.slopes)
    slopes = anchor.slopes.copy()
    solved = _normalise(matrix, ridge=1e-11)  # keeps the guess tame when columns are collinear
    if solved is not None:
        slopes[solved.kept] += solved.step / solved.lengths
    if layout.lead:
        level, slopes[0] = level + slopes[0], 0
    promising = solved is not None and solved.inflation <= _MAX_INFLATION
    return Anchor(anchor.centre + move[:-1], slopes, level), promising


def _useful_centre(mean: Floats, variance: Floats) -> Floats:
    """The mean where taking it out matters, else zero, which saves a subtraction."""
    return np.where(mean**2 > variance, mean, 0.0)
