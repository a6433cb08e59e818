"""Sandwich covariances, from one more pass through the rows.

The scores are taken on columns that have been made orthonormal. Their cross-products, the
sandwich's *meat*, then lose nothing to the design's conditioning.
"""

from functools import partial
from typing import Any

import numpy as np
from scipy.linalg import eigh, rq

from impreg.arrays import Floats
from impreg.design.groups import GroupedRows
from impreg.design.model_frame import Frames, ModelFrame
from impreg.design.numbering import number_values
from impreg.design.tallies import KeyedSums, Tally, add_each
from impreg.errors import ImpregError
from impreg.least_squares.block_products import block_products
from impreg.least_squares.column_split import ColumnSplit
from impreg.least_squares.estimates import LeastSquares
from impreg.least_squares.grouped import REPAIRED_EIGENVALUE
from impreg.least_squares.grouped.blocks import Sweep, add_by_level, add_spans
from impreg.least_squares.grouped.equations import EffectEquations, Leverages
from impreg.least_squares.row_blocks import RowBlock, reduce_spans

_LEVERAGE_POWERS = {"HC2": 0.5, "HC3": 1.0}
_LEAST_FREEDOM = np.finfo(float).eps ** 0.5  # one minus a leverage, below which it counts as zero


class Sandwich:
    """A fit's residuals and whitened columns, ready to be summed."""

    def __init__(self, frames: Frames, fit: LeastSquares, effects: list[Floats]) -> None:
        columns = ColumnSplit(frames.design, tabulate=False)
        self._fit = fit
        self._sweep = Sweep(columns, effects, fit.slopes)
        self._whitening = np.zeros((len(fit.root), columns.width))
        self._whitening[:, fit.estimable] = fit.root.T

    def row_meat(self, frames: Frames, kind: str, equations: EffectEquations | None) -> Floats:
        """Sum the rows' squared scores. HC2 and HC3 inflate each by its leverage."""
        leverages = None
        if equations and kind in _LEVERAGE_POWERS:
            leverages = equations.leverages()
        return frames.reduce(partial(self._sum_rows, kind, leverages), add_each)[0]

    def cluster_meat(self, rows: GroupedRows, clusters: list[int]) -> Floats:
        """Sum the clusters' squared scores. Two groupings are added, less their intersection."""
        sizes = [rows.sizes[grouping] for grouping in clusters]
        sums = rows.frames.reduce(partial(self._sum_clusters, clusters, sizes), add_each)
        meat = sum(map(self._meat, sums[: len(clusters)]))
        if len(clusters) == 2:
            meat -= self._meat(sums[-1].total().sums)
        return np.asarray(meat)

    def root(self, meat: Floats) -> tuple[Floats, bool]:
        """Give an upper triangular root of the covariance, and whether that needed a repair."""
        bread = self._fit.root
        values, vectors = np.linalg.eigh(meat)
        needs_repair = bool(values[0] < -1e-10 * np.abs(values).max())
        if needs_repair:
            root = _repaired_root(bread, meat)
        else:
            # Few clusters leave directions without variance. A trace keeps the root invertible.
            trace = 1e-30 * self._fit.rss / self._fit.rows
            root = bread @ (vectors * np.sqrt(np.maximum(values, trace)))
        return np.ascontiguousarray(rq(root, mode="r")), needs_repair

    def _meat(self, scores: Floats) -> Floats:
        whitened = self._whitening @ scores
        return whitened @ whitened.T

    def _sum_rows(self, kind: str, leverages: Leverages | None, frame: ModelFrame) -> list[Floats]:
        def sum_span(span: slice) -> list[Floats]:
            meat = np.zeros((len(self._whitening),) * 2)
            for block in self._sweep.blocks(frame, span):
                scores, residuals = np.dot(self._whitening, block.matrix[:-1]), block.matrix[-1]
                if kind in _LEVERAGE_POWERS:
                    freedom = _freedom(kind, leverages, frame, block, scores)
                    residuals /= freedom ** _LEVERAGE_POWERS[kind]
                scores *= residuals
                meat += block_products(scores)
            return [meat]

        return reduce_spans(self._sweep.columns, frame, sum_span, add_each)

    def _sum_clusters(self, clusters: list[int], sizes: list[int], frame: ModelFrame) -> list[Any]:
        groups = [frame.groups[grouping] for grouping in clusters]
        if len(clusters) == 1:
            return self._sum_scores(groups, sizes, frame)
        pairs = number_values(groups[0] * sizes[1] + groups[1])
        *sums, by_pair = self._sum_scores(
            [*groups, pairs.codes], [*sizes, len(pairs.counts)], frame
        )
        return [*sums, Tally((KeyedSums(pairs.keys(), by_pair),))]

    def _sum_scores(self, groups: list[Any], sizes: list[int], frame: ModelFrame) -> list[Floats]:
        def sum_span(span: slice) -> list[Floats]:
            sums = [np.zeros((self._sweep.columns.width, size)) for size in sizes]
            for block in self._sweep.blocks(frame, span):
                scores = block.matrix[:-1]
                scores *= block.matrix[-1]
                for by_cluster, codes in zip(sums, groups, strict=True):
                    add_by_level(by_cluster, codes[block.rows], scores)
            return list(sums)

        return add_spans(sum_span, frame.rows, sum(sizes))


def _repaired_root(bread: Floats, meat: Floats) -> Floats:
    """Give a root of the covariance whose negative eigenvalues have been raised.

    Coefficients in different units have variances of very different sizes. The QR algorithm keeps
    the digits of the small ones if the large ones come first, which other drivers do not.
    """
    order = np.argsort(-np.linalg.norm(bread, axis=1))
    values, vectors = eigh(bread[order] @ meat @ bread[order].T, driver="ev")
    return vectors[np.argsort(order)] * np.sqrt(np.maximum(values, REPAIRED_EIGENVALUE))


def _freedom(
    kind: str, leverages: Leverages | None, frame: ModelFrame, block: RowBlock, whitened: Floats
) -> Floats:
    """Give one minus each row's leverage, and refuse a row that the fit passes through."""
    freedom = 1 - np.einsum("ij,ij->j", whitened, whitened)
    if leverages:
        shared = leverages([codes[block.rows] for codes in frame.groups])
        freedom -= shared if block.root_weights is None else shared * block.root_weights**2
    if freedom.min() < _LEAST_FREEDOM:
        row = frame.first_row + block.rows.start + int(freedom.argmin()) + 1
        raise ImpregError(
            f"{kind} is not defined, because row {row:,} has a leverage of 1: the fit passes "
            'through it, as when it is alone in a level. Leave it out, or use "HC1".'
        )
    return freedom
