"""The functions that make and rearrange factors."""

import math
from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from typing import Literal

import numpy as np

from impreg.arrays import Integers
from impreg.errors import listing
from impreg.formula.evaluation.values import (
    KIND_NAMES,
    Factor,
    Misuse,
    Numeric,
    Value,
    by_level,
    recode,
    relabel,
)
from impreg.formula.functions.elementwise import spelled_number
from impreg.formula.functions.identifiers import as_labels
from impreg.formula.functions.settings import Setting, flag, texts, whole

_TRUTHS = {"false": 0.0, "true": 1.0}


def factor(
    x: Value,
    levels: Setting | None = None,
    labels: Setting | None = None,
    ordered: Setting | None = None,
) -> Factor:
    is_ordered = x.kind == "ordered" if ordered is None else flag(ordered, "ordered")
    text = replace(as_labels(x), kind="ordered" if is_ordered else "factor")
    if levels is not None:
        wanted = texts(levels)
        if len(set(wanted)) < len(wanted):
            raise Misuse("has the same level twice.")
        # R's 100000L and 1e5 are one number with two labels, and both must find it.
        places = _places(text, wanted, by_number=x.kind in ("number", "integer"))
        text = Factor(recode(text, places), tuple(wanted), text.kind, "declared")
    elif labels is None and text.order == "declared":
        text = replace(text, order="present")
    if labels is None:
        return text
    names, count = texts(labels), len(text.levels)
    if len(names) == 1 and count != 1:
        names = [f"{names[0]}{place + 1}" for place in range(count)]
    if len(names) != count:
        raise Misuse(f"has {len(names)} labels for {count} levels: {listing(text.levels)}.")
    return relabel(text, names)


def as_factor(x: Value) -> Value:
    return x if x.kind in ("factor", "ordered") else factor(x)


def as_ordered(x: Value) -> Value:
    return x if x.kind == "ordered" else factor(x, ordered=(True,))


def relevel(x: Value, ref: Setting) -> Factor:
    """Text is taken as a factor, since a file cannot declare one."""
    if isinstance(x, Numeric) or x.kind == "ordered":
        raise Misuse(
            f"needs an unordered factor, but got {KIND_NAMES[x.kind]}. "
            'Write relevel(factor(x, ordered = FALSE), ref = "level").'
        )
    if names_a_level(ref):
        level = str(ref[0])
    else:
        level = x.levels[whole(ref, "ref (or a level in quotes)", 1, len(x.levels)) - 1]
    return replace(x, kind="factor", first=(level, *x.first))


def names_a_level(ref: Setting) -> bool:
    return len(ref) == 1 and isinstance(ref[0], str)


def fix_levels(x: Value, levels: Setting, ordered: Setting) -> Factor:
    """Fix a recipe's levels, where their positions matter. Unlike `factor`, this refuses others."""
    known = tuple(texts(levels))
    kind: Literal["ordered", "factor"] = "ordered" if flag(ordered, "ordered") else "factor"
    return Factor(known_codes(x, known), known, kind, "declared")


def known_codes(x: Value, levels: tuple[str, ...]) -> Integers:
    """Give codes into a fit's levels, for values that may have arrived as another type."""
    text = as_labels(x)
    if text.order == "number":
        _check_numbers_tell_apart(text, levels)
    places = _places(text, levels, by_number=True)
    if -1 in places:
        unseen = text.codes[by_level(text, np.array(places) < 0, False)]
        if unseen.size:
            new = listing(text.levels[code] for code in np.unique(unseen))
            raise Misuse(
                f"has the level {new}, which the fit never saw. It has: {listing(levels)}."
            )
    return recode(text, places)


def exact_codes(text: Factor, levels: tuple[str, ...]) -> Integers:
    """Give codes into `levels`. Other values count as missing."""
    return recode(text, _places(text, levels, by_number=False))


def _check_numbers_tell_apart(numbers: Factor, levels: tuple[str, ...]) -> None:
    """Refuse a number that several levels spell, as 1.1 is both "1.1" and "1.10"."""
    spellings: dict[float | Decimal, list[str]] = {}
    for level in levels:
        spellings.setdefault(_number_spelled(level), []).append(level)
    for label in numbers.levels:
        if len(candidates := spellings.get(_number_spelled(label), [])) > 1:
            raise Misuse(
                f"has the number {label}, which could be any of the levels {listing(candidates)}. "
                "Give the column as text; for a file, name it in the option text."
            )


def _places(text: Factor, levels: Sequence[str], by_number: bool) -> list[int]:
    """Give each level's place, or -1. By number, 1 finds "1.0" unless another level is also 1."""
    exact = {level: place for place, level in enumerate(levels)}
    places = [exact.get(level, -1) for level in text.levels]
    if not (by_number and -1 in places):
        return places
    by_value: dict[float | Decimal, int] = {}
    for level, place in exact.items():
        number = _number_spelled(level)
        by_value[number] = -1 if number in by_value else place
    return [
        place if place >= 0 else by_value.get(_number_spelled(level), -1)
        for level, place in zip(text.levels, places, strict=True)
    ]


def _number_spelled(label: str) -> float | Decimal:
    """Give the number that a label spells, or else a NaN that equals no other, even as a key."""
    number = _TRUTHS.get(label.lower(), spelled_number(label))
    if not math.isfinite(number):
        return float("nan")
    # Long codes that differ only past a double's digits are different codes.
    return number if abs(number) < 2**53 else Decimal(label)
