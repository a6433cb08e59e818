"""A paper's table as a pandas frame, whose own writers keep its text as text."""

import html
import os
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import pandas as pd

from impreg.output import PathLike, as_path, write_files
from impreg.report.characters import flowing
from impreg.report.tables.paper_table import PaperTable
from impreg.report.writers import escaping, table_formats


class TableFrame(pd.DataFrame):
    """This frame of text is indexed by term, and its `attrs` hold the `notes` and the `caption`.

    Rows and columns can be dropped or renamed before it is written. Given options of pandas' own,
    each writer hands over to pandas, with the text already escaped.
    """

    @classmethod
    def of(cls, table: PaperTable) -> "TableFrame":
        plain = pd.DataFrame(list(table.rows), columns=list(table.headings))
        frame = cls(plain.set_index(list(table.headings[: table.name_columns])))
        frame.attrs = {"notes": list(table.notes), "caption": table.caption, "facts": table.facts}
        return frame

    @property
    def _constructor(self) -> type["TableFrame"]:
        return TableFrame

    def save(self, path: PathLike) -> None:
        """Write a .tex, .md or .csv file, whole or not at all, and only over an earlier table."""
        table_formats.write_table(self._as_table(), path)

    def to_latex(  # type: ignore[override]
        self,
        buf: Any = None,
        *,
        caption: str | None = None,
        label: str | None = None,
        **options: Any,
    ) -> str | None:
        """Write a booktabs table, with the notes under it."""
        table = self._as_table()
        table = replace(table, caption=flowing(caption)) if caption else table
        options.pop("escape", None)
        if not options:
            return _delivered(table_formats.as_latex(table, label), buf)
        caption = table.caption and escaping.latex(table.caption)
        escaped = self._escaped(escaping.latex, escaping.typeset)
        return escaped.to_latex(buf, caption=caption, label=label, escape=False, **options)

    def to_markdown(self, buf: Any = None, **options: Any) -> str | None:  # type: ignore[override]
        """Write a pipe table, with the notes under it."""
        if not options:
            return _delivered(table_formats.as_markdown(self._as_table()), buf)
        escaped = self._escaped(escaping.markdown, escaping.typeset)
        return escaped.to_markdown(buf, **{"disable_numparse": True, **options})

    def to_csv(self, path_or_buf: Any = None, **options: Any) -> str | None:  # type: ignore[override]
        """Write the cells, with an apostrophe before any that a spreadsheet would run."""
        if isinstance(path_or_buf, str | os.PathLike) and not options:
            return _delivered(table_formats.as_csv(self._as_table()), path_or_buf)
        return self._escaped(escaping.spreadsheet).to_csv(path_or_buf, **options)

    def to_excel(self, excel_writer: Any, **options: Any) -> None:  # type: ignore[misc]
        """Write the cells as `to_csv` does."""
        self._escaped(escaping.spreadsheet).to_excel(excel_writer, **options)

    def __repr__(self) -> str:
        return "\n\n".join([self.to_string(), *self.attrs.get("notes", ())])

    def _repr_html_(self) -> str:
        notes = (f"<p>{html.escape(note)}</p>" for note in self.attrs.get("notes", ()))
        return "\n".join([self.to_html(), *notes])

    def _as_table(self) -> PaperTable:
        named = [name for name in self.index.names if name is not None]
        cells = (self.reset_index() if named else self).fillna("").astype(str)
        about = {key: self.attrs[key] for key in ("facts", "notes", "caption") if key in self.attrs}
        headings = list(map(str, cells.columns))
        return PaperTable(headings, cells.to_numpy().tolist(), max(len(named), 1), **about)

    def _escaped(self, escape: Callable[[str], str], numbers: Callable[[str], str] = str) -> Any:
        def name(value: object) -> object:
            return escape(value) if isinstance(value, str) else value

        cells = pd.DataFrame(self).fillna("").map(lambda cell: escape(numbers(str(cell))))
        return cells.rename(index=name, columns=name)


def _delivered(text: str, destination: Any) -> str | None:
    """As pandas does, return the text unless there is a path or a stream to write it to."""
    if destination is None:
        return text
    if hasattr(destination, "write"):
        destination.write(text)
    else:
        write_files({as_path(destination): text.encode()})
    return None
