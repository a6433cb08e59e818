"""Evaluating an expression's tree on some rows. Nothing here can reach Python's own eval."""

import math
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import numpy as np

from impreg.arrays import Mask
from impreg.errors import ImpregError
from impreg.formula.evaluation import operators
from impreg.formula.evaluation.values import (
    Misuse,
    Numeric,
    Value,
    array_of,
    missing,
    of_scalar,
    to_scalar,
)
from impreg.formula.functions.catalogue import is_setting, look_up, match_arguments
from impreg.formula.functions.settings import Setting, whole
from impreg.formula.syntax.deparse import deparse
from impreg.formula.syntax.nodes import (
    Call,
    Chain,
    Constant,
    Name,
    Node,
    Null,
    Prefix,
    Scalar,
    walk,
)
from impreg.limits import MAX_COLUMNS, MAX_FORMULA_LENGTH

# As in R, a column of the same name comes first.
CONSTANTS: dict[str, Scalar] = {"T": True, "F": False, "pi": math.pi}


@contextmanager
def blaming(node: Node) -> Iterator[None]:
    """Give a `Misuse` its subject. NumPy's warnings are off: NaN and Inf are dealt with later."""
    try:
        with np.errstate(all="ignore"):
            yield
    except Misuse as misuse:
        raise misuse.about(node) from None


def column_names(node: Node) -> Iterator[str]:
    """Yield the names that an expression looks up, and refuse whatever it may not do."""
    match node:
        case Name(name):
            yield name
        case Chain(signs) if signs[0] == ":":
            raise ImpregError(f'"{deparse(node)}" cannot be computed. For a product, write "*".')
        case Null() | Prefix("~") | Chain(("~", *_)):
            raise ImpregError(f'"{deparse(node)}" is not a value. A formula has one "~".')
        case Prefix(_, (operand,)):
            yield from column_names(operand)
        case Chain(signs, operands):
            for sign, operand in zip(("", *signs), operands, strict=True):
                if sign == "%in%":
                    with blaming(node):
                        evaluate_setting(operand)
                else:
                    yield from column_names(operand)
        case Call():
            with blaming(node):
                data, _ = arguments(node)
            for operand in data.values():
                yield from column_names(operand)


def arguments(call: Call) -> tuple[dict[str, Node], dict[str, Setting]]:
    """Split a call's arguments into those computed from rows, and settings by Python name."""
    data, settings = {}, {}
    for name, operand in match_arguments(call).items():
        if is_setting(call, name):
            settings[name.lower().replace(".", "_")] = evaluate_setting(operand)
        else:
            data[name] = operand
    return data, settings


def evaluate_setting(node: Node) -> Setting:
    """Evaluate an argument that must be made of constants, such as `c(1, 2)` or `1:3`."""
    match node:
        case Constant(value):
            return (value,)
        case Null() | Call("numeric" | "integer" | "character", _, (Constant(0),), ""):
            return ()
        case Prefix("(", (inner,)):
            return evaluate_setting(inner)
        case Call("c" | "list", _, operands, ""):
            values: list[Scalar] = []
            for operand in operands:
                values += evaluate_setting(operand)
                if len(values) > MAX_FORMULA_LENGTH:
                    raise Misuse(f"lists more than {MAX_FORMULA_LENGTH:,} values.")
            return tuple(values)
        case Chain((":",), ends):
            start, end = (whole(evaluate_setting(each), '":"', -(2**31), 2**31) for each in ends)
            if abs(end - start) >= MAX_COLUMNS:
                raise Misuse(f"has a range of more than {MAX_COLUMNS:,} values.")
            return tuple(range(start, end + 1) if start <= end else range(start, end - 1, -1))
    if any(map(_has_settings, walk(node))):
        raise Misuse(f'needs a plain constant where it has "{deparse(node)[:80]}".')
    for name in column_names(node):
        if name not in CONSTANTS:
            raise Misuse(
                f'needs a constant where it has "{name}". Write the value out, with text in quotes.'
            )
    return (to_scalar(Scope({}, 0).compute(node)),)


def _has_settings(node: Node) -> bool:
    if isinstance(node, Call):
        return bool(look_up(node).settings or look_up(node).named)
    return isinstance(node, Chain) and "%in%" in node.operators


class Scope:
    """A scope holds one chunk's columns by the formula's names, and what is computed from them."""

    def __init__(self, columns: Mapping[str, Value], rows: int, first_row: int = 0) -> None:
        self.columns = columns
        self.rows = rows
        self.first_row = first_row
        self.warnings: dict[str, None] = {}
        self._variables: dict[Node, Value] = {}
        self._undefined: list[tuple[Node, Mask]] = []

    def variable(self, node: Node) -> Value:
        """Give a variable's value in each row. It is computed only once."""
        if isinstance(node, Name) and node.name in self.columns:
            return self.columns[node.name]
        if node not in self._variables:
            with blaming(node):
                value = self.compute(node)
                if not array_of(value).ndim:
                    raise Misuse("is a constant, where a column of the data is needed.")
            self._variables[node] = value
            while self._undefined:
                cause, rows = self._undefined.pop()
                # ifelse(x > 0, log(x), 0) loses no row, and so needs no warning.
                if (rows & missing(value)).any():
                    message = f'"{deparse(cause)}" is not a number (NaN) in some rows'
                    self.warnings[f"{message}, which therefore count as missing."] = None
        return self._variables[node]

    def compute(self, node: Node) -> Value:
        if node in self._variables:
            return self._variables[node]
        if isinstance(node, Name):
            return self.columns.get(node.name) or of_scalar(CONSTANTS[node.name])
        if isinstance(node, Constant):
            return of_scalar(node.value)
        with blaming(node):
            if isinstance(node, Call):
                return self._call(node)
            assert not isinstance(node, Null)  # refused by column_names
            value = self.compute(node.operands[0])
            if isinstance(node, Prefix):
                return operators.prefix(node.operator, value)
            for operator, operand in zip(node.operators, node.operands[1:], strict=True):
                if operator == "%in%":
                    value = operators.member(value, evaluate_setting(operand))
                else:
                    value = operators.infix(operator, value, self.compute(operand))
            return value

    def _call(self, call: Call) -> Value:
        function = look_up(call)
        data, settings = arguments(call)
        values = [self.compute(operand) for operand in data.values()]
        result = function.apply(*values, **settings)
        if function.partial_domain and isinstance(result, Numeric):
            undefined = missing(result)
            if undefined.any():
                for value in values:
                    undefined = undefined & ~missing(value)
                self._undefined.append((call, undefined))
        return result
