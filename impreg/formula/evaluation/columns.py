"""A table's columns as values, under the names that a formula gives them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np

from impreg.data import Table, resolve_column
from impreg.data.coded import read_as
from impreg.data.columns import SECONDS_A_DAY, Chunk, Column, Labels, Numbers
from impreg.design.recipe import ColumnKind
from impreg.errors import ImpregError
from impreg.formula.evaluation.expressions import Scope, blaming
from impreg.formula.evaluation.values import (
    KIND_NAMES,
    Factor,
    Misuse,
    Numeric,
    Value,
    array_of,
    as_instants,
    floats,
    missing,
    to_factor,
)
from impreg.formula.syntax.nodes import Name

WEIGHTS = Name("\0weights")  # weights that came as an array


def resolve_all(table: Table, names: Iterable[str], constants: Iterable[str]) -> dict[str, str]:
    """Find the table's spelling of each name, except for `constants` that it has no column for."""
    exact = set(table.names)
    skipped = set(constants) - exact
    return {
        name: name if name in exact else resolve_column(table, name)
        for name in names
        if name not in skipped
    }


def to_value(column: Column) -> Value:
    if isinstance(column, Labels):
        declared = column.kind != "text"
        return Factor(column.codes, column.levels, column.kind, "declared" if declared else "text")
    return Numeric(column.values, "integer" if column.is_whole else column.kind)


@dataclass(frozen=True)
class Binding:
    """Turns a chunk into a scope, with each column of the kind that it had at the start of the fit.

    A `loose` column is only ever a factor, so any type will do for it.
    """

    columns: Mapping[str, str]
    kinds: Mapping[str, ColumnKind]
    loose: frozenset[str] = frozenset()
    weights: Numbers | None = None

    def scope(self, chunk: Chunk) -> Scope:
        values = {}
        # Weights for new rows have no recorded kind. Nor has any column of some fits made in R.
        default_kind = "number" if self.kinds else None
        for name, column in self.columns.items():
            value = to_value(read_as(chunk.columns[column], self.kinds.get(name, default_kind)))
            if (kind := self.kinds.get(name, value.kind)) != value.kind:
                with blaming(Name(name)):
                    value = _conform(value, kind, name in self.loose)
            values[name] = value
        if self.weights is not None:
            weights = self.weights.values[chunk.first_row : chunk.first_row + chunk.rows]
            if len(weights) < chunk.rows:
                raise self.wrong_length(f"at least {chunk.first_row + chunk.rows:,}")
            values[WEIGHTS.name] = Numeric(weights)
        return Scope(values, chunk.rows, chunk.first_row)

    def wrong_length(self, rows: str) -> ImpregError:
        assert self.weights is not None
        return ImpregError(
            f"weights has {len(self.weights.values):,} values, but the data have {rows} rows. "
            "Give one for each row, or a column's name."
        )


def without_rows(scope: Scope) -> Scope:
    """Empty the scope. Evaluating there tells a variable's kind and width at no cost."""
    columns = {
        name: Numeric(value.values[:0], value.kind)
        if isinstance(value, Numeric)
        else replace(value, codes=value.codes[:0], levels=())
        for name, value in scope.columns.items()
    }
    return Scope(columns, 0)


def _conform(value: Value, kind: ColumnKind, loose: bool) -> Value:
    """Convert a value to the kind that its column had in the fit, or refuse it."""
    if kind == "text" or kind == "factor" or kind == "ordered":
        if isinstance(value, Factor) or loose or missing(value).all():
            return replace(to_factor(value), kind=kind)
    elif isinstance(value, Numeric) and {kind, value.kind} == {"number", "integer"}:
        return Numeric(value.values, kind)
    elif missing(value).all():
        return Numeric(np.full(len(array_of(value)), np.nan), kind)
    elif {kind, value.kind} == {"date", "time"}:
        instants = floats(value, dates=True)
        if kind == "time":
            return Numeric(instants * SECONDS_A_DAY, kind)
        return Numeric(instants / SECONDS_A_DAY, kind)
    elif kind in ("date", "time") and isinstance(value, Factor):
        return as_instants(value, kind)
    elif loose:
        return value
    raise Misuse(
        f"held {KIND_NAMES[kind]} in the fit, but here it holds {KIND_NAMES[value.kind]}. "
        "Convert the column."
    )
