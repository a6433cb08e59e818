"""From a formula's text to its terms and the columns that they use."""

from dataclasses import dataclass
from functools import lru_cache

from impreg.data import Table
from impreg.errors import ImpregError, shown
from impreg.formula.absorbed import GroupTerm, split_at_bar
from impreg.formula.evaluation.columns import resolve_all
from impreg.formula.evaluation.expressions import CONSTANTS, column_names
from impreg.formula.syntax.deparse import deparse
from impreg.formula.syntax.nodes import Chain, Name, Node, walk
from impreg.formula.syntax.parser import BAR_ADVICE, parse
from impreg.formula.syntax.terms import Terms, expand
from impreg.limits import MAX_COLUMNS, MAX_FORMULA_LENGTH, MAX_NESTING


@dataclass(frozen=True)
class ParsedFormula:
    """A formula has its terms, its text as R prints it, and the `names` that it looks up."""

    text: str
    terms: Terms
    names: tuple[str, ...]
    has_dot: bool
    absorbed: tuple[GroupTerm, ...]


def parse_formula(text: object, table: Table) -> tuple[ParsedFormula, dict[str, str]]:
    """Parse a formula, and find the table's spelling of each column that it uses."""
    if not isinstance(text, str):
        raise ImpregError(f'formula must be text such as "y ~ x + g"; got {shown(text)}.')
    formula = _parsed(text, ())
    columns = resolve_all(table, formula.names, CONSTANTS)
    if not formula.has_dot:
        return formula, columns
    taken = [formula.terms.variables[0], *_variables(formula.absorbed)]
    left = {columns.get(name) for node in taken for name in column_names(node)}
    # A column that the formula spells in its own way must be the same variable in the dot.
    written = {column: name for name, column in columns.items()}
    dot = {written.get(column, column): column for column in table.names if column not in left}
    return _parsed(text, tuple(dot)), columns | dot


@lru_cache(maxsize=32)
def _parsed(text: str, dot: tuple[str, ...]) -> ParsedFormula:
    tree = parse(text, MAX_FORMULA_LENGTH, MAX_NESTING)
    if isinstance(tree, Chain) and tree.operators.count("~") > 1:
        raise ImpregError(f'A formula can have one "~", but this has more. {BAR_ADVICE}')
    if not (isinstance(tree, Chain) and tree.operators == ("~",)):
        raise ImpregError(
            f'formula must have a response, one "~" and predictors, as in "y ~ x + g"; '
            f"got {shown(text)}."
        )
    response, right = tree.operands
    right, absorbed = split_at_bar(right)
    terms = expand(response, right, dot)
    if len(terms.terms) > MAX_COLUMNS:
        raise ImpregError(
            f"The formula has {len(terms.terms):,} terms, and the limit is {MAX_COLUMNS:,} columns."
        )
    variables = [*terms.variables, *_variables(absorbed)]
    names = dict.fromkeys(name for node in variables for name in column_names(node))
    has_dot = any(isinstance(node, Name) and node.name == "." for node in walk(right))
    return ParsedFormula(deparse(tree, exact=True), terms, tuple(names), has_dot, absorbed)


def _variables(absorbed: tuple[GroupTerm, ...]) -> list[Node]:
    return [variable for term in absorbed for variable in term.variables]
