"""Sums that grow as frames are merged, at a cost that stays in proportion to their size."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np

from impreg.arrays import Floats, Reals


@dataclass(frozen=True)
class KeyedSums:
    """`sums` has a column for each of the `keys`, which are distinct and sorted."""

    keys: Reals
    sums: Floats

    @property
    def size(self) -> int:
        return len(self.keys)

    def __add__(self, other: "KeyedSums") -> "KeyedSums":
        keys, places = np.unique(np.concatenate([self.keys, other.keys]), return_inverse=True)
        sums = np.zeros((len(self.sums), len(keys)))
        sums[:, places[: self.size]] = self.sums
        sums[:, places[self.size :]] += other.sums
        return KeyedSums(keys, sums)


@dataclass(frozen=True)
class Tally:
    """A tally is a sum whose `pieces` are added only when they are of a like `size`.

    Adding each small frame's piece to one large total would take quadratic time.
    """

    pieces: tuple[Any, ...]

    def __add__(self, other: "Tally") -> "Tally":
        pieces = list(self.pieces)
        for piece in other.pieces:
            while pieces and 2 * piece.size >= pieces[-1].size:
                piece = pieces.pop() + piece
            pieces.append(piece)
        return Tally(tuple(pieces))

    def total(self) -> Any:
        return reduce(operator.add, reversed(self.pieces))


def add_each(first: list[Any], second: list[Any]) -> list[Any]:
    """Merge two lists of sums, place by place."""
    return [one + other for one, other in zip(first, second, strict=True)]
