"""R's arithmetic, comparisons and three-valued logic."""

import numpy as np

from impreg.arrays import Floats
from impreg.formula.evaluation.collation import collated
from impreg.formula.evaluation.values import (
    KIND_NAMES,
    Factor,
    Misuse,
    Numeric,
    NumericKind,
    Value,
    as_instants,
    by_level,
    floats,
    logical,
    missing,
    to_factor,
)
from impreg.formula.syntax.deparse import as_character
from impreg.formula.syntax.nodes import Scalar

_ARITHMETIC = {
    "+": np.add,
    "-": np.subtract,
    "*": np.multiply,
    "/": np.divide,
    "^": np.power,
    "%%": np.mod,
    "%/%": np.floor_divide,
}
ORDERINGS = {"<": np.less, "<=": np.less_equal, ">": np.greater, ">=": np.greater_equal}
_COMPARISONS = {"==": np.equal, "!=": np.not_equal, **ORDERINGS}
_INSTANTS = ("date", "time")


def prefix(operator: str, value: Value) -> Value:
    if operator == "(":
        return value
    if operator == "!":
        return logical(floats(value) == 0, missing(value))
    return _arithmetic("*", Numeric(np.array(-1 if operator == "-" else 1), "integer"), value)


def infix(operator: str, left: Value, right: Value) -> Value:
    if operator in _ARITHMETIC:
        return _arithmetic(operator, left, right)
    if operator in ("&", "|"):
        return _connective(operator, floats(left), floats(right))
    one, other = _comparable(operator, left, right)
    return logical(_COMPARISONS[operator](one, other), np.isnan(one) | np.isnan(other))


def member(value: Value, options: tuple[Scalar, ...]) -> Numeric:
    """Compute `%in%`, whose result is never missing."""
    known = [option for option in options if option is not None]
    if isinstance(value, Factor) or any(isinstance(option, str) for option in known):
        text, labels = to_factor(value), set(map(as_character, known))
        found = by_level(text, np.array([level in labels for level in text.levels], bool), False)
    else:
        found = np.isin(floats(value, dates=True), known)
    if None in options:
        found = found | missing(value)
    return Numeric(found, "logical")


def _arithmetic(operator: str, left: Value, right: Value) -> Numeric:
    dates = operator in ("+", "-")
    one, other = floats(left, dates=dates, basis=True), floats(right, dates=dates, basis=True)
    if one.ndim == other.ndim == 2 and one.shape != other.shape:
        raise Misuse("combines two sets of columns that differ in number.")
    # Transposed, a single column lines up with each column of a basis.
    return Numeric(
        _ARITHMETIC[operator](one.T, other.T).T, _result_kind(operator, left.kind, right.kind)
    )


def _result_kind(operator: str, left: str, right: str) -> NumericKind:
    if right in _INSTANTS and (left in _INSTANTS or operator == "-"):
        if (left, operator, right) == ("date", "-", "date"):
            return "number"
        raise Misuse("has no fixed unit. Apply as.numeric() first: it counts days or seconds.")
    for kind in ("date", "time"):
        if kind in (left, right):
            return kind
    return "number" if operator in ("/", "^") or "number" in (left, right) else "integer"


def _connective(operator: str, one: Floats, other: Floats) -> Numeric:
    """Compute `&` or `|`. A missing side does not matter where the other decides."""
    unknown = np.isnan(one) | np.isnan(other)
    if operator == "&":
        false = (one == 0) | (other == 0)
        return logical(~false, unknown & ~false)
    true = (np.abs(one) > 0) | (np.abs(other) > 0)
    return logical(true, unknown & ~true)


def _comparable(operator: str, left: Value, right: Value) -> tuple[Floats, Floats]:
    """Give numbers that compare as the two sides do."""
    if isinstance(left, Factor) and isinstance(right, Numeric) and right.kind in _INSTANTS:
        left = as_instants(left, right.kind)
    if isinstance(right, Factor) and isinstance(left, Numeric) and left.kind in _INSTANTS:
        right = as_instants(right, left.kind)
    kinds = {left.kind, right.kind}
    if isinstance(left, Numeric) and isinstance(right, Numeric):
        if kinds == set(_INSTANTS):
            raise Misuse("compares dates with times. Apply as.Date() to the times.")
        return floats(left, dates=True), floats(right, dates=True)
    if operator in ORDERINGS and "ordered" not in kinds and kinds != {"text"}:
        raise Misuse(
            f"orders {KIND_NAMES[left.kind]} against {KIND_NAMES[right.kind]}, which has no "
            "meaning. Use == or %in%, or declare an order with ordered(x, levels = c(...))."
        )
    sides = to_factor(left), to_factor(right)
    ranks = _ranks(operator, sides)
    one, other = (
        by_level(side, np.array([ranks[level] for level in side.levels], float), np.nan)
        for side in sides
    )
    return one, other


def _ranks(operator: str, sides: tuple[Factor, Factor]) -> dict[str, int]:
    """Number the levels of both sides, in their order if the operator needs one."""
    levels = list(dict.fromkeys(sides[0].levels + sides[1].levels))
    if operator in ORDERINGS:
        scales = {side.levels for side in sides if side.kind == "ordered"}
        if scales:
            scale = scales.pop()
            if scales or len(levels) > len(scale):
                raise Misuse("compares ordered categories with a value that is not one of them.")
            levels = list(scale)
        else:
            levels = collated(levels)
    return {level: rank for rank, level in enumerate(levels)}
