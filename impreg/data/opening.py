"""Choosing the reader for whatever the user calls data."""

import functools
import os
import re
from pathlib import Path

import msgspec

from impreg.data.file_table import PARQUET_SUFFIXES, FileTable, Source, reading
from impreg.data.memory.memory_table import memory_table
from impreg.data.memory.vectors import belongs_to
from impreg.data.table import ReadOptions, Table
from impreg.errors import ImpregError, listing
from impreg.output import as_path

_DELIMITED = (".csv", ".tsv", ".tab", ".txt", ".dat")
_FORMATS = {
    **dict.fromkeys((*_DELIMITED, *(f"{suffix}.gz" for suffix in _DELIMITED)), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "Excel"),
    **dict.fromkeys(PARQUET_SUFFIXES, "Parquet"),
    ".rds": "RDS",
    ".dta": "Stata",
    **dict.fromkeys((".sav", ".zsav", ".por"), "SPSS"),
}
_FOR_CELLS = ("missing", "text", "decimal", "date_order", "header", "footer")
_OPTIONS = {
    "delimited": (*_FOR_CELLS, "encoding", "separator"),
    "Excel": (*_FOR_CELLS, "sheet"),
    "Parquet": ("missing",),
    **dict.fromkeys(("RDS", "Stata", "SPSS"), ("missing", "encoding")),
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
            from impreg.data.formats.parquet import parquet_files

            form, files = "Parquet", parquet_files(path)
        else:
            form, files = _format_of(path), [path]
        _check_options(options, _OPTIONS[form], f"{form} files")
        source = functools.partial(_source, form, path, files, options)
        return FileTable(path, files, source, options, progress=progress)


def _format_of(path: Path) -> str:
    if not path.is_file():
        raise ImpregError("it is not an ordinary file. A fit may need to read it more than once.")
    form = next((_FORMATS[end] for end in _FORMATS if path.name.lower().endswith(end)), None)
    if form is None:
        known = ", ".join(suffix for suffix in _FORMATS if not suffix.endswith(".gz"))
        raise ImpregError(
            f"its extension is not one of {known}. Text may also be gzipped (.csv.gz)."
        )
    if not path.stat().st_size:
        raise ImpregError("it is empty.")
    return form


def _check_options(options: ReadOptions, allowed: tuple[str, ...], what: str) -> None:
    if options != _DEFAULTS and (idle := msgspec.to_builtins(options).keys() - allowed):
        raise ImpregError(f"The option {listing(sorted(idle))} does not apply to {what}.")


def _source(form: str, path: Path, files: list[Path], options: ReadOptions) -> Source:
    """Each reader's library is loaded only when its format turns up."""
    if form == "delimited":
        from impreg.data.text.delimited import DelimitedSource

        return DelimitedSource(path, options)
    if form == "Excel":
        from impreg.data.formats.excel import ExcelSource

        return ExcelSource(path, options)
    if form == "Parquet":
        from impreg.data.formats.parquet import ParquetSource

        return ParquetSource(path, files)
    if form == "RDS":
        from impreg.data.formats.rds import rds_source

        return rds_source(path, options)
    from impreg.data.formats.stata_spss import labelled_source

    return labelled_source(path, options)
