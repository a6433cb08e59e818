"""Which levels a factor has over all chunks, and in what order."""

from dataclasses import dataclass
from decimal import Decimal
from functools import partial

import numpy as np

from impreg.errors import listing
from impreg.formula.evaluation.collation import collated
from impreg.formula.evaluation.expressions import Scope, blaming
from impreg.formula.evaluation.values import Factor, Misuse, as_text, missing, too_many_levels
from impreg.formula.syntax.nodes import Node
from impreg.formula.transforms.passes import Learner, Question
from impreg.limits import MAX_COLUMNS

_BLOCK_ROWS = 16_384
_FEWEST_IDENTIFIERS = 100


@dataclass(frozen=True)
class _Survey:
    """`used` tells for each level whether a row that counts has it. There are at most `rows`."""

    node: Node
    used: dict[str, bool]
    rows: int

    def merge(self, other: "_Survey") -> "_Survey":
        later = {level: used or self.used.get(level, False) for level, used in other.used.items()}
        used = self.used | later
        _check_count(self.node, sum(used.values()))
        return _Survey(self.node, used, self.rows + other.rows)


def _check_count(node: Node, count: int) -> None:
    if count > MAX_COLUMNS:
        raise Misuse(too_many_levels(count)).about(node)


def all_levels(node: Node, blank: Scope) -> Learner[tuple[str, ...]]:
    """What R's `levels(as.factor(x))` gives, before any row is dropped."""
    ((survey,),) = yield [Question(partial(_survey, [node], []), _merge)]
    with blaming(node):
        factor = as_text(blank.variable(node))
        return _arrange(factor, survey, every=factor.order == "declared")


def model_levels(
    nodes: list[Node], required: list[Node], blank: Scope
) -> Learner[list[tuple[str, ...]]]:
    """Each factor's levels among the rows that lack nothing that is `required`."""
    (surveys,) = yield [Question(partial(_survey, nodes, required), _merge)]
    found = []
    for node, survey in zip(nodes, surveys, strict=True):
        with blaming(node):
            levels = _arrange(as_text(blank.variable(node)), survey, every=False)
            if not levels:
                raise Misuse("has no level left, because no row is complete in every variable.")
            if len(levels) == 1:
                raise Misuse(
                    f"has only the level {listing(levels)} in the complete rows, and a factor "
                    "needs two. Leave it out of the formula."
                )
            if len(levels) == survey.rows > _FEWEST_IDENTIFIERS:
                raise Misuse(
                    f"has a different level in each of its {survey.rows:,} rows, like an "
                    "identifier. Leave it out of the formula, or use it as a number."
                )
        found.append(levels)
    return found


def _arrange(factor: Factor, survey: _Survey, every: bool) -> tuple[str, ...]:
    levels = [level for level, used in survey.used.items() if used or every]
    if factor.order == "text":
        levels = collated(levels)
    elif factor.order == "number":
        levels.sort(key=Decimal)
    for level in reversed(factor.first):
        if level not in survey.used:
            raise Misuse(f'has no level "{level}". It has: {listing(levels) or "none"}.')
        levels.sort(key=level.__ne__)
    return tuple(levels)


def _survey(nodes: list[Node], required: list[Node], scope: Scope) -> list[_Survey]:
    factors = []
    for node in nodes:
        with blaming(node):
            factors.append(as_text(scope.variable(node)))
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
        _Survey(node, _worth_keeping(factor, used.tolist()), rows)
        for node, factor, used in zip(nodes, factors, seen, strict=True)
    ]


def _worth_keeping(factor: Factor, used: list[bool]) -> dict[str, bool]:
    """An unused level matters only to a declared order, or as a reference."""
    declared = factor.order in ("declared", "present")
    pairs = zip(factor.levels, used, strict=True)
    return {level: seen for level, seen in pairs if seen or declared or level in factor.first}


def _merge(earlier: list[_Survey], later: list[_Survey]) -> list[_Survey]:
    return [one.merge(other) for one, other in zip(earlier, later, strict=True)]
