"""What follows a formula's bar: the absorbed effects, written as in fixest."""

from dataclasses import dataclass

from impreg.errors import ImpregError
from impreg.formula.syntax.deparse import deparse
from impreg.formula.syntax.nodes import Call, Chain, Name, Node, walk
from impreg.formula.syntax.parser import BAR_ADVICE


@dataclass(frozen=True)
class GroupTerm:
    """Rows are in one group if they agree in all the `variables`. `parts` has their names."""

    name: str
    parts: tuple[str, ...]
    variables: tuple[Node, ...]

    @classmethod
    def of_column(cls, name: str) -> "GroupTerm":
        return cls(name, (name,), (Name(name),))


def split_at_bar(right: Node) -> tuple[Node, tuple[GroupTerm, ...]]:
    """Divide a formula's right side into its predictors and its absorbed effects."""
    if not (isinstance(right, Chain) and right.operators[0] == "|"):
        return right, ()
    if len(right.operands) > 2:
        raise ImpregError(f'A formula can have one "|", but this has more. {BAR_ADVICE}')
    predictors, effects = right.operands
    terms = [_effect(term) for term in _joined_by("+", effects)]
    return predictors, tuple({term.name: term for term in terms}.values())


def _effect(term: Node) -> GroupTerm:
    variables = _joined_by("^", term)
    has_dot = any(isinstance(node, Name) and node.name == "." for node in walk(term))
    if has_dot or not all(isinstance(variable, Name | Call) for variable in variables):
        raise ImpregError(
            f'"{deparse(term)}" cannot be absorbed. After the "|", name columns, as in '
            '"y ~ x | unit + year", and write a^b for their combinations. For a logical or, '
            "write I(a | b)."
        )
    parts = tuple(each.name if isinstance(each, Name) else deparse(each) for each in variables)
    return GroupTerm("^".join(parts), parts, tuple(map(_without_factor, variables)))


def _joined_by(operator: str, node: Node) -> list[Node]:
    if isinstance(node, Chain) and set(node.operators) == {operator}:
        return [each for operand in node.operands for each in _joined_by(operator, operand)]
    return [node]


def _without_factor(node: Node) -> Node:
    """Any column is taken as a factor here, and `factor` itself would limit its levels."""
    match node:
        case Call("factor" | "as.factor", ("",), (inner,)):
            return inner
    return node
