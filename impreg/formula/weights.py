"""The `weights` argument: a column's name, or a number for each row."""

from impreg.errors import ImpregError
from impreg.formula.columns import WEIGHTS
from impreg.formula.nodes import Name
from impreg.formula.values import KIND_NAMES
from impreg.tables import Table, resolve_column, to_column
from impreg.tables.columns import Numbers


def find_weights(
    weights: object, table: Table
) -> tuple[Name | None, dict[str, str], Numbers | None]:
    """The name that a scope will know them by, the column to read for it, and the array."""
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
