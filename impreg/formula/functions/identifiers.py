"""Numbers as labels, where they may be identifiers with more than the 15 digits that R prints."""

from dataclasses import replace
from decimal import Decimal

import numpy as np

from impreg.formula.evaluation.values import Factor, Misuse, Value, missing, to_factor
from impreg.formula.syntax.deparse import as_character

_LEAST_LONG = 1e15
_LEAST_INEXACT = 2**53  # from here on, neighbouring whole numbers share a double


def as_labels(value: Value) -> Factor:
    """Label values as R does, but keep long numbers apart, or refuse those that lost digits."""
    text = to_factor(value)
    if isinstance(value, Factor) or text.order != "number":
        return text
    if not any(_LEAST_LONG <= abs(float(level)) < np.inf for level in text.levels):
        return text
    numbers = value.values
    distinct = np.unique(numbers[~missing(value)])
    if numbers.dtype.kind == "f":
        largest = np.abs(distinct[np.isfinite(distinct)]).max()
        if largest >= _LEAST_INEXACT:
            raise Misuse(
                f"has floating-point numbers as large as {largest:.3g}, which may have lost their "
                "last digits, so different values could become one level. Give identifiers as "
                "text, or divide a measurement by its unit."
            )
    places = np.searchsorted(distinct, numbers)
    short_codes = np.zeros(len(distinct) + 1, dtype=np.int64)
    short_codes[places] = text.codes
    levels: dict[str, int] = {}
    codes = []
    for number, code in zip(distinct.tolist(), short_codes, strict=False):
        label = _in_full(number) if abs(number) >= _LEAST_LONG else text.levels[code]
        codes.append(levels.setdefault(label, len(levels)))
    return replace(text, codes=np.array([*codes, -1])[places], levels=tuple(levels))


def _in_full(number: float) -> str:
    """Keep R's label, such as 1e+17, only if it is exactly the number."""
    label = as_character(float(number))
    return label if Decimal(label) == number else f"{Decimal(number):f}"
