"""Reading the values of flags: ranges, named ranges, matrices and linear combinations."""

import re
from argparse import ArgumentTypeError
from collections.abc import Iterable
from typing import TypeVar

from impreg.errors import ImpregError
from impreg.likelihood.coefficients import Coefficients
from impreg.priors.prior import Stated

T = TypeVar("T")

# An = within a name has a space or another operator before it, as R writes it.
_WEIGHT = re.compile(r"(?<![\s=<>!])=([-+−]?[\d.]+(?:[eE][-+]?\d+)?)(?:,|$)")


def read_number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        raise ArgumentTypeError(f'"{text}" is not a number') from None


def read_sd(text: str) -> float:
    sd = read_number(text)
    if not sd > 0:
        raise ArgumentTypeError(f'"{text}" is not a positive number')
    return sd


def read_range(text: str) -> Stated:
    ends = text.split(":")
    if len(ends) > 2 or "," in text or not all(ends):
        raise ArgumentTypeError(f'"{text}" is neither a number nor LOWER:UPPER')
    if len(ends) == 1:
        return read_number(text)
    return read_number(ends[0]), read_number(ends[1])


def named_range(text: str) -> tuple[str, Stated]:
    name, _, value = text.rpartition("=")  # The name itself may hold = and :.
    if not name:
        raise ArgumentTypeError(f'"{text}" is neither NAME=NUMBER nor NAME=LOWER:UPPER')
    return name.strip(), read_range(value)


def optionally_named_range(text: str) -> tuple[str, Stated]:
    """Read NAME=RANGE, or a bare range, whose name is then empty."""
    name, _, value = text.rpartition("=")
    return name.strip(), read_range(value)


def named_number(text: str) -> tuple[str, float]:
    """Read NAME=NUMBER, or a bare number, whose name is then empty."""
    name, _, value = text.rpartition("=")
    return name.strip(), read_number(value)


def sigma(text: str) -> float | str:
    if text in ("residuals", "default"):
        return text
    try:
        return read_number(text)
    except ArgumentTypeError:
        raise ArgumentTypeError(f'"{text}" is not a number, "residuals" or "default"') from None


def matrix(text: str) -> list[list[float]]:
    return [[read_number(entry) for entry in row.split(",")] for row in text.split(";")]


def sheet(text: str) -> str | int:
    """Read a sheet's number or name. A year such as 2024 is a name."""
    return int(text) if text.isdecimal() and len(text) < 4 else text


def quantity(text: str) -> str | dict[str, float]:
    """Read a coefficient's name, a combination as text, or NAME=WEIGHT,NAME=WEIGHT."""
    pieces = _WEIGHT.split(text)  # Names and weights alternate, and then comes what is left.
    if len(pieces) == 1:
        return text
    if pieces[-1]:
        raise ArgumentTypeError(f'"{pieces[-1]}" has no weight; write NAME=WEIGHT,NAME=WEIGHT')
    pairs = zip(map(str.strip, pieces[:-1:2]), map(read_number, pieces[1::2]), strict=True)
    try:
        return mapping(pairs, "the combination") or {}
    except ImpregError as error:
        raise ArgumentTypeError(str(error).rstrip(".")) from None


def label(what: str | dict[str, float], coefficients: Coefficients) -> str:
    """Name a combination, such as "a - 0.5 b". The name is never that of a coefficient."""
    if isinstance(what, str) and not coefficients.has(what.strip()):
        return what.strip()
    weights = {what: 1.0} if isinstance(what, str) else what
    terms = []
    for name, weight in weights.items():
        size = "" if abs(weight) == 1 and len(weights) > 1 else f"{abs(weight):g} "
        part = name if coefficients.has(name) else f"({name})"
        terms.append(f"{'-' if weight < 0 else '+'} {size}{part}")
    return " ".join(terms).removeprefix("+ ")


def mapping(pairs: Iterable[tuple[str, T]] | None, flag: str) -> dict[str, T] | None:
    """Gather the values of a repeated flag by name. Return None if it was not given."""
    named: dict[str, T] = {}
    for name, value in pairs or ():
        if name in named:
            raise ImpregError(f'{flag} names "{name}" twice.' if name else f"{flag} is repeated.")
        named[name] = value
    return named or None


def one_or_by_name(pairs: Iterable[tuple[str, T]], flag: str) -> T | dict[str, T]:
    """Gather a flag that is given either once without a name, or once for each name."""
    named = mapping(pairs, flag) or {}
    if "" not in named:
        return named
    if len(named) > 1:
        raise ImpregError(f"Give {flag} once without a name, or else always as NAME=VALUE.")
    return named[""]
