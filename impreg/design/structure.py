"""A design tells how variables become columns, as R's `terms`, `xlevels` and `contrasts` do."""

from collections import Counter
from collections.abc import Sequence

from impreg.errors import ImpregError, listing
from impreg.limits import MAX_COLUMNS
from impreg.plain import Plain

INTERCEPT = "(Intercept)"


class NumericVariable(Plain, frozen=True, tag="numeric"):
    """The variable has one column for each suffix. `basis` marks polynomials and splines."""

    name: str
    suffixes: tuple[str, ...] = ("",)
    basis: bool = False


class Contrasts(Plain, frozen=True):
    """Contrasts code a factor. `matrix` has a row for each level and a column for each suffix."""

    suffixes: tuple[str, ...]
    matrix: tuple[tuple[float, ...], ...]


class FactorVariable(Plain, frozen=True, tag="factor"):
    """Without `contrasts`, each level is compared with the first. `basis` marks polynomial ones."""

    name: str
    levels: tuple[str, ...]
    contrasts: Contrasts | None = None
    basis: bool = False


Variable = NumericVariable | FactorVariable


class Part(Plain, frozen=True):
    """A part is one variable in a term. `full` gives a factor one dummy for every level."""

    variable: int
    full: bool = False


class Term(Plain, frozen=True):
    """A term's columns are the products of its parts' columns. The first part varies fastest."""

    label: str
    parts: tuple[Part, ...]


class Design(Plain, frozen=True):
    """`variables` holds only those that some term uses. `intercept` is that column's name."""

    response: str
    intercept: str | None
    variables: tuple[Variable, ...]
    terms: tuple[Term, ...]

    def suffixes(self, part: Part) -> tuple[str, ...]:
        variable = self.variables[part.variable]
        if isinstance(variable, NumericVariable):
            return variable.suffixes
        if part.full:
            return variable.levels
        return variable.contrasts.suffixes if variable.contrasts else variable.levels[1:]

    def width(self, term: Term) -> int:
        width = 1
        for part in term.parts:
            width *= len(self.suffixes(part))
        return width

    def term_names(self, term: Term) -> list[str]:
        names: list[str] | None = None
        for part in term.parts:
            own = [self.variables[part.variable].name + suffix for suffix in self.suffixes(part)]
            names = own if names is None else [f"{fast}:{slow}" for slow in own for fast in names]
        return names or []

    def check_width(self) -> None:
        """Refuse a design that is too wide, before memory is spent on it."""
        count = sum(map(self.width, self.terms))
        if self.intercept is not None:
            count += 1
        if count > MAX_COLUMNS:
            widest = max(self.terms, key=self.width)
            raise ImpregError(
                f"The model has {count:,} columns, and the limit is {MAX_COLUMNS:,}. "
                f'The widest term is "{widest.label}", with {self.width(widest):,}. '
                'A factor with many levels can be absorbed, as in "y ~ x | unit".'
            )

    def column_names(self) -> tuple[str, ...]:
        self.check_width()
        names = [] if self.intercept is None else [self.intercept]
        for term in self.terms:
            names += self.term_names(term)
        return tuple(names)


def matrix_design(names: Sequence[str], *, has_intercept: bool = False) -> Design:
    """Describe columns that come ready made. With `has_intercept`, the first is all ones."""
    if repeated := [name for name, count in Counter(names).items() if count > 1]:
        raise ImpregError(f"The coefficients' names must differ; {listing(repeated)} is repeated.")
    intercept, others = (names[0], names[1:]) if has_intercept else (None, names)
    if not others:
        return Design("z", intercept, (), ())
    return Design("z", intercept, (NumericVariable("", tuple(others)),), (Term("", (Part(0),)),))


def check_design(design: Design) -> None:
    """Raise ValueError unless the pieces of a design that was read from a file fit together."""
    for term in design.terms:
        if not (term.parts and all(0 <= p.variable < len(design.variables) for p in term.parts)):
            raise ValueError(f'the term "{term.label}" does not match the variables')
    for variable in design.variables:
        if isinstance(variable, FactorVariable) and (contrasts := variable.contrasts):
            shape = [len(contrasts.suffixes)] * len(variable.levels)
            if [len(row) for row in contrasts.matrix] != shape:
                raise ValueError(f'the contrasts of "{variable.name}" do not match its levels')
