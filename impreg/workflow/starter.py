"""A commented analysis file to start from."""

import contextlib
import json
import os
import re
from importlib import resources
from pathlib import Path
from string import Template
from typing import Any

import numpy as np

from impreg.data import ReadOptions, Table, open_table
from impreg.data.columns import Labels
from impreg.errors import ImpregError
from impreg.formula.syntax.deparse import deparse
from impreg.formula.syntax.nodes import Name
from impreg.output import check_target, write_files
from impreg.workflow.analysis_file import FORMAT_VERSION

_MOST_COLUMNS = 60
_MOST_LEVELS = 5


def write_starter(data: Path, target: Path, reading: dict[str, Any]) -> None:
    """Write a file that runs as it is, with no prior."""
    if os.path.lexists(target):
        raise ImpregError(f'"{target}" exists already. Name another file with --output.')
    check_target(target)
    table = open_table(data, ReadOptions(**reading))
    columns = {name: _description(table, name) for name in table.names[:_MOST_COLUMNS]}
    numeric = [name for name, kind in columns.items() if kind == "number"]
    if not numeric:
        raise ImpregError(f'"{data}" has no column of numbers to be the response.')
    response, *others = (deparse(Name(name)) for name in reversed(numeric))
    listed = [f"{_quoted(name)}: {kind}" for name, kind in columns.items()]
    if len(table.names) > _MOST_COLUMNS:
        listed.append(f"and {len(table.names) - _MOST_COLUMNS:,} more")
    template = resources.files("impreg.templates").joinpath("analysis.toml").read_text("utf-8")
    text = Template(template).substitute(
        version=FORMAT_VERSION,
        data=_quoted(_path_from(target.parent, data).as_posix()),
        columns="\n".join(f"#   {line}" for line in listed),
        formula=_quoted(f"{response} ~ {others[0] if others else 1}"),
        coefficient=_quoted(others[0] if others else "(Intercept)"),
        report=_quoted(f"{target.stem}.pdf"),
        reading="".join(f"{key} = {_quoted(value)}\n" for key, value in reading.items()),
    )
    write_files({target: text.encode(errors="replace")}, [data])


def _path_from(folder: Path, data: Path) -> Path:
    """Find a path that leads from a folder to the data, and is relative if it can be."""
    real_data = data.parent.resolve() / data.name
    # After a linked folder, ".." leads to the parent of the real folder and not of the link.
    for start, end in ((folder, data), (folder.resolve(), real_data)):
        with contextlib.suppress(OSError, ValueError):  # No such file, or it is on another drive.
            relative = Path(os.path.relpath(end, start))
            if (folder / relative).samefile(data):
                return relative
    return real_data


def _description(table: Table, name: str) -> str:
    """Say in a few words what the first rows of a column hold."""
    try:
        column = table.head([name]).columns[name]
    except ImpregError:
        return "needs attention; a fit that uses it will say why"
    if isinstance(column, Labels):
        levels = sorted(column.levels) if column.kind == "text" else column.levels
        first = [_quoted(level) for level in levels[:_MOST_LEVELS]]
        if len(levels) > _MOST_LEVELS:
            first.append("…")
        return ", ".join(first)
    present = column.values[~np.isnan(column.values)]
    if present.size and present.min() < present.max():
        return column.kind
    return "constant or empty"


def _quoted(value: object) -> str:
    """Write a value as TOML. JSON's spelling will do, once no control character is left raw."""
    text = json.dumps(value, ensure_ascii=False)
    return re.sub("[\x7f-\x9f\u2028\u2029]", lambda found: f"\\u{ord(found[0]):04x}", text)
