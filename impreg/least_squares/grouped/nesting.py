"""An effect is nested in the clusters if each of its levels lies within one of them."""

from functools import partial

import numpy as np

from impreg.arrays import Integers
from impreg.design.groups import GroupedRows, in_use
from impreg.design.model_frame import ModelFrame

_Pair = tuple[int, int]  # the groupings of an effect and of a clustering
_UNSEEN = -1


def nested_effects(rows: GroupedRows, effects: list[int], clusters: list[int]) -> set[int]:
    """Find which of these groupings are nested in one of those of the clusters."""
    sizes = rows.sizes
    pairs = [(one, other) for one in effects for other in clusters if sizes[one] >= sizes[other]]
    if not pairs:
        return set()
    return {effect for effect, _ in rows.frames.reduce(partial(_homes, pairs, sizes), _merge)}


def _homes(pairs: list[_Pair], sizes: list[int], frame: ModelFrame) -> dict[_Pair, Integers]:
    """Give each level's cluster, for the pairs in which every level has just one."""
    used = in_use(frame)
    homes: dict[_Pair, Integers] = {}
    for pair in pairs:
        levels, clusters = (
            frame.groups[each] if used is None else frame.groups[each][used] for each in pair
        )
        home = np.full(sizes[pair[0]], _UNSEEN)
        home[levels] = clusters
        if np.array_equal(home.take(levels), clusters):
            homes[pair] = home
    return homes


def _merge(first: dict[_Pair, Integers], second: dict[_Pair, Integers]) -> dict[_Pair, Integers]:
    merged: dict[_Pair, Integers] = {}
    for pair in first.keys() & second.keys():
        one, other = first[pair], second[pair]
        if ((one == other) | (one == _UNSEEN) | (other == _UNSEEN)).all():
            merged[pair] = np.maximum(one, other)
    return merged
