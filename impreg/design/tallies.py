"""Sums that grow as frames are merged, at a cost that stays in proportion to their size."""

import operator
from dataclasses import dataclass
from functools import reduce
from typing import Any

import numpy as np
import pyarrow as pa

from impreg.arrays import Floats, Integers, Reals
from impreg.data.memory.arrow import to_numpy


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
        return KeyedSums(keys, _added(self.sums, other.sums, places, len(keys)))


@dataclass(frozen=True)
class TextSums:
    """These are like `KeyedSums`, but text is hashed, which is many times quicker than sorting it.

    The `keys` are an Arrow array, in the order in which they first came.
    """

    keys: Any
    sums: Floats

    @property
    def size(self) -> int:
        return len(self.keys)

    def __add__(self, other: "TextSums") -> "TextSums":
        both = pa.concat_arrays([self.keys, other.keys]).dictionary_encode()
        sums = _added(self.sums, other.sums, to_numpy(both.indices), len(both.dictionary))
        return TextSums(both.dictionary, sums)


def _added(first: Floats, second: Floats, places: Integers, count: int) -> Floats:
    """Add two tables. `places` gives the new place of the first's columns, then the second's."""
    sums = np.zeros((len(first), count))
    sums[:, places[: first.shape[1]]] = first
    sums[:, places[first.shape[1] :]] += second
    return sums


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
