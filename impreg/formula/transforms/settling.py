"""Writing into an expression what it must learn from all the rows: scalings, knots and levels.

The result needs only one row at a time, so it serves each chunk of the fit and every prediction.
"""

import itertools
import math
import operator
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from impreg.arrays import Floats
from impreg.errors import warn
from impreg.formula.evaluation.expressions import Scope, arguments, blaming
from impreg.formula.evaluation.operators import ORDERINGS
from impreg.formula.evaluation.values import Misuse, array_of, floats
from impreg.formula.functions.catalogue import FUNCTIONS, is_setting, match_arguments
from impreg.formula.functions.factors import names_a_level
from impreg.formula.functions.polynomials import poly_degree
from impreg.formula.functions.settings import Setting, flag, numbers, whole
from impreg.formula.functions.splines import spline_degree
from impreg.formula.syntax.deparse import deparse
from impreg.formula.syntax.nodes import Call, Chain, Constant, Name, Node, Prefix, call, vector
from impreg.formula.transforms.levels import all_levels
from impreg.formula.transforms.moments import Recurrence, recurrence
from impreg.formula.transforms.passes import Learner, Question, together
from impreg.formula.transforms.quantiles import quantiles
from impreg.limits import MAX_KNOTS

_Settings = dict[str, Setting]
_Learned = Learner[dict[str, Node]]


def settle_all(nodes: Sequence[Node], blank: Scope) -> Learner[list[Node]]:
    """Settle expressions in shared passes. `blank` has the columns' kinds, but no rows."""
    computed: list[Node] = [node for node in nodes if not isinstance(node, Name)]
    settled = yield from together(settle(node, blank) for node in computed)
    changes = dict(zip(computed, settled, strict=True))
    return [changes.get(node, node) for node in nodes]


def settle(node: Node, blank: Scope) -> Learner[Node]:
    """Write into an expression what it learns from the rows, if anything. Inner parts go first."""
    if isinstance(node, Prefix | Chain):
        operands = yield from together(settle(operand, blank) for operand in node.operands)
        if isinstance(node, Chain) and node.operators[0] in ORDERINGS:
            operands = yield from together(_fixed(each, blank, "ordered") for each in operands)
        return node if tuple(operands) == node.operands else replace(node, operands=tuple(operands))
    if not isinstance(node, Call) or node.function not in FUNCTIONS:  # or the c() after %in%
        return node
    given = match_arguments(node)
    data = [name for name in given if not is_setting(node, name)]
    operands = yield from together(settle(given[name], blank) for name in data)
    settled = given | dict(zip(data, operands, strict=True))
    if learner := _LEARNERS.get(node.function):
        learning = learner(node, settled["x"], arguments(node)[1], blank)
        settled |= yield from _blamed(node, learning)
    if settled == given:
        return node
    named = {name: value for name, value in settled.items() if name not in data and name != "df"}
    return call(node.function, *(settled[name] for name in data), **named)


def _blamed(node: Node, learner: _Learned) -> _Learned:
    try:
        return (yield from learner)
    except Misuse as misuse:
        raise misuse.about(node) from None


def _finite(owner: Call, x: Node, scope: Scope) -> Floats:
    with blaming(owner):
        values = floats(scope.variable(x), dates=True)
        finite = np.isfinite(values)
        if finite.all():
            return values
        if np.isinf(values).any():
            raise Misuse(f'needs finite values, but "{deparse(x)}" has infinite ones.')
        if owner.function == "poly":
            raise Misuse(
                "allows no missing values, as in R. Drop those rows first, or add raw = TRUE."
            )
        return values[finite]


def _recurrence(owner: Call, x: Node, size: int, scope: Scope) -> Recurrence:
    with blaming(owner):
        found = recurrence(_finite(owner, x, scope), size)
        if not (np.isfinite(found.shifts).all() and np.isfinite(found.ratios).all()):
            raise Misuse("overflows. Rescale the column.")
        return found


def _moments(owner: Call, x: Node, size: int) -> Learner[Recurrence]:
    (found,) = yield [Question(partial(_recurrence, owner, x, size), Recurrence.merge)]
    if not len(found.distinct):
        raise Misuse("has no values that are not missing.")
    return found


def _scale(owner: Call, x: Node, settings: _Settings, blank: Scope) -> _Learned:
    center, spread = _switch_or_number(settings, "center"), _switch_or_number(settings, "scale")
    if center is not True and spread is not True:
        return {}
    found = yield from _moments(owner, x, 2)
    count = float(found.ratios[0])
    variance = float(found.ratios[1]) if len(found.ratios) > 1 else 0.0
    mean = found.origin + float(found.shifts[0]) if variance else float(found.distinct[0])
    center = mean if center is True else center
    if spread is True:
        spread = math.hypot(variance**0.5, mean - center) * (count / max(1, count - 1)) ** 0.5
        if not spread:
            raise Misuse("divides by zero, since all the values are equal. Leave it out.")
    return {"center": Constant(center), "scale": Constant(spread)}


def _switch_or_number(settings: _Settings, name: str) -> float:
    setting = settings.get(name, (True,))
    (number,) = numbers(setting, name, 1)
    return setting[0] if isinstance(setting[0], bool) else number


def _poly(owner: Call, x: Node, settings: _Settings, blank: Scope) -> _Learned:
    degree = poly_degree(settings.get("degree", (1,)))
    if flag(settings.get("raw", (False,)), "raw") or settings.get("coefs"):
        return {}
    found = yield from _moments(owner, x, degree + 1)
    if len(found.distinct) <= degree:
        raise Misuse(
            f"needs more distinct values than its degree, but has {len(found.distinct)}. "
            "Lower the degree."
        )
    alpha = vector(*(found.origin + found.shifts[:degree]).tolist())
    norms = vector(1.0, *itertools.accumulate(found.ratios.tolist(), operator.mul))
    return {"coefs": call("list", alpha=alpha, norm2=norms)}


def _spline(owner: Call, x: Node, settings: _Settings, blank: Scope) -> _Learned:
    """Inner knots go at quantiles of the values within the boundary, which is their range."""
    fewest = spline_degree(settings.get("degree", (3,))) if owner.function == "bs" else 1
    if flag(settings.get("intercept", (False,)), "intercept"):
        fewest += 1
    count = 0
    if settings.get("df") and not settings.get("knots"):
        df = whole(settings["df"], "df", 0, fewest + MAX_KNOTS)
        if df < fewest:
            warn(f'The df of "{deparse(owner)}" is too small, so it is {fewest}, as it is in R.')
        count = max(0, df - fewest)
    boundary = None
    if "boundary_knots" in settings:
        boundary = sorted(numbers(settings["boundary_knots"], "Boundary.knots", 2))
        if not count:
            return {}
    shares = np.linspace(0, 1, count + 2)
    found = yield from quantiles(partial(_within, owner, x, boundary), shares)
    if found is None:
        raise Misuse("has no values to place its knots among.")
    low, *knots, high = found.tolist()
    low, high = boundary or (low, high)
    learned: dict[str, Node] = {"Boundary.knots": vector(low, high)}
    if count:
        knots = _inside(_inside(knots, low), high)
        if owner.function == "ns" and {low, high} & set(knots):
            raise Misuse("has all its knots on the boundary, since so many values tie. Give knots.")
        learned = {"knots": vector(*knots)} | learned
    return learned


def _within(owner: Call, x: Node, boundary: list[float] | None, scope: Scope) -> Floats:
    values = _finite(owner, x, scope)
    return values[(values >= boundary[0]) & (values <= boundary[1])] if boundary else values


def _inside(knots: list[float], end: float) -> list[float]:
    """As in R, a knot on the boundary moves an eighth of the way to the nearest other knot."""
    nearest = min(set(knots) - {end}, key=lambda knot: abs(knot - end), default=end)
    return [end + (nearest - end) / 8 if knot == end else knot for knot in knots]


def _is_fixed(x: Node) -> bool:
    return isinstance(x, Call) and x.function == "with_levels"


def _fixed(x: Node, blank: Scope, *kinds: str) -> Learner[Node]:
    """Write a variable's levels into it, if it is of one of these kinds or none is given."""
    if _is_fixed(x) or (isinstance(x, Call) and "levels" in match_arguments(x)):
        return x
    value = blank.compute(x)
    if (kinds and value.kind not in kinds) or not array_of(value).ndim:
        return x
    levels = yield from all_levels(x, blank)
    ordered = Constant(value.kind == "ordered")
    return call("with_levels", x, levels=vector(*levels), ordered=ordered)


def _positions(owner: Call, x: Node, settings: _Settings, blank: Scope) -> _Learned:
    return {"x": (yield from _fixed(x, blank, "factor", "ordered"))}


def _labels(owner: Call, x: Node, settings: _Settings, blank: Scope) -> _Learned:
    if "labels" not in settings or "levels" in settings or _is_fixed(x):
        return {}
    return {"x": (yield from _fixed(call("factor", x), blank))}


def _reference(owner: Call, x: Node, settings: _Settings, blank: Scope) -> _Learned:
    if names_a_level(settings["ref"]):
        return {}
    return {"x": (yield from _fixed(x, blank, "text", "factor"))}


_LEARNERS = {
    "scale": _scale,
    "poly": _poly,
    "ns": _spline,
    "bs": _spline,
    "as.numeric": _positions,
    "as.integer": _positions,
    "factor": _labels,
    "ordered": _labels,
    "relevel": _reference,
}
