"""Finding coefficients by the names that users give, and saying what a factor's columns mean."""

from collections import Counter
from functools import cached_property

import numpy as np

from impreg.arrays import Floats, Mask
from impreg.errors import ImpregError, shown, unknown_name
from impreg.frame.columns import term_places
from impreg.frame.design import Design, FactorVariable, Term
from impreg.inference.arguments import by_name, number


class Coefficients:
    """A column's *place* counts every column; its *position* counts the estimable ones."""

    def __init__(self, design: Design, estimable: Mask | None = None) -> None:
        self.design, self.names = design, design.column_names()
        self.estimable = np.ones(len(self.names), dtype=bool) if estimable is None else estimable
        self.positions = self.estimable.cumsum() - 1
        self._places = {name: place for place, name in enumerate(self.names)}

    @cached_property
    def aliased(self) -> tuple[str, ...]:
        return tuple(self.names[place] for place in np.flatnonzero(~self.estimable))

    def place(self, name: str) -> int:
        if name not in self._places:
            known = self._terms[name][1] if name in self._terms else slice(None)
            owner = f'The term "{name}"' if name in self._terms else "The model"
            raise unknown_name("coefficient", name, self.names[known], owner)
        if len(self._places) < len(self.names) and Counter(self.names)[name] > 1:
            raise ImpregError(
                f'Several coefficients are called "{name}". Rename a column or level.'
            )
        return self._places[name]

    def places(self, key: str) -> range:
        """Of a coefficient, or of all the columns of a term."""
        if key in self._terms and key not in self._places:
            return range(len(self.names))[self._terms[key][1]]
        return range(self.place(key), self.place(key) + 1)

    def is_basis_term(self, key: str) -> bool:
        """Whether the key stands for polynomial, spline or ordered-factor columns."""
        if key in self._places or key not in self._terms:
            return False
        parts = self._terms[key][0].parts
        return any(self.design.variables[part.variable].basis and not part.full for part in parts)

    def combination(self, what: object) -> Floats:
        """The weights on the estimable coefficients, shaped (1, p)."""
        weights = {what: 1} if isinstance(what, str) else by_name(what, "what", '{"a": 1, "b": -1}')
        row = np.zeros((1, self.positions[-1] + 1))
        for name, value in weights.items():
            place, weight = self.place(name), number(value, f'The weight of "{name}"')
            if self.estimable[place]:
                row[0, self.positions[place]] = weight
            elif weight:
                raise ImpregError(
                    f'"{name}" is collinear with other columns, so it has no estimate.'
                )
        if not np.abs(row).max() > 1e-60:
            raise ImpregError(f"what must give some coefficient a weight; got {shown(what)}.")
        return row

    def thresholds(self, threshold: object) -> Floats:
        """One for every column, from a number or a mapping by name."""
        if not hasattr(threshold, "items"):
            return np.full(len(self.names), number(threshold, "threshold"))
        values = np.zeros(len(self.names))
        named = by_name(threshold, "threshold", '{"x": 4}')
        for key in sorted(named, key=lambda key: key in self._places):  # a column beats its term
            values[self.places(key)] = number(named[key], f'threshold["{key}"]')
        return values

    @cached_property
    def meanings(self) -> dict[str, str]:
        """Such as "FT minus Cont", for the columns of a factor's main effect."""
        meanings: dict[str, str] = {}
        for term, place in self._terms.values():
            part = term.parts[0]
            factor = self.design.variables[part.variable]
            if len(term.parts) == 1 and isinstance(factor, FactorVariable):
                words = (
                    [f"level {level}" for level in factor.levels] if part.full else _words(factor)
                )
                meanings.update(zip(self.names[place], words, strict=False))
        return meanings

    @cached_property
    def reference_levels(self) -> dict[str, str]:
        coded = {
            part.variable for term in self.design.terms for part in term.parts if not part.full
        }
        return {
            variable.name: variable.levels[reference]
            for index, variable in enumerate(self.design.variables)
            if index in coded and isinstance(variable, FactorVariable)
            if (reference := _reference(variable)) is not None
        }

    @cached_property
    def _terms(self) -> dict[str, tuple[Term, slice]]:
        pairs = zip(self.design.terms, term_places(self.design), strict=True)
        return {term.label: (term, place) for term, place in pairs}


def _odd_level(factor: FactorVariable, value: float) -> int | None:
    """The level coded `value` throughout, if each other level has a dummy of its own, in order."""
    assert factor.contrasts is not None
    matrix = np.array(factor.contrasts.matrix)
    for level in np.flatnonzero((matrix == value).all(axis=1)):
        if np.array_equal(np.delete(matrix, level, axis=0), np.eye(len(matrix) - 1)):
            return int(level)
    return None


def _reference(factor: FactorVariable) -> int | None:
    return 0 if factor.contrasts is None else _odd_level(factor, 0)


def _words(factor: FactorVariable) -> list[str]:
    if (odd := _reference(factor)) is not None:
        baseline = factor.levels[odd]
    elif (odd := _odd_level(factor, -1)) is not None:
        baseline = "the mean of the levels"
    else:
        return []
    return [
        f"{level} minus {baseline}" for index, level in enumerate(factor.levels) if index != odd
    ]
