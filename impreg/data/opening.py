"""Choosing the reader for whatever the user calls data."""

import functools
import os
import re
from collections.abc import Sequence
from pathlib import Path

import msgspec

from impreg.data.file_errors import explaining_errors
from impreg.data.file_table import FileReader, FileTable
from impreg.data.formats.extensions import EXTENSIONS, format_by_extension
from impreg.data.formats.parquet_folder import parquet_files
from impreg.data.memory.memory_table import memory_table
from impreg.data.memory.vectors import belongs_to
from impreg.data.table import ReadOptions, Table
from impreg.errors import ImpregError, listing
from impreg.output import as_path

_CELL_OPTIONS = ("missing", "text", "decimal", "date_order", "header", "subheader", "footer")
_OPTIONS_BY_FORMAT = {
    "delimited": (*_CELL_OPTIONS, "encoding", "separator"),
    "Excel": (*_CELL_OPTIONS, "sheet"),
    "Parquet": ("missing",),
    "R": ("missing", "encoding"),
    **dict.fromkeys(("Stata", "SPSS", "SAS"), ("missing", "text", "encoding")),
}
_DEFAULTS = ReadOptions()


def open_table(data: object, options: ReadOptions = _DEFAULTS, *, progress: bool = False) -> Table:
    """Open a table in memory or on Dask, a local file, or a folder of Parquet files."""
    if isinstance(data, str | os.PathLike):
        return _open_file(data, options, progress)
    _check_options(options, (), "a table that is already loaded")
    if belongs_to(data, "dask.dataframe", "DataFrame"):
        from impreg.data.memory.dask_table import DaskTable

        return DaskTable(data)
    return memory_table(data)


def keeping_text(options: ReadOptions, path: Path, columns: Sequence[str]) -> ReadOptions:
    """Have these columns read as text, if the file is one whose types would be guessed."""
    if format_by_extension(path) not in ("delimited", "Excel") or path.is_dir():
        return options
    return msgspec.structs.replace(options, text=(*options.text, *columns))


def _open_file(data: object, options: ReadOptions, progress: bool) -> Table:
    if isinstance(data, str) and re.match(r"[A-Za-z][\w+.-]+://", data):
        raise ImpregError(f'data must be a local file; got "{data}". Download it first.')
    path = as_path(data, "data")
    with explaining_errors(path):
        path.stat()
        if path.is_dir():
            file_format, files = "Parquet", parquet_files(path)
        else:
            file_format, files = _format_of(path), [path]
        _check_options(options, _OPTIONS_BY_FORMAT[file_format], f"{file_format} files")
        open_reader = functools.partial(_reader, file_format, path, files, options)
        return FileTable(path, files, open_reader, options, progress=progress)


def _format_of(path: Path) -> str:
    if not path.is_file():
        raise ImpregError("it is not an ordinary file. A fit may need to read it more than once.")
    file_format = format_by_extension(path)
    if file_format is None:
        known = ", ".join(suffix for suffix in EXTENSIONS if not suffix.endswith(".gz"))
        raise ImpregError(
            f"its extension is not one of {known}. Text may also be gzipped (.csv.gz)."
        )
    if not path.stat().st_size:
        raise ImpregError("it is empty.")
    return file_format


def _check_options(options: ReadOptions, allowed: tuple[str, ...], what: str) -> None:
    if options == _DEFAULTS:
        return
    if refused := msgspec.to_builtins(options).keys() - allowed:
        raise ImpregError(f"The option {listing(sorted(refused))} does not apply to {what}.")


def _reader(file_format: str, path: Path, files: list[Path], options: ReadOptions) -> FileReader:
    """Each reader's library is loaded only when its format turns up."""
    if file_format == "delimited":
        from impreg.data.text.delimited import DelimitedReader

        return DelimitedReader(path, options)
    if file_format == "Excel":
        from impreg.data.formats.excel import ExcelReader

        return ExcelReader(path, options)
    if file_format == "Parquet":
        from impreg.data.formats.parquet import ParquetReader

        return ParquetReader(path, files)
    if file_format == "R":
        from impreg.data.formats.r_data import read_r_data

        return read_r_data(path, options)
    from impreg.data.formats.survey import read_survey

    return read_survey(path, file_format, options)
