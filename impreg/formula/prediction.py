"""Model frames for new rows, coded as the fit's rows were."""

from functools import lru_cache

from impreg.data import Table
from impreg.design.recipe import ColumnKind, Recipe
from impreg.design.structure import Design, FactorVariable, NumericVariable
from impreg.errors import ImpregError
from impreg.formula.evaluation.columns import Binding, resolve_all
from impreg.formula.evaluation.expressions import CONSTANTS, arguments, column_names
from impreg.formula.evaluation.table_scopes import TableScopes
from impreg.formula.evaluation.values import KIND_NAMES, Factor, Misuse, Value
from impreg.formula.frames import Plan, TableFrames
from impreg.formula.functions.polynomials import basis_suffixes
from impreg.formula.syntax.nodes import Call, Name, Node
from impreg.formula.syntax.parser import parse
from impreg.formula.transforms.settling import settle
from impreg.formula.weights import find_weights
from impreg.limits import MAX_FORMULA_LENGTH, MAX_NESTING

_RELABELLERS = ("factor", "as.factor", "ordered", "as.ordered", "relevel", "with_levels")


def prediction_frames(
    design: Design, recipe: Recipe, table: Table, weights: object = None
) -> TableFrames:
    """Code new rows, which have no response and are all kept. The recipe is not trusted."""
    if len(recipe.variables) != len(design.variables):
        raise ImpregError("The fit's recipe does not match its design. Fit the model again.")
    variables = tuple(map(_read, recipe.variables))
    offsets = tuple(map(_read, recipe.offsets))
    names = dict.fromkeys(name for node in variables + offsets for name in column_names(node))
    kinds = {name: kind for name, kind in recipe.kinds if name in names}
    if recipe.kinds:  # then it is known whether T or pi was a column
        columns = resolve_all(
            table, (name for name in names if name in kinds or name not in CONSTANTS), ()
        )
    else:
        columns = resolve_all(table, names, CONSTANTS)
    computed = [
        node
        for variable, node in zip(design.variables, variables, strict=True)
        if not (isinstance(variable, FactorVariable) and _only_relabels(node))
    ]
    strict = {name for node in (*computed, *offsets) for name in column_names(node)}
    weights_name, weights_column, weights_array = find_weights(weights, table)
    binding = Binding(columns | weights_column, kinds, frozenset(names) - strict, weights_array)
    scopes = TableScopes(table, binding)
    for name in names:
        if name in columns and name not in kinds:
            _check_unit_is_not_needed(name, scopes.kinds[name])
    for node in variables + offsets:
        if next(settle(node, scopes.blank), None):
            raise Misuse(
                "depends on the fit's own rows, and the fit did not keep what it took from them. "
                "Predict in R, or fit the model in Python."
            ).about(node)
    for variable, node in zip(design.variables, variables, strict=True):
        value = scopes.blank.variable(node)
        if isinstance(variable, NumericVariable):
            _check_numeric(variable, node, value)
    return TableFrames(Plan(design, variables, offsets, weights_name), scopes)


def text_columns(recipe: Recipe) -> list[str]:
    """Name the columns that held text in the fit, of those that new rows need."""
    nodes = map(_read, recipe.variables + recipe.offsets)
    needed = {name for node in nodes for name in column_names(node)}
    return [name for name, kind in recipe.kinds if kind == "text" and name in needed]


@lru_cache(maxsize=1024)
def _read(text: str) -> Node:
    # What was learned makes an expression longer and deeper than the user's own.
    return parse(text, 10 * MAX_FORMULA_LENGTH, 3 * MAX_NESTING)


def _only_relabels(node: Node) -> bool:
    while isinstance(node, Call) and node.function in _RELABELLERS:
        node = arguments(node)[0]["x"]
    return isinstance(node, Name)


def _check_unit_is_not_needed(name: str, kind: ColumnKind) -> None:
    """Refuse dates and times for a column of unknown kind, lest days be taken for seconds."""
    if kind in ("date", "time"):
        raise Misuse(
            f"holds {KIND_NAMES[kind]}, but this fit from R does not record the unit or time zone "
            "that it used. Predict from the fit in R, fit the formula again, or give numbers: days "
            "since 1970 if a Date was fitted, and seconds if a POSIXct was."
        ).about(Name(name))


def _check_numeric(variable: NumericVariable, node: Node, value: Value) -> None:
    if isinstance(value, Factor):
        raise Misuse(
            f"held numbers in the fit, but here it holds {KIND_NAMES[value.kind]}. "
            "Convert the column."
        ).about(node)
    if len(basis_suffixes(value)) != len(variable.suffixes):
        raise Misuse(f"does not give the fit's {len(variable.suffixes)} columns.").about(node)
