"""The rows' squared scores, summed on columns that have been made orthonormal, or *whitened*."""

from typing import Protocol

import numpy as np

from impreg.arrays import Floats
from impreg.least_squares.block_products import block_products
from impreg.least_squares.grouped.blocks import add_by_level
from impreg.least_squares.row_blocks import RowBlock


class Whitening(Protocol):
    def shorten(self, block: RowBlock) -> Floats:
        """Give the part of each whitened row that is written out, shaped (entries, rows)."""

    def leverages(self, block: RowBlock, short: Floats) -> Floats:
        """Give the squared length of each whitened row."""

    def sums(self, block: RowBlock, short: Floats, residuals: Floats) -> list[Floats]:
        """Sum the squared scores of a block, in pieces that add up. `short` is overwritten."""

    def no_sums(self) -> list[Floats]:
        """Give the sums of no rows."""

    def meat(self, sums: list[Floats]) -> Floats:
        """Turn the total of those sums into the cross-products of the whitened scores."""


class DenseWhitening:
    """Every column is written out, and the `matrix` makes them orthonormal."""

    def __init__(self, matrix: Floats) -> None:
        self._matrix = matrix

    def shorten(self, block: RowBlock) -> Floats:
        return np.dot(self._matrix, block.matrix[:-1])

    def leverages(self, block: RowBlock, short: Floats) -> Floats:
        return np.einsum("ij,ij->j", short, short)

    def sums(self, block: RowBlock, short: Floats, residuals: Floats) -> list[Floats]:
        short *= residuals
        return [block_products(short)]

    def no_sums(self) -> list[Floats]:
        return [np.zeros((len(self._matrix),) * 2)]

    def meat(self, sums: list[Floats]) -> Floats:
        return sums[0]


class LevelWhitening:
    """A whitened row is `of_dense` times its dense columns, plus its level's column `of_levels`.

    That is rewritten as `basis @ short + by_level[:, level]`, where `short` has an entry for each
    dense column. The two parts are orthogonal, so their sums of squares cannot cancel.
    """

    def __init__(self, of_dense: Floats, of_levels: Floats) -> None:
        self._basis = np.linalg.qr(of_dense)[0]
        self._dense = DenseWhitening(self._basis.T @ of_dense)
        self._shifts = self._basis.T @ of_levels
        self._by_level = of_levels - self._basis @ self._shifts
        self._level_squares = np.vecdot(self._by_level.T, self._by_level.T)

    def shorten(self, block: RowBlock) -> Floats:
        shifts = self._shifts.take(block.codes[0], axis=1)
        return self._dense.shorten(block) + block.weighted(shifts)

    def leverages(self, block: RowBlock, short: Floats) -> Floats:
        of_levels = block.weighted(block.weighted(self._level_squares.take(block.codes[0])))
        return self._dense.leverages(block, short) + of_levels

    def sums(self, block: RowBlock, short: Floats, residuals: Floats) -> list[Floats]:
        codes, levels = block.codes[0], len(self._level_squares)
        of_dummy = block.weighted(residuals)
        short *= residuals
        shared = np.zeros_like(self._shifts)
        add_by_level(shared, codes, short * of_dummy)
        return [block_products(short), shared, np.bincount(codes, of_dummy**2, levels)]

    def no_sums(self) -> list[Floats]:
        return [
            *self._dense.no_sums(),
            np.zeros_like(self._shifts),
            np.zeros(self._shifts.shape[1]),
        ]

    def meat(self, sums: list[Floats]) -> Floats:
        of_short, shared, of_levels = sums
        crossed = self._basis @ (shared @ self._by_level.T)
        scaled = self._by_level * np.sqrt(of_levels)
        return self._basis @ of_short @ self._basis.T + crossed + crossed.T + scaled @ scaled.T
