"""Which files of a folder hold its rows, and in what order."""

import re
from collections.abc import Iterator
from pathlib import Path, PurePath

from impreg.data.formats.extensions import EXTENSIONS, format_by_extension
from impreg.errors import ImpregError, listing, warn

# In these tables a log says which files are current. The others hold old or unfinished rows.
_LOGS = {
    "_delta_log": "a Delta Lake table",
    ".hoodie": "a Hudi table",
    "metadata/*.metadata.json*": "an Iceberg table",
    "snapshot/LATEST": "a Paimon table",
    "_spark_metadata": "the output of a Spark stream",
    "_committed_*": "a Databricks table",
}
_SUMMARIES = ("_metadata", "_common_metadata")  # Parquet files that have no rows
_DATA_SUFFIXES = {*EXTENSIONS, ".orc", ".avro", ".feather", ".arrow", ".json", ".jsonl", ".ndjson"}


def parquet_files(folder: Path) -> list[Path]:
    """List the Parquet files in the order of their rows. No data is left out unannounced."""
    _refuse_part_of_logged_table(folder.resolve())
    files, others = [], []
    for file in _files_under(folder, set()):
        name = file.relative_to(folder)
        is_hidden = any(map(_is_hidden, name.parts))
        if format_by_extension(file) == "Parquet" and not is_hidden:
            files.append(file)
        elif not _holds_parquet_rows(file):
            if not is_hidden and _DATA_SUFFIXES.intersection(map(str.lower, file.suffixes)):
                others.append(name)
        elif any(part.startswith(".") for part in name.parent.parts):
            others.append(name)  # a copy that some tool keeps, as in .ipynb_checkpoints
        elif is_hidden or file.suffix:
            raise ImpregError(
                f'"{name}" holds Parquet rows, but its name does not mark it as data. '
                "Rename it like the others, or move it out of the folder."
            )
        else:
            files.append(file)  # Hive and Trino give their files no extension
    if not files:
        raise ImpregError("it is a folder with no .parquet files in it.")
    if others:
        warn(f'Only the visible Parquet files in "{folder}" are read, and not {listing(others)}.')
    return sorted(files, key=natural_order)


def natural_order(file: PurePath) -> tuple[str, str]:
    """Give a sort key that puts part 2 before part 10, and is the same on every system."""
    text = file.as_posix()
    return re.sub(r"\d+", lambda digits: digits[0].zfill(20), text), text


def _files_under(folder: Path, visited: set[Path]) -> Iterator[Path]:
    """Unlike `rglob`, this follows links, and fails on a folder that it cannot list."""
    if folder.resolve() in visited:
        raise ImpregError(f'it reaches "{folder.resolve()}" twice, through a link. Remove it.')
    visited.add(folder.resolve())
    _refuse_logged_table(folder)
    for entry in sorted(folder.iterdir()):
        if entry.is_dir():
            yield from _files_under(entry, visited)
        elif entry.is_file() or not entry.exists():  # a broken link may stand for missing rows
            yield entry


def _refuse_part_of_logged_table(folder: Path) -> None:
    while "=" in folder.name or folder.name == "data":
        folder = folder.parent
        _refuse_logged_table(folder)


def _refuse_logged_table(folder: Path) -> None:
    for pattern, table in _LOGS.items():
        if log := next(folder.glob(pattern), None):
            raise ImpregError(
                f'"{log}" belongs to {table}, whose files may include rows that were replaced or '
                "deleted. Read it with that format's own library, and pass the table or an export."
            )


def _is_hidden(name: str) -> bool:
    """Writers start their own files' names with . or _, but `_year=2024` is a partition."""
    return name.startswith(".") or (name.startswith("_") and "=" not in name)


def _holds_parquet_rows(file: Path) -> bool:
    if file.name in _SUMMARIES or not file.is_file():
        return False
    with file.open("rb") as stream:
        return stream.read(4) in (b"PAR1", b"PARE")
