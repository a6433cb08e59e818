"""What an expression evaluates to, and R's conversions between the kinds."""

from dataclasses import dataclass, replace
from datetime import UTC, datetime, timedelta
from typing import Literal

import numpy as np

from impreg.arrays import Floats, Integers, Mask, Reals
from impreg.data.columns import SECONDS_A_DAY
from impreg.errors import ImpregError
from impreg.formula.syntax.deparse import as_character, deparse
from impreg.formula.syntax.nodes import Call, Node, Scalar
from impreg.limits import MAX_COLUMNS

NumericKind = Literal["number", "integer", "logical", "date", "time"]
KIND_NAMES = {
    "number": "numbers",
    "integer": "numbers",
    "logical": "TRUE and FALSE",
    "date": "dates",
    "time": "times",
    "text": "text",
    "factor": "categories",
    "ordered": "ordered categories",
}


class Misuse(ImpregError):
    """A misuse is a message that still lacks its subject: the expression in which it arose."""

    def about(self, node: Node) -> ImpregError:
        if isinstance(node, Call) and node.function == "with_levels" and node.operands:
            node = node.operands[0]  # what the user wrote
        text = deparse(node)
        if len(text) >= 90:
            text = text[:80] + "…"
        return ImpregError(f'"{text}" {self}')


@dataclass(slots=True)
class Numeric:
    """Numbers: a constant has no axis, a column has one, and a basis such as a spline has two.

    The kind "integer" differs from "number" only in how `factor` writes its levels.
    """

    values: Reals
    kind: NumericKind = "number"


@dataclass(slots=True)
class Factor:
    """Codes into one chunk's levels, with the rule that will order the levels of all chunks.

    The order "declared" counts every level, and "present" those of them that occur.
    The levels in `first` then move to the front.
    """

    codes: Integers
    levels: tuple[str, ...]
    kind: Literal["text", "factor", "ordered"] = "text"
    order: Literal["text", "number", "declared", "present"] = "text"
    first: tuple[str, ...] = ()


Value = Numeric | Factor


def of_scalar(scalar: Scalar) -> Value:
    if isinstance(scalar, str):
        return Factor(np.array(0), (scalar,))
    if scalar is None or isinstance(scalar, bool):
        return Numeric(np.array(scalar, dtype=float), "logical")
    return Numeric(np.array(float(scalar)), "integer" if isinstance(scalar, int) else "number")


def to_scalar(value: Value) -> Scalar:
    if missing(value):
        return None
    if isinstance(value, Factor) or value.kind in ("date", "time"):
        text = to_factor(value)
        return text.levels[int(text.codes)]
    return _typed(float(value.values), value.kind)


def array_of(value: Value) -> Reals:
    return value.codes if isinstance(value, Factor) else value.values


def missing(value: Value, rows: slice | None = None) -> Mask:
    """Tell which rows are missing. A basis lacks a row if any of its columns does."""
    array = array_of(value)
    if rows is not None:
        array = array[rows]
    if isinstance(value, Factor):
        return array < 0
    return np.isnan(array).any(axis=1) if array.ndim == 2 else np.isnan(array)


def floats(value: Value, *, dates: bool = False, basis: bool = False) -> Floats:
    """Convert to doubles, so that nothing overflows. Dates and bases pass only if allowed."""
    if isinstance(value, Factor) or (value.kind in ("date", "time") and not dates):
        raise Misuse(f"needs numbers, but got {KIND_NAMES[value.kind]}.")
    if value.values.ndim == 2 and not basis:
        raise Misuse(f"needs a single column, but got {value.values.shape[1]}.")
    return np.asarray(value.values, dtype=np.float64)


def logical(truth: Mask, unknown: Mask) -> Numeric:
    """Make a logical value, which is missing where it is `unknown`."""
    return Numeric(np.where(unknown, np.nan, truth) if unknown.any() else truth, "logical")


def by_level(factor: Factor, table: Reals, absent: float) -> Reals:
    """Look up each row in a table with an entry for each level. A missing row gets `absent`."""
    codes = factor.codes if factor.codes.dtype.kind == "u" else np.maximum(factor.codes, -1)
    return np.append(table, np.array(absent, dtype=table.dtype))[codes]


def recode(factor: Factor, places: list[int]) -> Integers:
    """Give each row its level's new code. The old array is reused if nothing changes."""
    if places == list(range(len(places))):
        return factor.codes
    return by_level(factor, np.array(places, dtype=np.min_scalar_type(-2 - max(places))), -1)


def relabel(factor: Factor, labels: list[str]) -> Factor:
    """Levels that get the same label become one."""
    places: dict[str, int] = {}
    codes = recode(factor, [places.setdefault(label, len(places)) for label in labels])
    return replace(factor, codes=codes, levels=tuple(places))


def to_factor(value: Value) -> Factor:
    """Make any value a factor. Numbers get R's `as.character` as labels, and keep their order."""
    if isinstance(value, Factor):
        return value
    distinct, codes = _distinct(floats(value, dates=True))
    order: Literal["number", "text"] = "number" if value.kind in ("number", "integer") else "text"
    labels = [_label(number, value.kind) for number in distinct.tolist()]
    return relabel(Factor(codes, (), "text", order), labels)


def _distinct(numbers: Floats) -> tuple[Floats, Integers]:
    """Find the different values in order, and each row's place among them."""
    gaps = np.isnan(numbers)
    with np.errstate(invalid="ignore"):
        small = numbers.astype(np.int16)
    # Many rows of small whole numbers are the usual case, and a look-up beats a search.
    look_up = numbers.size > 10_000 and ((small == numbers) | gaps).all()
    distinct: Reals = np.unique((small if look_up else numbers)[~gaps])
    if len(distinct) > MAX_COLUMNS:
        raise Misuse(too_many_levels(len(distinct)))
    if look_up:
        places = np.zeros(2**16, dtype=np.int16)
        places[distinct] = np.arange(len(distinct))
        codes = places[small]
    else:
        codes = np.searchsorted(distinct, numbers).astype(np.int16)
    return distinct.astype(float), np.where(gaps, np.int16(-1), codes)


def too_many_levels(count: int) -> str:
    return (
        f"has at least {count:,} levels, and the limit is {MAX_COLUMNS:,}. If it names groups, "
        'absorb it, as in "y ~ x | unit". If it identifies rows, leave it out; if it measures '
        "something, use it as a number."
    )


def as_instants(text: Factor, kind: NumericKind) -> Numeric:
    """Read text such as 2024-09-30 or 2024-09-30 14:00 as dates or times."""
    seconds = np.array([_seconds(level) for level in text.levels], dtype=float)
    instants = seconds // SECONDS_A_DAY if kind == "date" else seconds
    return Numeric(by_level(text, instants, np.nan), kind)


def _seconds(text: str) -> float:
    try:
        moment = datetime.fromisoformat(text.strip().replace("/", "-"))
    except ValueError:
        raise Misuse(f'needs a date written as "2024-09-30", but got "{text}".') from None
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _typed(number: float, kind: NumericKind) -> bool | int | float:
    if kind == "logical":
        return bool(number)
    whole = kind == "integer" and abs(number) < 2**31 and number.is_integer()
    return int(number) if whole else number


def _label(number: float, kind: NumericKind) -> str:
    if kind not in ("date", "time"):
        return as_character(_typed(number, kind))
    try:
        elapsed = timedelta(days=number // 1) if kind == "date" else timedelta(seconds=number)
        return str(datetime(1970, 1, 1) + elapsed).removesuffix(" 00:00:00")
    except (OverflowError, ValueError):
        raise Misuse("has a date outside the years 1 to 9999.") from None
