"""Reading a linear combination, such as "0.5*a + 0.5*b". It is parsed, and never run."""

import re
from collections.abc import Callable, Collection
from typing import NamedTuple

from impreg.errors import ImpregError, shown
from impreg.limits import MAX_FORMULA_LENGTH, MAX_MAGNITUDE, MAX_NESTING

_NUMBER = re.compile(r"(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?(?=\s*([-+−*/)]|$))")
_END_OF_NAME = re.compile(r"\s*([-+−*/)]|$)")
_QUOTED = re.compile(r"`[^`]*`|\"[^\"]*\"|'[^']*'")
_SIGNS = {"+": 1.0, "-": -1.0, "−": -1.0}


class _Linear(NamedTuple):
    """A constant plus a weight on each of some names."""

    constant: float
    weights: dict[str, float]

    def times(self, factor: float) -> "_Linear":
        weights = {name: factor * weight for name, weight in self.weights.items()}
        return _Linear(factor * self.constant, weights)


def parse_combination(
    text: str, names: Collection[str], resolve: Callable[[str], str]
) -> dict[str, float]:
    """Return the weight on each name. `resolve` respells any other name, or else refuses it."""
    if len(text) > MAX_FORMULA_LENGTH:
        raise ImpregError(f"A combination may have at most {MAX_FORMULA_LENGTH:,} characters.")
    reader = _Reader(text, names, resolve)
    found = reader.sum(depth=0)
    if reader.next_character():
        raise reader.error(f'it cannot go on with "{reader.next_character()}"')
    if found.constant or not found.weights:
        raise reader.error("it has a constant term. Put that in the threshold or the prior mean")
    return found.weights


class _Reader:
    def __init__(self, text: str, names: Collection[str], resolve: Callable[[str], str]) -> None:
        self._text, self._names, self._resolve, self._at = text, names, resolve, 0
        self._lengths = sorted({len(name) for name in names if name}, reverse=True)

    def error(self, problem: str) -> ImpregError:
        return ImpregError(
            f"{shown(self._text)} is neither a coefficient nor a combination such as "
            f'"0.5*a - b": {problem}.'
        )

    def next_character(self) -> str:
        while self._text[self._at : self._at + 1].isspace():
            self._at += 1
        return self._text[self._at : self._at + 1]

    def sum(self, depth: int) -> _Linear:
        constant, weights = self._product(depth)
        while self.next_character() in _SIGNS:
            term = self._product(depth)  # which reads the sign as its own
            constant += term.constant
            for name, weight in term.weights.items():
                weights[name] = weights.get(name, 0.0) + weight
        return _Linear(constant, weights)

    def _product(self, depth: int) -> _Linear:
        product = self._factor(depth)
        while (operator := self.next_character()) in ("*", "/"):
            self._at += 1
            other = self._factor(depth)
            if other.weights and (product.weights or operator == "/"):
                raise self.error("it is not linear. An interaction is written a:b")
            if operator == "/" and not other.constant:
                raise self.error("it divides by zero")
            if other.weights:
                product = other.times(product.constant)
            else:
                product = product.times(other.constant if operator == "*" else 1 / other.constant)
        return product

    def _factor(self, depth: int) -> _Linear:
        if depth > MAX_NESTING:
            raise self.error(f"it is nested more than {MAX_NESTING} deep")
        character = self.next_character()
        if name := self._known_name():
            return _Linear(0.0, {name: 1.0})
        if character in _SIGNS:
            self._at += 1
            return self._factor(depth + 1).times(_SIGNS[character])
        if number := _NUMBER.match(self._text, self._at):
            self._at = number.end()
            if float(number[0]) > MAX_MAGNITUDE:
                raise self.error(f"a weight must be at most {MAX_MAGNITUDE:g}")
            return _Linear(float(number[0]), {})
        if character != "(":
            return _Linear(0.0, {self._resolve(self._other_name()): 1.0})
        self._at += 1
        inner = self.sum(depth + 1)
        if self.next_character() != ")":
            raise self.error("a bracket is not closed")
        self._at += 1
        return inner

    def _known_name(self) -> str | None:
        """Read the longest name that stands here, since a name may itself hold signs or spaces."""
        for length in self._lengths:
            name = self._text[self._at : self._at + length]
            if name in self._names and _END_OF_NAME.match(self._text, self._at + len(name)):
                self._at += len(name)
                return name
        return None

    def _other_name(self) -> str:
        """Read up to the next operator that is outside brackets and quotes."""
        start, depth = self._at, 0
        while self._at < len(self._text) and (depth or self._text[self._at] not in "+-−*/)"):
            depth += {"(": 1, ")": -1}.get(self._text[self._at], 0)
            quoted = _QUOTED.match(self._text, self._at)
            self._at = quoted.end() if quoted else self._at + 1
        name = self._text[start : self._at].strip()
        if not name:
            raise self.error("a name or number is missing")
        return name[1:-1] if name[0] == name[-1] == "`" and name[1:-1] in self._names else name
