"""Which levels a factor has over all chunks, and in what order."""

from dataclasses import dataclass
from decimal import Decimal
from functools import partial

import numpy as np

from impreg.errors import listing
from impreg.formula.evaluation.collation import collated
from impreg.formula.evaluation.expressions import Scope, blaming
from impreg.formula.evaluation.values import Factor, Misuse, missing, to_factor, too_many_levels
from impreg.formula.syntax.nodes import Node
from impreg.formula.transforms.passes import Learner, Question
from impreg.limits import MAX_COLUMNS

_BLOCK_ROWS = 16_384
_FEWEST_IDENTIFIERS = 100


@dataclass(frozen=True)
class _LevelsSeen:
    """`used` tells for each level whether a row that counts has it. There are at most `rows`."""

    node: Node
    used: dict[str, bool]
    rows: int

    def merge(self, other: "_LevelsSeen") -> "_LevelsSeen":
        later = {level: used or self.used.get(level, False) for level, used in other.used.items()}
        used = self.used | later
        _check_count(self.node, sum(used.values()))
        return _LevelsSeen(self.node, used, self.rows + other.rows)


def _check_count(node: Node, count: int) -> None:
    if count > MAX_COLUMNS:
        raise Misuse(too_many_levels(count)).about(node)


def all_levels(node: Node, blank: Scope) -> Learner[tuple[str, ...]]:
    """Learn what R's `levels(as.factor(x))` gives, before any row is dropped."""
    ((sighting,),) = yield [Question(partial(_levels_seen, [node], []), _merge)]
    with blaming(node):
        factor = to_factor(blank.variable(node))
        return _arrange(factor, sighting, every=factor.order == "declared")


def model_levels(
    nodes: list[Node], required: list[Node], blank: Scope
) -> Learner[list[tuple[str, ...]]]:
    """Learn each factor's levels among the rows that lack nothing that is `required`."""
    (sightings,) = yield [Question(partial(_levels_seen, nodes, required), _merge)]
    found = []
    for node, sighting in zip(nodes, sightings, strict=True):
        with blaming(node):
            levels = _arrange(to_factor(blank.variable(node)), sighting, every=False)
            if not levels:
                raise Misuse("has no level left, because no row is complete in every variable.")
            if len(levels) == 1:
                raise Misuse(
                    f"has only the level {listing(levels)} in the complete rows, and a factor "
                    "needs two. Leave it out of the formula."
                )
            if len(levels) == sighting.rows > _FEWEST_IDENTIFIERS:
                raise Misuse(
                    f"has a different level in each of its {sighting.rows:,} rows, like an "
                    "identifier. Leave it out of the formula, or use it as a number."
                )
        found.append(levels)
    return found


def _arrange(factor: Factor, sighting: _LevelsSeen, every: bool) -> tuple[str, ...]:
    levels = [level for level, used in sighting.used.items() if used or every]
    if factor.order == "text":
        levels = collated(levels)
    elif factor.order == "number":
        levels.sort(key=Decimal)
    for level in reversed(factor.first):
        if level not in sighting.used:
            raise Misuse(f'has no level "{level}". It has: {listing(levels) or "none"}.')
        if level in levels:
            levels.remove(level)
            levels.insert(0, level)
    return tuple(levels)


def _levels_seen(nodes: list[Node], required: list[Node], scope: Scope) -> list[_LevelsSeen]:
    factors = []
    for node in nodes:
        with blaming(node):
            factors.append(to_factor(scope.variable(node)))
    values = [*factors, *map(scope.variable, required)]
    seen = [np.zeros(len(factor.levels), dtype=bool) for factor in factors]
    rows = scope.rows
    for start in range(0, scope.rows, _BLOCK_ROWS):
        block = slice(start, start + _BLOCK_ROWS)
        incomplete = missing(values[0], block)
        for value in values[1:]:
            incomplete |= missing(value, block)
        rows -= int(np.count_nonzero(incomplete))
        for node, factor, used in zip(nodes, factors, seen, strict=True):
            used[factor.codes[block][~incomplete]] = True
            _check_count(node, int(np.count_nonzero(used)))
        if all(used.all() for used in seen):  # usually after the first block
            break
    return [
        _LevelsSeen(node, _worth_keeping(factor, used.tolist()), rows)
        for node, factor, used in zip(nodes, factors, seen, strict=True)
    ]


def _worth_keeping(factor: Factor, used: list[bool]) -> dict[str, bool]:
    """An unused level matters only to a declared order, or as a reference."""
    declared = factor.order in ("declared", "present")
    pairs = zip(factor.levels, used, strict=True)
    return {level: seen for level, seen in pairs if seen or declared or level in factor.first}


def _merge(earlier: list[_LevelsSeen], later: list[_LevelsSeen]) -> list[_LevelsSeen]:
    return [one.merge(other) for one, other in zip(earlier, later, strict=True)]
