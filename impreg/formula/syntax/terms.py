"""The algebra of a formula's right side: R's `terms`, with its order and its coding rule."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from impreg.errors import ImpregError
from impreg.formula.syntax.deparse import deparse
from impreg.formula.syntax.nodes import Call, Chain, Constant, Name, Node, Null, Prefix
from impreg.formula.syntax.parser import BAR_ADVICE
from impreg.limits import MAX_TERMS

_Term = frozenset[int]
_Terms = dict[_Term, None]  # a set that keeps its order
_OPERATORS = {"+", "-", "*", "/", ":", "^", "%in%"}
# Bounds the time spent on a formula that keeps making and removing the same terms.
_MOST_STEPS = 200 * MAX_TERMS


@dataclass(frozen=True)
class Terms:
    """`variables` has the response first, and also those that were only subtracted.

    A term lists its variables, each with whether a factor there needs a dummy for every level.
    """

    variables: tuple[Node, ...]
    labels: tuple[str, ...]
    terms: tuple[tuple[tuple[int, bool], ...], ...]
    offsets: tuple[int, ...]
    intercept: bool
    warnings: tuple[str, ...]


def expand(response: Node, right: Node, dot: Sequence[str]) -> Terms:
    """Expand a formula into terms. `dot` names the columns that a "." stands for."""
    algebra = _Algebra(dot)
    algebra.variable(response)
    found = algebra.terms(right, adding=True)
    variables, labels = tuple(algebra.nodes), tuple(algebra.places)
    offsets = frozenset(
        place
        for place, node in enumerate(variables)
        if place and isinstance(node, Call) and node.function == "offset"
    )
    if any(len(term) > 1 and term & offsets for term in found):
        algebra.warnings.append("An interaction with an offset is left out, as it is in R.")
    terms = _coded(sorted((term for term in found if not term & offsets), key=len))
    if frozenset([0]) in found:
        terms.remove(((0, False),))
        algebra.warnings.append(
            f'The response "{labels[0]}" is also on the right of the formula, and is left out '
            "there, as it is in R."
        )
    warnings = tuple(dict.fromkeys(algebra.warnings))
    return Terms(
        variables, labels, tuple(terms), tuple(sorted(offsets)), algebra.intercept, warnings
    )


def _coded(terms: list[_Term]) -> list[tuple[tuple[int, bool], ...]]:
    """A factor gets contrasts if the rest of its term lies within some earlier term."""
    holders: defaultdict[int, set[int]] = defaultdict(set)
    earlier: set[_Term] = {frozenset()}

    def covered(rest: _Term) -> bool:
        return rest in earlier or bool(set.intersection(*(holders[each] for each in rest)))

    coded = []
    for place, term in enumerate(terms):
        coded.append(tuple((each, not covered(term - {each})) for each in sorted(term)))
        earlier.add(term)
        for each in term:
            holders[each].add(place)
    return coded


class _Algebra:
    def __init__(self, dot: Sequence[str]) -> None:
        self.dot = dot
        self.places: dict[str, int] = {}
        self.nodes: list[Node] = []
        self.intercept = True
        self.warnings: list[str] = []
        self.steps = 0

    def variable(self, node: Node) -> _Term:
        place = self.places.setdefault(deparse(node), len(self.nodes))
        if place == len(self.nodes):
            self.nodes.append(node)
        return frozenset([place])

    def add(self, terms: _Terms, more: Iterable[_Term]) -> _Terms:
        for term in more:
            terms[term] = None
            self.steps += 1 + len(term) ** 2 // 64
            if len(terms) > MAX_TERMS or self.steps > _MOST_STEPS:
                raise ImpregError(
                    f"The formula expands past the limit of {MAX_TERMS:,} terms. "
                    "Use a lower power, or fewer variables in its interactions."
                )
        return terms

    def terms(self, node: Node, adding: bool) -> _Terms:
        match node:
            case Name("."):
                return self.add({}, (self.variable(Name(name)) for name in self.dot))
            case Null():
                return {}
            case Constant(value):
                if value not in (0, 1):
                    raise ImpregError(
                        f"{deparse(node)} cannot be a term of a formula. Write arithmetic inside "
                        "I(), as in I(2 * x), and an unusual name in backticks, as in `my x`."
                    )
                self.intercept = bool(value) == adding
                return {}
            case Prefix("(" | "+", (inner,)):
                return self.terms(inner, adding)
            case Prefix("-", (inner,)):
                self.terms(inner, not adding)
                return {}
            case Chain(("^",), (base, exponent)):
                return self.power(self.terms(base, adding), exponent, node)
            case Chain(operators, (first, *others)) if _OPERATORS.issuperset(operators):
                left = self.terms(first, adding)
                for operator, other in zip(operators, others, strict=True):
                    right = self.terms(other, not adding if operator == "-" else adding)
                    left = self.combine(operator, left, right)
                return left
            case Chain(("|", *_)):
                raise ImpregError(f'"{deparse(node)}" cannot be a term. {BAR_ADVICE}')
        return {self.variable(node): None}

    def combine(self, operator: str, left: _Terms, right: _Terms) -> _Terms:
        if operator == "+":
            return self.add(left, right)
        if operator == "-":
            for term in right:
                left.pop(term, None)
            return left
        if not left:  # so in R "1 * x" has no terms
            return left
        if operator == "%in%":
            return self.products(left, [frozenset().union(*right)])
        if operator == "/":
            return self.add(left, self.products([frozenset().union(*left)], right))
        products = self.products(left, right)
        return products if operator == ":" else self.add(self.add(left, right), products)

    def products(self, left: Iterable[_Term], right: Iterable[_Term]) -> _Terms:
        return self.add({}, (one | other for one in left for other in right))

    def power(self, base: _Terms, exponent: Node, whole: Node) -> _Terms:
        value = exponent.value if isinstance(exponent, Constant) else None
        if not (isinstance(value, int | float) and 2 <= value < 2**31):
            raise ImpregError(
                f'In "{deparse(whole)}", the power of terms must be a whole number from 2. '
                f"For arithmetic, write I({deparse(whole)})."
            )
        if len(base) == 1:
            self.warnings.append(
                f'In a formula "{deparse(whole)}" crosses a term with itself, which changes '
                f"nothing. For a power, write I({deparse(whole)})."
            )
        result = base
        for _ in range(int(value) - 1):
            previous, result = result, self.products(base, result)
            if list(previous) == list(result):
                break
        return result
