"""The `weights` argument: a column's name, or a number for each row."""

from impreg.data import Table, resolve_column, to_column
from impreg.data.columns import Numbers
from impreg.errors import ImpregError
from impreg.formula.evaluation.columns import WEIGHTS
from impreg.formula.evaluation.values import KIND_NAMES
from impreg.formula.syntax.nodes import Name


def find_weights(
    weights: object, table: Table
) -> tuple[Name | None, dict[str, str], Numbers | None]:
    """Give the weights' name in a scope, the column to read for them, and their array."""
    if weights is None:
        return None, {}, None
    if isinstance(weights, str):
        return Name(weights), {weights: resolve_column(table, weights)}, None
    column = to_column(weights, "weights")
    if not isinstance(column, Numbers) or column.kind in ("date", "time"):
        raise ImpregError(
            f"weights must be numbers or a column's name, but they are {KIND_NAMES[column.kind]}."
        )
    return WEIGHTS, {}, column
