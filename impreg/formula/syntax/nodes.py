"""The tree of an R expression. Nodes are compared and hashed by identity."""

from collections.abc import Iterator
from dataclasses import dataclass

# An int is one of R's integers, such as 5L. None is NA.
Scalar = bool | int | float | str | None


@dataclass(frozen=True, eq=False)
class Name:
    name: str


@dataclass(frozen=True, eq=False)
class Constant:
    value: Scalar


@dataclass(frozen=True, eq=False)
class Null:
    """This stands for R's NULL."""


@dataclass(frozen=True, eq=False)
class Prefix:
    """The operator is a sign, a negation, or "(" for a pair of parentheses."""

    operator: str
    operands: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Chain:
    """A chain applies operators of one precedence from the left, so a long sum is not deep."""

    operators: tuple[str, ...]
    operands: tuple["Node", ...]


@dataclass(frozen=True, eq=False)
class Call:
    """`keywords` has an entry for each operand, empty where it is given by position."""

    function: str
    keywords: tuple[str, ...]
    operands: tuple["Node", ...]
    package: str = ""


Node = Name | Constant | Null | Prefix | Chain | Call


def children(node: Node) -> tuple[Node, ...]:
    return node.operands if isinstance(node, Prefix | Chain | Call) else ()


def walk(node: Node) -> Iterator[Node]:
    """Yield a node and everything in it, in the order written."""
    pending = [node]
    while pending:
        node = pending.pop()
        yield node
        pending += reversed(children(node))


def call(function: str, *operands: Node, **named: Node) -> Call:
    return Call(function, ("",) * len(operands) + tuple(named), (*operands, *named.values()))


def vector(*values: Scalar) -> Call:
    return call("c", *map(Constant, values))
