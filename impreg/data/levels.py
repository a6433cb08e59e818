"""Naming, merging and reordering the levels of a column."""

import graphlib
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence, Set
from typing import Any

import numpy as np

from impreg.data.columns import Column, Labels, Numbers
from impreg.data.text.numbers import parse_number
from impreg.errors import ImpregError, listing


def level_names(values: Iterable[object], name: str) -> tuple[str, ...]:
    """Name a column's categories as R would print them, and refuse a name that repeats."""
    levels = tuple(map(level_name, values))
    if len(set(levels)) < len(levels):
        twice = [level for level, count in Counter(levels).items() if count > 1]
        raise ImpregError(
            f'Column "{name}" has different categories that are all written {listing(twice)}. '
            "Rename or merge them."
        )
    return levels


def recoded(labels: Labels, levels: Iterable[str | None]) -> Labels:
    """Rename each level. Those that get one name are merged, and None is missing."""
    places: dict[str, int] = {}
    new_codes = [-1 if level is None else places.setdefault(level, len(places)) for level in levels]
    # The last entry serves the code -1, so that a missing value stays missing.
    lookup = np.array([*new_codes, -1], np.min_scalar_type(-len(places) - 1))
    return Labels(lookup[labels.codes], tuple(places), labels.kind)


def without_levels(labels: Labels, absent: Set[str | None]) -> Labels:
    """Make each value missing whose level is among these."""
    if absent.isdisjoint(labels.levels):
        return labels
    return recoded(labels, (None if level in absent else level for level in labels.levels))


def level_name(value: object) -> str:
    """Write one category as R would print it."""
    if isinstance(value, bool | np.bool_):
        return "TRUE" if value else "FALSE"
    if isinstance(value, float):
        return f"{value:.15g}"
    if isinstance(value, str):
        return str(value)
    return str(value).removesuffix(" 00:00:00")  # a timestamp at midnight is a date


def with_levels(labels: Labels, levels: Sequence[str]) -> Labels:
    """Code the same values by other levels. A value that is not among them becomes missing."""
    places = {level: place for place, level in enumerate(levels)}
    lookup = np.array([*(places.get(level, -1) for level in labels.levels), -1], np.int32)
    return Labels(lookup[labels.codes], tuple(levels), labels.kind)


def implied_order(orders: Iterable[Sequence[str]]) -> tuple[str, ...] | None:
    """Find the one order that agrees with all of these. Give None if there is not just one."""
    graph: graphlib.TopologicalSorter[str] = graphlib.TopologicalSorter()
    for levels in orders:
        graph.add(levels[0])
        for lower, higher in itertools.pairwise(levels):
            graph.add(higher, lower)
    try:
        graph.prepare()
    except graphlib.CycleError:
        return None
    merged: list[str] = []
    while lowest := graph.get_ready():
        if len(lowest) > 1:
            return None
        merged += lowest
        graph.done(*lowest)
    return tuple(merged)


def sorted_levels(levels: Iterable[str]) -> tuple[str, ...]:
    """Sort the distinct levels as pandas sorts categories: by value if all are numbers."""
    distinct = sorted(set(levels))
    if all(parse_number(level, ".") is not None for level in distinct):
        distinct.sort(key=lambda level: parse_number(level, ".") or 0)
    return tuple(distinct)


def all_missing(kind: Any, rows: int, levels: tuple[str, ...] = ()) -> Column:
    """Make a column without values, for a part of a table that may have given it any type."""
    if kind in ("text", "factor", "ordered"):
        return Labels(np.full(rows, -1, np.int8), levels, kind)
    return Numbers(np.full(rows, np.nan), kind)
