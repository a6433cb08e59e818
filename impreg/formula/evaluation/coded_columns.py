"""Choosing how to read a column that has two readings, from how the formula uses it.

Numbers with value labels are either numbers or categories. Stata's periods, such as months, are
either counts or dates. The recipe records the choice, so new rows are read in the same way.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from impreg.data import Table
from impreg.data.columns import Column, LabelledNumbers, LabelledText, Labels, Periods
from impreg.design.recipe import ColumnKind
from impreg.errors import ImpregError, listing, warn
from impreg.formula.evaluation.expressions import evaluate_setting
from impreg.formula.functions.catalogue import is_setting, match_arguments
from impreg.formula.syntax.deparse import as_character, deparse
from impreg.formula.syntax.nodes import Call, Chain, Constant, Name, Node, Prefix, call, vector
from impreg.formula.syntax.terms import Terms

# A "predictor" is a column by itself on the right side. "any" is a use that every reading serves.
_Role = Literal["number", "categories", "text", "date", "predictor", "any"]
_LABEL_ROLES = {"categories", "text", "predictor"}
_FACTOR_FUNCTIONS = ("factor", "as.factor", "ordered", "as.ordered", "relevel", "as.character")
_COMPARISONS = ("==", "!=", "<", "<=", ">", ">=")


@dataclass(frozen=True)
class _Use:
    """A use is one place that names a column. A "text" use compares it with its `texts`."""

    node: Name
    role: _Role
    texts: tuple[str, ...] = ()


def choose_readings(
    terms: Terms, weights: Name | None, table: Table, spellings: Mapping[str, str]
) -> tuple[Sequence[Node], dict[str, ColumnKind]]:
    """Give the formula's variables, and the kind of each column that has two readings.

    A column that is used both as numbers and as categories is read as numbers, and its labels
    are written into the variables that need them.
    """
    if table.path is None:  # only files have such columns
        return terms.variables, {}
    head = table.head(list(dict.fromkeys(spellings.values())))
    columns = {name: head.columns[spelling] for name, spelling in spellings.items()}
    coded = (LabelledNumbers, LabelledText, Periods)
    if not any(isinstance(column, coded) for column in columns.values()):
        return terms.variables, {}

    roles: dict[int, _Role] = {place: "predictor" for term in terms.terms for place, _ in term}
    roles |= dict.fromkeys((0, *terms.offsets), "number")
    uses = [_Use(weights, "number")] if weights else []
    for place, variable in enumerate(terms.variables):
        uses += _uses(variable, roles.get(place, "any"), columns)

    kinds: dict[str, ColumnKind] = {}
    replacements: dict[Node, Node] = {}
    for name, column in columns.items():
        own_uses = [use for use in uses if use.node.name == name]
        if isinstance(column, Periods):
            kinds[name] = _period_kind(name, column, own_uses)
        elif isinstance(column, LabelledText):
            _refuse_codes_as_text(name, column, column.labels, own_uses)
        elif isinstance(column, LabelledNumbers):
            kinds[name] = _labelled_kind(name, column, own_uses)
            for use in own_uses:
                if kinds[name] == "number" and use.role in _LABEL_ROLES:
                    replacements[use.node] = _with_labels(use.node, column)
    return [_replaced(variable, replacements) for variable in terms.variables], kinds


def _uses(
    node: Node, role: _Role, columns: Mapping[str, Column], texts: tuple[str, ...] = ()
) -> Iterator[_Use]:
    """Find the uses of columns in an expression whose own value has this role."""
    match node:
        case Name():
            yield _Use(node, role, texts)
        case Prefix("(", (inner,)) | Call("I", _, (inner,)):
            yield from _uses(inner, role, columns, texts)
        case Call("as.numeric" | "as.integer", _, (Call("as.character", _, (inner,)),)):
            yield from _uses(inner, "number", columns)
        case Call("as.character" | "as.factor" | "factor", _, (inner,)) if texts:
            yield from _uses(inner, "text", columns, texts)
        case Prefix(_, (operand,)):
            yield from _uses(operand, "number", columns)
        case Chain(("%in%", *_), (operand, options, *_)):
            texts = _texts(options)
            yield from _uses(operand, "text" if texts else "number", columns, texts)
        case Chain((sign,), (left, right)) if sign in (*_COMPARISONS, "-"):
            for side, other in ((left, right), (right, left)):
                texts = _texts(other) if isinstance(other, Constant) else ()
                yield from _uses(side, _role_beside(other, columns), columns, texts)
        case Chain(signs, operands):
            for sign, operand in zip(("", *signs), operands, strict=True):
                if sign != "%in%":
                    yield from _uses(operand, "number", columns)
        case Call():
            arguments = match_arguments(node)
            texts = _texts(arguments["levels"]) if "levels" in arguments else ()
            for parameter, operand in arguments.items():
                if not is_setting(node, parameter):
                    yield from _uses(operand, _role_in(node, columns), columns, texts)


def _texts(constants: Node) -> tuple[str, ...]:
    """Write the constants as text if any of them is text, as R does. Otherwise give none."""
    values = [value for value in evaluate_setting(constants) if value is not None]
    if any(isinstance(value, str) for value in values):
        return tuple(map(as_character, values))
    return ()


def _role_in(function: Call, columns: Mapping[str, Column]) -> _Role:
    """Find the role of a function's argument."""
    arguments = match_arguments(function)
    if "levels" in arguments:
        return "text" if _texts(arguments["levels"]) else "number"
    if function.function in _FACTOR_FUNCTIONS:
        return "categories"
    if function.function == "is.na":
        return "any"
    if function.function in ("pmin", "pmax", "ifelse"):
        roles = [_role_beside(operand, columns) for operand in function.operands]
        return "date" if "date" in roles else "number"
    return "date" if function.function == "as.Date" else "number"


def _role_beside(other: Node, columns: Mapping[str, Column]) -> _Role:
    """Find the role of a value that is compared with `other`."""
    match other:
        case Prefix("(", (inner,)) | Call("I", _, (inner,)):
            return _role_beside(inner, columns)
        case Constant(str()):
            return "text"
        case Call("as.Date"):
            return "date"
        case Call(function) if function in _FACTOR_FUNCTIONS:
            return "text"
        case Chain(("+" | "-",), (left, right)):  # a date and some days make a date
            roles = [_role_beside(left, columns), _role_beside(right, columns)]
            return "date" if roles.count("date") == 1 else "number"
        case Name(name) if name in columns:
            column = columns[name]
            if column.kind in ("date", "time"):
                return "date"
            if isinstance(column, Labels) and not isinstance(column, LabelledNumbers):
                return "text"
    return "number"


def _labelled_kind(name: str, column: LabelledNumbers, uses: Sequence[_Use]) -> ColumnKind:
    roles = {use.role for use in uses}
    written = deparse(Name(name))
    labels = {
        as_character(float(column.numbers[place])): column.levels[place]
        for place in column.has_label.nonzero()[0]
    }
    if "predictor" in roles and not column.has_label.all():
        raise ImpregError(
            f'Column "{name}" has labels for only some of its values ({listing(labels.values())}), '
            f"so it could be numbers or categories. Write as.numeric({written}) or "
            f"factor({written}). If those labels mean missing, list them in the option missing."
        )
    _refuse_codes_as_text(name, column, labels, uses)
    if roles & {"number", "date"}:
        _warn_of_missing_codes(name, column)
        return "number"
    return "factor" if roles & _LABEL_ROLES else "number"


def _refuse_codes_as_text(
    name: str, column: Labels, labels: Mapping[str, str], uses: Sequence[_Use]
) -> None:
    """Text is compared with the labels, so a labelled code in quotes would never match."""
    for text in (text for use in uses for text in use.texts):
        if text in labels and text not in column.levels:
            raise ImpregError(
                f'Column "{name}" has the label "{labels[text]}" for {text}, so it never equals '
                f'the text "{text}". Write either labels in quotes, or numbers without them.'
            )


def _warn_of_missing_codes(name: str, column: LabelledNumbers) -> None:
    """Surveys code a refusal as 99 or -1, say, and do not always declare it missing."""
    numbers = column.numbers
    suspects = []
    for place in column.has_label.nonzero()[0]:
        is_nines = re.fullmatch(r"9+[6-9]", as_character(float(numbers[place])))
        is_lone_negative = numbers[place] < 0 and -numbers[0] != numbers[-1]
        if is_nines or is_lone_negative:
            suspects.append(f"{numbers[place]:g} = {column.levels[place]}")
    if suspects:
        warn(
            f'Column "{name}" is used as numbers, including {listing(suspects)}. '
            "If those mean missing, list them in the option missing."
        )


def _period_kind(name: str, column: Periods, uses: Sequence[_Use]) -> ColumnKind:
    roles = {use.role for use in uses} - {"any"}
    if not roles & {"date", "text"}:
        return "integer" if column.is_whole else "number"
    if roles - {"date", "text"}:
        raise ImpregError(
            f'Column "{name}" is used both as a count of {column.unit} and as a date. Either '
            f"write as.Date({deparse(Name(name))}) in each place, or compare it with a count."
        )
    return "date"


def _with_labels(name: Name, column: LabelledNumbers) -> Call:
    """Write an expression that labels the codes, and refuses one that the fit never saw."""
    codes = vector(*column.numbers.tolist())
    known = call("with_levels", name, levels=codes, ordered=Constant(False))
    return call("factor", known, labels=vector(*column.levels))


def _replaced(node: Node, replacements: Mapping[Node, Node]) -> Node:
    if isinstance(node, Prefix | Chain | Call):
        return replace(
            node, operands=tuple(_replaced(each, replacements) for each in node.operands)
        )
    return replacements.get(node, node)
