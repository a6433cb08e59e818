"""Sandwich covariances, from one more pass through the rows.

The scores are taken on columns that have been made orthonormal. Their cross-products, the
sandwich's *meat*, then lose nothing to the design's conditioning.
"""

from dataclasses import replace
from functools import partial, reduce
from typing import Any

import numpy as np
from scipy.linalg import eigh, rq

from impreg.arrays import Floats, Integers, Mask
from impreg.design.groups import GroupedRows, in_use
from impreg.design.model_frame import Frames, ModelFrame
from impreg.design.numbering import Numbering, number_values
from impreg.design.tallies import KeyedSums, Tally, add_each
from impreg.errors import ImpregError
from impreg.least_squares.column_split import ColumnSplit, tabulating_the_widest
from impreg.least_squares.estimates import LeastSquares
from impreg.least_squares.grouped import REPAIRED_EIGENVALUE
from impreg.least_squares.grouped.blocks import Sweep, add_by_level, add_spans
from impreg.least_squares.grouped.equations import EffectEquations, Leverages
from impreg.least_squares.grouped.whitening import DenseWhitening, LevelWhitening, Whitening
from impreg.least_squares.row_blocks import RowBlock, reduce_spans

_LEVERAGE_POWERS = {"HC2": 0.5, "HC3": 1.0}
_LEAST_LONE_SHARE = 0.1  # of a frame's rows; fewer do not repay a pass of their own
_LEAST_FREEDOM = np.finfo(float).eps ** 0.5  # one minus a leverage, below which it counts as zero


class Sandwich:
    """A fit's residuals and whitened columns, ready to be summed."""

    def __init__(self, frames: Frames, fit: LeastSquares, effects: list[Floats]) -> None:
        # Absorbed effects leave no zeros in a factor's dummies, which must then be written out.
        design = frames.design
        columns = ColumnSplit(design, tabulate=False) if effects else tabulating_the_widest(design)
        self._fit = fit
        self._sweep = Sweep(columns, effects, fit.slopes)
        root = np.zeros((columns.width, len(fit.root)))
        root[fit.estimable] = fit.root
        # These whiten the dense columns, and then a dummy for every level of a tabulated factor.
        parts = [root[columns.dense].T, *(factor.effects(root).T for factor in columns.tabulated)]
        self._whitener = np.hstack(parts)
        self._whitening: Whitening = (
            LevelWhitening(*parts) if columns.tabulated else DenseWhitening(self._whitener)
        )

    def row_meat(self, frames: Frames, kind: str, equations: EffectEquations | None) -> Floats:
        """Sum the rows' squared scores. HC2 and HC3 inflate each by its leverage."""
        leverages = None
        if equations and kind in _LEVERAGE_POWERS:
            leverages = equations.leverages()
        sums = frames.reduce(partial(self._sum_rows, kind, leverages), add_each)
        return self._whitening.meat(sums)

    def cluster_meat(self, rows: GroupedRows, clusters: list[int]) -> Floats:
        """Sum the clusters' squared scores. Two groupings are added, less their intersection."""
        counts = [rows.counts[grouping] for grouping in clusters]
        if len(clusters) == 1:
            summing = partial(self._sum_clusters, clusters[0], len(counts[0]))
            return self._meat(*rows.frames.reduce(summing, add_each))
        summing = partial(self._sum_two_ways, clusters, counts)
        first, second, by_pair, *of_lone_rows = rows.frames.reduce(summing, add_each)
        of_pairs = self._meat(by_pair.total().sums) + self._whitening.meat(of_lone_rows)
        return self._meat(first) + self._meat(second) - of_pairs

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
        whitened = self._whitener @ scores
        return whitened @ whitened.T

    def _sum_rows(self, kind: str, leverages: Leverages | None, frame: ModelFrame) -> list[Floats]:
        whitening = self._whitening
        of_effects = leverages(frame.groups) if leverages else None

        def sum_block(block: RowBlock) -> list[Floats]:
            short, residuals = whitening.shorten(block), block.matrix[-1]
            if kind in _LEVERAGE_POWERS:
                freedom = 1 - whitening.leverages(block, short)
                if of_effects is not None:
                    freedom -= block.weighted(block.weighted(of_effects[block.rows]))
                _check_freedom(kind, freedom, frame.first_row + block.rows.start)
                residuals /= freedom ** _LEVERAGE_POWERS[kind]
            return whitening.sums(block, short, residuals)

        def sum_span(span: slice) -> list[Floats]:
            blocks = self._sweep.blocks(frame, span)
            return reduce(add_each, map(sum_block, blocks), whitening.no_sums())

        return reduce_spans(self._sweep.columns, frame, sum_span, add_each)

    def _sum_clusters(self, grouping: int, size: int, frame: ModelFrame) -> list[Floats]:
        return self._sum_scores([frame.groups[grouping]], [size], frame)

    def _sum_two_ways(
        self, clusters: list[int], counts: list[Integers], frame: ModelFrame
    ) -> list[Any]:
        """Sum the scores by each grouping, and by each pair of their clusters.

        A pair with just one row, as in most panels, is squared at once and needs no memory.
        """
        groups, sizes = [frame.groups[each] for each in clusters], [len(each) for each in counts]
        pairs = number_values(groups[0] * sizes[1] + groups[1])
        is_kept = ~_lone_pairs(pairs, groups, counts, in_use(frame))
        # The rows of the lone pairs all go to a spare first place.
        places = (np.cumsum(is_kept) * is_kept).take(pairs.codes)
        keys = pairs.keys()[is_kept]
        *sums, by_pair = self._sum_scores([*groups, places], [*sizes, 1 + len(keys)], frame)
        of_lone_rows = self._whitening.no_sums()
        if not is_kept.all():
            excluded = places > 0 if frame.excluded is None else frame.excluded | (places > 0)
            of_lone_rows = self._sum_rows("HC0", None, replace(frame, excluded=excluded))
        return [*sums, Tally((KeyedSums(keys, by_pair[:, 1:]),)), *of_lone_rows]

    def _sum_scores(self, groups: list[Any], sizes: list[int], frame: ModelFrame) -> list[Floats]:
        dense, height = len(self._sweep.columns.dense), self._whitener.shape[1]

        def sum_span(span: slice) -> list[Floats]:
            sums = [np.zeros((height, size)) for size in sizes]
            for block in self._sweep.blocks(frame, span):
                scores, residuals = block.matrix[:-1], block.matrix[-1]
                scores *= residuals
                for by_cluster, codes in zip(sums, groups, strict=True):
                    add_by_level(by_cluster[:dense], codes[block.rows], scores)
                    for levels in block.codes:
                        cells = (dense + levels) * by_cluster.shape[1] + codes[block.rows]
                        np.add.at(by_cluster.reshape(-1), cells, block.weighted(residuals))
            return list(sums)

        return add_spans(sum_span, frame.rows, sum(sizes))


def _lone_pairs(
    pairs: Numbering, groups: list[Integers], counts: list[Integers], used: Mask | None
) -> Mask:
    """Mark the pairs that have one row in this frame, and can have none in any other.

    That is certain if all the rows of either cluster are here. `counts` are over all frames.
    """
    is_all_here = [
        np.bincount(codes, used, len(count)) == count
        for codes, count in zip(groups, counts, strict=True)
    ]
    first, second = np.divmod(pairs.keys(), len(counts[1]))
    is_lone = (pairs.counts == 1) & (is_all_here[0][first] | is_all_here[1][second])
    return is_lone & (is_lone.sum() >= _LEAST_LONE_SHARE * len(pairs.codes))


def _repaired_root(bread: Floats, meat: Floats) -> Floats:
    """Give a root of the covariance whose negative eigenvalues have been raised.

    Coefficients in different units have variances of very different sizes. The QR algorithm keeps
    the digits of the small ones if the large ones come first, which other drivers do not.
    """
    order = np.argsort(-np.linalg.norm(bread, axis=1))
    values, vectors = eigh(bread[order] @ meat @ bread[order].T, driver="ev")
    return vectors[np.argsort(order)] * np.sqrt(np.maximum(values, REPAIRED_EIGENVALUE))


def _check_freedom(kind: str, freedom: Floats, first_row: int) -> None:
    """Refuse a row that the fit passes through. `freedom` is one minus each row's leverage."""
    if freedom.min() < _LEAST_FREEDOM:
        row = first_row + int(freedom.argmin()) + 1
        raise ImpregError(
            f"{kind} is not defined, because row {row:,} has a leverage of 1: the fit passes "
            'through it, as when it is alone in a level. Leave it out, or use "HC1".'
        )
