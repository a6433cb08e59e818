"""Choosing the reader for whatever the user calls data."""

import functools
import os
import re
from pathlib import Path

import msgspec

from impreg.data.file_errors import reading
from impreg.data.file_table import FileReader, FileTable
from impreg.data.formats.extensions import EXTENSIONS, format_by_extension
from impreg.data.formats.parquet_folder import parquet_files
from impreg.data.memory.memory_table import memory_table
from impreg.data.memory.vectors import belongs_to
from impreg.data.table import ReadOptions, Table
from impreg.errors import ImpregError, listing
from impreg.output import as_path

_FOR_CELLS = ("missing", "text", "decimal", "date_order", "header", "subheader", "footer")
_OPTIONS = {
    "delimited": (*_FOR_CELLS, "encoding", "separator"),
    "Excel": (*_FOR_CELLS, "sheet"),
    "Parquet": ("missing",),
    "R": ("missing", "encoding"),
    **dict.fromkeys(("Stata", "SPSS", "SAS"), ("missing", "text", "encoding")),
}
_DEFAULTS = ReadOptions()


def open_table(data: object, options: ReadOptions = _DEFAULTS, *, progress: bool = False) -> Table:
    """A table in memory or on Dask, or the path of a local file or of a folder of Parquet."""
    if isinstance(data, str | os.PathLike):
        return _open_file(data, options, progress)
    _check_options(options, (), "a table that is already loaded")
    if belongs_to(data, "dask.dataframe", "DataFrame"):
        from impreg.data.memory.dask_table import DaskTable

        return DaskTable(data)
    return memory_table(data)


def _open_file(data: object, options: ReadOptions, progress: bool) -> Table:
    if isinstance(data, str) and re.match(r"[A-Za-z][\w+.-]+://", data):
        raise ImpregError(f'data must be a local file; got "{data}". Download it first.')
    path = as_path(data, "data")
    with reading(path):
        path.stat()
        if path.is_dir():
            form, files = "Parquet", parquet_files(path)
        else:
            form, files = _format_of(path), [path]
        _check_options(options, _OPTIONS[form], f"{form} files")
        open_reader = functools.partial(_reader, form, path, files, options)
        return FileTable(path, files, open_reader, options, progress=progress)


def _format_of(path: Path) -> str:
    if not path.is_file():
        raise ImpregError("it is not an ordinary file. A fit may need to read it more than once.")
    form = format_by_extension(path)
    if form is None:
        known = ", ".join(suffix for suffix in EXTENSIONS if not suffix.endswith(".gz"))
        raise ImpregError(
            f"its extension is not one of {known}. Text may also be gzipped (.csv.gz)."
        )
    if not path.stat().st_size:
        raise ImpregError("it is empty.")
    return form


def _check_options(options: ReadOptions, allowed: tuple[str, ...], what: str) -> None:
    if options != _DEFAULTS and (idle := msgspec.to_builtins(options).keys() - allowed):
        raise ImpregError(f"The option {listing(sorted(idle))} does not apply to {what}.")


def _reader(form: str, path: Path, files: list[Path], options: ReadOptions) -> FileReader:
    """Each reader's library is loaded only when its format turns up."""
    if form == "delimited":
        from impreg.data.text.delimited import DelimitedSource

        return DelimitedSource(path, options)
    if form == "Excel":
        from impreg.data.formats.excel import ExcelSource

        return ExcelSource(path, options)
    if form == "Parquet":
        from impreg.data.formats.parquet import ParquetReader

        return ParquetReader(path, files)
    if form == "R":
        from impreg.data.formats.r_data import read_r_data

        return read_r_data(path, options)
    from impreg.data.formats.survey import read_survey

    return read_survey(path, form, options)
