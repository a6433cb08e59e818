"""A Parquet file, or a folder of them, streamed a batch of rows at a time."""

import itertools
import urllib.parse
from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from impreg.data.column_names import Positions
from impreg.data.columns import Chunk, Column, Labels
from impreg.data.file_errors import cause_of
from impreg.data.levels import all_missing, implied_order, recoded, sorted_levels, with_levels
from impreg.data.memory.arrow import at_midnight, from_arrow, may_be_dates
from impreg.data.text.cell_types import CellError, cell_counts, infer, values_of
from impreg.data.text.numbers import DecimalMarks
from impreg.errors import ImpregError, listing

BATCH_ROWS = 65_536
_BATCH_CELLS = 1 << 21
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"
_Converter = Callable[[Path, Any], Column]


class ParquetReader:
    """Reads the files in turn. Folders such as `year=2024` under `root` add columns."""

    share_read = 0.0

    def __init__(self, root: Path, files: Sequence[Path]) -> None:
        self._root = root
        self._schemas = {}
        self._rows = 0
        for file in files:
            self._schemas[file], rows = _schema_and_rows(file, root)
            self._rows += rows
        self._keys = {file: _partition_keys(file.relative_to(root)) for file in files}
        names = [name for name in self._schemas[files[0]].names if not _is_index(name)]
        self._key_names = [key for key in self._keys[files[0]] if key not in names]
        self.names = (*names, *self._key_names)
        self._positions = Positions(self.names)
        self._converters: dict[str, _Converter] = {}

    def chunks(self, columns: Sequence[str]) -> Generator[Chunk]:
        for name in columns:
            if name not in self._converters:
                self._positions[name]  # refuses an unknown or repeated name
                self._converters[name] = self._converter(name)
        first_row = 0
        for file, batch in self._batches(columns):
            converted = {name: self._converters[name](file, batch) for name in columns}
            yield Chunk(converted, batch.num_rows, first_row)
            first_row += batch.num_rows
            self.share_read = first_row / max(self._rows, 1)

    def _batches(self, columns: Sequence[str]) -> Iterator[tuple[Path, Any]]:
        rows = min(BATCH_ROWS, _BATCH_CELLS // max(len(columns), 1))
        for file, schema in self._schemas.items():
            stored = [name for name in dict.fromkeys(columns) if name in schema.names]
            if not self._rows:
                yield file, schema.empty_table()
                return
            with _open(file) as reader:
                # One row group at a time, or Arrow holds on to all that it has read.
                for group in range(reader.num_row_groups):
                    for batch in reader.iter_batches(rows, [group], stored):
                        yield file, batch

    def _converter(self, name: str) -> _Converter:
        """Make the function that gives the column one type in all the files."""
        for file, schema in self._schemas.items():
            if name not in (self._keys[file] if name in self._key_names else schema.names):
                raise ImpregError(f'"{file.relative_to(self._root)}" has no column "{name}".')
        if name in self._key_names:
            return _partition_converter({file: keys[name] for file, keys in self._keys.items()})
        fields = {file: schema.field(name) for file, schema in self._schemas.items()}
        fields = {file: field for file, field in fields.items() if field.type != pa.null()}
        dates = any(may_be_dates(field.type) for field in fields.values()) and all(
            at_midnight(batch[name])
            for _, batch in self._batches([name])
            if may_be_dates(batch[name].type)
        )
        kinds = {
            from_arrow(pa.nulls(0, field.type), name, dates=dates).kind: file
            for file, field in fields.items()
        }
        if len(kinds) > 1:
            types = (f'{fields[file].type} in "{file.name}"' for file in kinds.values())
            raise ImpregError(f'column "{name}" is {" but ".join(types)}. Give it one type.')

        def convert(file: Path, batch: Any) -> Column:
            if file not in fields:
                return all_missing(next(iter(kinds), "number"), batch.num_rows)
            return _as_polars_meant(from_arrow(batch[name], name, dates=dates), fields[file])

        if any(pa.types.is_dictionary(field.type) for field in fields.values()):
            return self._with_common_levels(name, convert)
        return convert

    def _with_common_levels(self, name: str, convert: _Converter) -> _Converter:
        """Each row group declares levels of its own, which may differ from the others'."""
        declared: dict[tuple[str, ...], Path] = {}
        is_ordered = False
        for file, row in self._first_rows(name):
            column = convert(file, row)
            if isinstance(column, Labels) and column.kind != "text" and column.levels:
                declared.setdefault(column.levels, file)
                is_ordered = column.kind == "ordered"
        if len(declared) < 2:
            return convert
        implied = implied_order(declared)
        if implied is None and is_ordered:
            orders = [f'{listing(levels)} in "{file.name}"' for levels, file in declared.items()]
            raise ImpregError(
                f'ordered column "{name}" has categories that give no single order: '
                f"{'; '.join(orders[:3])}. Save it with the same categories throughout."
            )
        common = implied or sorted_levels(level for levels in declared for level in levels)

        def convert_to_common(file: Path, batch: Any) -> Column:
            column = convert(file, batch)
            assert isinstance(column, Labels)
            # A dictionary that outgrew its page gains levels after its first row.
            return with_levels(column, list(dict.fromkeys(common + column.levels)))

        return convert_to_common

    def _first_rows(self, name: str) -> Iterator[tuple[Path, Any]]:
        """Yield each row group's first row, which comes with the group's whole dictionary."""
        for file in self._schemas:
            with _open(file) as reader:
                for group in range(reader.num_row_groups):
                    for row in itertools.islice(reader.iter_batches(1, [group], [name]), 1):
                        yield file, row


def _partition_converter(values: Mapping[Path, str | None]) -> _Converter:
    """Make the converter of a column that has one value for each file."""
    labels = recoded(Labels(np.arange(len(values)), ()), values.values())
    try:
        notation = DecimalMarks(".", given=True, semicolons=False)
        column = values_of(labels, infer(cell_counts(labels), None), notation)
    except CellError:
        column = labels
    places = {file: place for place, file in enumerate(values)}

    def convert(file: Path, batch: Any) -> Column:
        if isinstance(column, Labels):
            return replace(column, codes=np.full(batch.num_rows, column.codes[places[file]]))
        return replace(column, values=np.full(batch.num_rows, column.values[places[file]]))

    return convert


def _open(file: Path) -> Any:
    return pq.ParquetFile(pa.OSFile(str(file)), buffer_size=1 << 16, pre_buffer=False)


def _schema_and_rows(file: Path, root: Path) -> tuple[Any, int]:
    """Read a file's footer. If that fails in a folder, the error says which file is at fault."""
    try:
        with _open(file) as reader:
            return reader.schema_arrow, reader.metadata.num_rows
    except (pa.ArrowException, OSError) as error:
        if file == root:
            raise
        raise ImpregError(f'in "{file.relative_to(root)}": {cause_of(error, file)}') from error


def _is_index(name: str) -> bool:
    """Tell whether pandas or Dask made up this name, for an index that had none."""
    return name.startswith("__index_level_") or name == "__null_dask_index__"


def _partition_keys(file: Path) -> dict[str, str | None]:
    """Find the columns that folders such as `year=2024` stand for."""
    keys = {}
    for folder in file.parts[:-1]:
        if "=" in folder:
            key, value = map(urllib.parse.unquote, folder.split("=", 1))
            keys[key] = None if value == _NULL_PARTITION else value
    return keys


def _as_polars_meant(column: Column, field: Any) -> Column:
    """Polars keeps an Enum's levels beside the column, and a Categorical has no order."""
    notes = field.metadata or {}
    if not isinstance(column, Labels) or not any(key.startswith(b"_PL_") for key in notes):
        return column
    packed = next((note for key, note in notes.items() if key.startswith(b"_PL_ENUM_VALUES")), None)
    if packed is None:
        return replace(column, kind="text")
    levels = []
    while packed:  # each level is its length in bytes, a semicolon, and its text
        size, _, packed = packed.partition(b";")
        levels.append(packed[: int(size)].decode())
        packed = packed[int(size) :]
    return replace(with_levels(column, levels), kind="factor")
