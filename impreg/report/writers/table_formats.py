"""A paper's table as LaTeX, Markdown or CSV."""

import csv
import io
import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace

from impreg.errors import ImpregError, shown
from impreg.output import TABLE_OPENINGS, PathLike, as_path, check_suffix, write_files
from impreg.report.characters import display_width, flowing
from impreg.report.tables.paper_table import PaperTable
from impreg.report.writers import escaping

_MOST_ON_A_PAGE = 40


def typeset(table: PaperTable) -> PaperTable:
    """Lay a table out for a page, with true minus signs and no name repeated."""
    names = table.name_columns
    rows = [
        [*map(flowing, row[:names]), *(escaping.typeset(flowing(cell)) for cell in row[names:])]
        for row in table.shown_rows
    ]
    return replace(table, headings=[flowing(heading) for heading in table.headings], rows=rows)


def as_latex(table: PaperTable, label: str | None = None) -> str:
    """Write a booktabs table. With a caption it is a float, and a long one breaks over pages."""
    if label is not None and not (table.caption and re.fullmatch(r"[\w:.-]+", str(label))):
        raise ImpregError(
            "label needs a caption, and may hold only letters, digits and the signs : . - and _; "
            f"got {shown(label)}."
        )
    table = typeset(table)
    columns = "l" * table.name_columns + "c" * (len(table.headings) - table.name_columns)
    head = [r"\toprule", _latex_row(table.headings), r"\midrule"]
    caption = rf"\caption{{{escaping.latex(table.caption)}}}" if table.caption else ""
    caption += rf"\label{{{label}}}" if label else ""
    notes = [rf"\noindent {escaping.latex(note)}\par" for note in table.notes]
    notes = [r"{\footnotesize\raggedright", *notes, "}"] if notes else []
    if len(table.rows) > _MOST_ON_A_PAGE:
        packages = "booktabs and longtable"
        lines = [r"{\footnotesize\setlength{\tabcolsep}{3pt}", rf"\begin{{longtable}}{{{columns}}}"]
        lines += [rf"{caption}\\", *head, r"\endfirsthead"] if caption else []
        lines += [*head, r"\endhead", *_latex_body(table), r"\end{longtable}}", *notes]
    else:
        packages = "booktabs and graphicx"
        lines = [
            r"\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%",
            rf"\begin{{tabular}}{{{columns}}}",
            *head,
            *_latex_body(table),
            r"\end{tabular}}\par\smallskip",
            *notes,
        ]
        if caption:
            lines = [r"\begin{table}[htbp]", r"\centering", caption, r"\smallskip", *lines]
            lines.append(r"\end{table}")
        else:
            lines.insert(0, r"\par\medskip")
    opening = f"{TABLE_OPENINGS['.tex'][0]} It needs the packages {packages}."
    return "\n".join([opening, *lines, ""])


def _latex_body(table: PaperTable) -> list[str]:
    lines, first_fact = [], table.first_fact
    for position, row in enumerate(table.rows):
        if position and position == first_fact:
            lines.append(r"\midrule")
        elif 0 < position < first_fact and table.name_columns > 1 and row[0]:
            lines.append(r"\addlinespace")
        lines.append(_latex_row(row))
    return [*lines, r"\bottomrule"]


def _latex_row(cells: Iterable[str]) -> str:
    # An opening bracket would be read as an option of the rule above it.
    return re.sub(r"^\(", "{(}", " & ".join(map(escaping.latex, cells))) + r" \\"


def as_markdown(table: PaperTable) -> str:
    table = typeset(table)
    rows = [list(map(escaping.markdown, row)) for row in (table.headings, *table.rows)]
    widths = [max(3, *map(display_width, column)) for column in zip(*rows, strict=True)]
    rule = [
        f":{'-' * (width - 2)}{'-' if position < table.name_columns else ':'}"
        for position, width in enumerate(widths)
    ]
    grid = "\n".join(_markdown_row(row, widths) for row in (rows[0], rule, *rows[1:]))
    caption = [f"Table: {escaping.markdown(table.caption)}"] if table.caption else []
    notes = map(escaping.markdown_paragraph, table.notes)
    return "\n\n".join([TABLE_OPENINGS[".md"][0], *caption, grid, *notes]) + "\n"


def _markdown_row(cells: Sequence[str], widths: Sequence[int]) -> str:
    pairs = zip(cells, widths, strict=True)
    return f"| {' | '.join(cell + ' ' * (width - display_width(cell)) for cell, width in pairs)} |"


def as_csv(table: PaperTable) -> str:
    """Write the cells alone. The byte-order mark tells Excel that they are UTF-8."""
    output = io.StringIO()
    rows = (map(escaping.spreadsheet, row) for row in (table.headings, *table.rows))
    csv.writer(output, lineterminator="\n").writerows(rows)
    return "\ufeff" + output.getvalue()


FORMATS: dict[str, Callable[[PaperTable], str]] = {
    ".tex": as_latex,
    ".md": as_markdown,
    ".csv": as_csv,
}


def write_table(table: PaperTable, path: PathLike) -> None:
    target = as_path(path)
    suffix = check_suffix(target, list(FORMATS), "A table's name")
    write_files({target: FORMATS[suffix](table).encode()})
