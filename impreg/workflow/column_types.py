"""Giving the columns of an exported file the types that they had in the fit.

An export forgets that numbers were categories, and in which order. As text it also writes a
float32 with just enough digits to get that float32 back, and these spell another double.
"""

import contextlib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import or_
from pathlib import Path
from typing import Literal, TypeVar

import msgspec
import numpy as np

from impreg.data import ReadOptions, Table, open_table, resolve_column
from impreg.data.columns import SECONDS_A_DAY, Chunk, Column, LabelledNumbers, Labels, Numbers
from impreg.data.levels import level_name, recoded, with_levels
from impreg.data.opening import keeping_text
from impreg.data.table import FileRecord
from impreg.design.recipe import ColumnKind
from impreg.design.structure import FactorVariable
from impreg.errors import ImpregError
from impreg.formula.frames import LOGICAL_LEVELS
from impreg.likelihood.summary import DataSummary

T = TypeVar("T")
Conversion = Callable[[Column], Column]
LabelKind = Literal["text", "factor", "ordered"]


def with_recorded_types(table: Table, saved: DataSummary) -> Table:
    """Wrap a file that stands for the table in memory from which a fit was made."""
    levels = {
        variable.name.strip("`"): variable.levels
        for variable in saved.design.variables
        if isinstance(variable, FactorVariable)
    }
    kinds = _label_kinds(table, saved, levels)
    columns = {name: resolve_column(table, name) for name in kinds}
    table = _read_as_text(table, list(columns.values()))
    conversions: dict[str, Conversion] = {}
    for name, column in columns.items():
        conversions[column] = _to_categories(table, column, kinds[name], levels.get(name, ()))
    for name, float_type in saved.provenance.narrow_floats:
        conversions[resolve_column(table, name)] = partial(_narrowed, float_type)
    for name in _columns_of_kind(saved, "time"):
        conversions[resolve_column(table, name)] = _as_times
    return _ConvertedTable(table, conversions)


def with_recorded_text(table: Table, saved: DataSummary) -> Table:
    """Keep as text what was text in the fit. impreg 0.1 took dates like 01JAN2024 for labels."""
    columns = _columns_of_kind(saved, "text")
    options = saved.provenance.read_options
    if not columns or table.path is None:
        return table
    kept = keeping_text(options, table.path, columns)
    return table if kept == options else open_table(table.path, kept)


def with_labelled_factors(table: Table, saved: DataSummary) -> Table:
    """Read a column with only some value labels as the factor that it was in the fit.

    impreg 0.1 did so unasked, where today's needs the option `text`.
    """
    kinds = dict(saved.recipe.kinds) if saved.recipe else {}
    variables = [variable.name.strip("`") for variable in saved.design.variables]
    factors = [resolve_column(table, name) for name in variables if kinds.get(name) == "factor"]
    if not factors:
        return table
    partly_labelled = [
        name
        for name, column in table.head(factors).columns.items()
        if isinstance(column, LabelledNumbers) and not column.has_label.all()
    ]
    if not partly_labelled:
        return table
    options = saved.provenance.read_options
    text = (*options.text, *partly_labelled)
    return open_table(table.path, msgspec.structs.replace(options, text=text))


def _columns_of_kind(saved: DataSummary, wanted: ColumnKind) -> list[str]:
    kinds = saved.recipe.kinds if saved.recipe else ()
    return [name for name, kind in kinds if kind == wanted]


def _label_kinds(
    table: Table, saved: DataSummary, levels: Mapping[str, Sequence[str]]
) -> dict[str, LabelKind]:
    """Find the columns that held labels. A fit from R may tell this only by its factors."""
    recorded = dict(saved.recipe.kinds) if saved.recipe else {}
    kinds: dict[str, LabelKind] = {}
    for name, kind in recorded.items():
        if kind == "text" or kind == "factor" or kind == "ordered":
            kinds[name] = kind
    for name in levels.keys() - recorded.keys():
        if name in table.names and levels[name] != LOGICAL_LEVELS:
            kinds[name] = "factor"
    return kinds


def _read_as_text(table: Table, columns: Sequence[str]) -> Table:
    """Keep the spelling of labels such as "01", where the format lets a reader choose."""
    if columns and table.path:
        with contextlib.suppress(ImpregError):  # The other formats take no such option.
            return open_table(table.path, ReadOptions(text=tuple(columns)))
    return table


def _to_categories(
    table: Table, column: str, kind: LabelKind, recorded: Sequence[str]
) -> Conversion:
    """Order the levels as recorded. Any others follow in the order that pandas gives them."""
    labels = table.reduce([column], lambda chunk: _labels_in(chunk.columns[column]), or_)
    known = set(recorded)
    names = {label: label if kind == "text" else _level_for(label, known) for label in labels}
    others = set(names.values()) - known
    try:
        levels = (*recorded, *sorted(others, key=float))
    except ValueError:
        levels = (*recorded, *sorted(others))

    def convert(values: Column) -> Column:
        found = _as_labels(values)
        renamed = recoded(found, [names[label] for label in found.levels])
        return replace(with_levels(renamed, levels), kind=kind)

    return convert


def _level_for(label: str, known: set[str]) -> str:
    """Name a category as the fit did: Python writes 1.0 and True where R's names are 1 and TRUE."""
    if label in known:
        return label
    if label in ("True", "False"):
        return label.upper()
    try:
        number = float(label)
    except ValueError:
        return label.removesuffix(" 00:00:00")
    with np.errstate(over="ignore"):
        spellings = [level_name(number), level_name(float(np.float32(number)))]
    for spelling in spellings:
        if spelling in known:
            return spelling
    return spellings[0] if label == repr(number) else label


def _labels_in(column: Column) -> set[str]:
    return set(_as_labels(column).levels)


def _as_labels(column: Column) -> Labels:
    if isinstance(column, Labels):
        return column
    present = ~np.isnan(column.values)
    distinct = np.unique(column.values[present])
    codes = np.where(present, np.searchsorted(distinct, column.values), -1)
    if column.kind == "logical":
        distinct = distinct.astype(bool)
    elif column.kind in ("date", "time"):
        seconds = distinct * SECONDS_A_DAY if column.kind == "date" else distinct
        distinct = np.rint(seconds * 1e6).astype("datetime64[us]")
    return Labels(codes, tuple(str(value) for value in distinct.tolist()))


def _as_times(column: Column) -> Column:
    """An export writes times that are all at midnight as dates."""
    if isinstance(column, Numbers) and column.kind == "date":
        return Numbers(column.values.astype(float) * SECONDS_A_DAY, "time")
    return column


def _narrowed(float_type: str, column: Column) -> Column:
    """Round to the narrow type, unless that would hide digits which the type cannot have held."""
    if not isinstance(column, Numbers) or column.kind != "number":
        return column
    with np.errstate(over="ignore"):
        narrow = column.values.astype(float_type)
    was_printed = narrow.astype(str).astype(float) == column.values
    return Numbers(np.where(was_printed, narrow, column.values))


@dataclass(frozen=True)
class _ConvertedTable:
    table: Table
    conversions: Mapping[str, Conversion]

    @property
    def names(self) -> tuple[str, ...]:
        return self.table.names

    @property
    def path(self) -> Path | None:
        return self.table.path

    def record(self) -> FileRecord | None:
        return self.table.record()

    def head(self, columns: Sequence[str]) -> Chunk:
        return self._converted(self.table.head(columns))

    def reduce(
        self, columns: Sequence[str], work: Callable[[Chunk], T], merge: Callable[[T, T], T]
    ) -> T:
        return self.table.reduce(columns, lambda chunk: work(self._converted(chunk)), merge)

    def _converted(self, chunk: Chunk) -> Chunk:
        columns = dict(chunk.columns)
        for name in columns.keys() & self.conversions.keys():
            columns[name] = self.conversions[name](columns[name])
        return replace(chunk, columns=columns)
