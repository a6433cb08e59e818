"""The functions that work on each row by itself and give no factor."""

from collections.abc import Callable
from functools import reduce

import numpy as np

from impreg.arrays import Floats
from impreg.data.columns import SECONDS_A_DAY
from impreg.formula.evaluation.values import (
    Factor,
    Misuse,
    Numeric,
    Value,
    as_instants,
    by_level,
    floats,
    missing,
    recode,
    to_factor,
)
from impreg.formula.functions.identifiers import as_labels
from impreg.formula.functions.settings import Setting, flag


def identity(x: Value) -> Value:
    return x


def mathematical(function: Callable[[Floats], Floats], x: Value) -> Numeric:
    return Numeric(function(floats(x, basis=True)))


def log(x: Value, base: Value | None = None) -> Numeric:
    if base is None:
        return mathematical(np.log, x)
    bases = floats(base)
    if bases.ndim == 0 and float(bases) in (2, 10):  # exact at the powers
        return mathematical(np.log2 if bases == 2 else np.log10, x)
    return Numeric((np.log(floats(x, basis=True)).T / np.log(bases)).T)


def extreme(
    strict: np.ufunc, lenient: np.ufunc, *values: Value, na_rm: Setting = (False,)
) -> Numeric:
    """Compute `pmin` or `pmax`. Dates stay dates if the first argument is one."""
    function = lenient if flag(na_rm, "na.rm") else strict
    result = reduce(function, (floats(value, dates=True) for value in values))
    kind = values[0].kind
    return Numeric(result, kind if kind == "date" or kind == "time" else "number")


def ifelse(test: Value, yes: Value, no: Value) -> Value:
    chosen, unknown = floats(test) != 0, missing(test)
    if isinstance(yes, Numeric) and isinstance(no, Numeric):
        values = np.where(chosen, floats(yes, dates=True), floats(no, dates=True))
        both = yes.kind == no.kind == "logical"
        return Numeric(np.where(unknown, np.nan, values), "logical" if both else "number")
    if {yes.kind, no.kind} & {"factor", "ordered"}:
        raise Misuse(
            "would give a factor's codes in R, not its labels. Apply as.character() first."
        )
    places: dict[str, int] = {}
    one, other = (
        recode(arm, [places.setdefault(level, len(places)) for level in arm.levels])
        for arm in (to_factor(yes), to_factor(no))
    )
    return Factor(np.where(unknown, np.int8(-1), np.where(chosen, one, other)), tuple(places))


def is_na(x: Value) -> Numeric:
    return Numeric(missing(x), "logical")


def as_numeric(x: Value) -> Numeric:
    """A factor gives its levels' positions, and text the numbers that it spells."""
    if isinstance(x, Numeric):
        return Numeric(floats(x, dates=True))
    if x.kind == "text":
        return Numeric(by_level(x, np.array([spelled_number(each) for each in x.levels]), np.nan))
    return Numeric(by_level(x, np.arange(1.0, len(x.levels) + 1), np.nan))


def as_integer(x: Value) -> Numeric:
    return Numeric(np.trunc(as_numeric(x).values), "integer")


def character_column(x: Value) -> Factor:
    text = as_labels(x)
    return Factor(text.codes, text.levels)


def as_date(x: Value) -> Numeric:
    if isinstance(x, Factor):
        return as_instants(x, "date")
    values = floats(x, dates=True)
    return Numeric(values // SECONDS_A_DAY if x.kind == "time" else values, "date")


def spelled_number(text: str) -> float:
    try:
        return float(text) if text.isascii() and "_" not in text else np.nan
    except ValueError:
        return np.nan
