"""A whole figure for Matplotlib: the panels of a report, with their titles and legend."""

import io
import math
from typing import Any

from matplotlib.figure import Figure

from impreg.inference import Inference
from impreg.report import fonts
from impreg.report.figures import canvas
from impreg.report.figures.drawing import Drawing, Panel
from impreg.report.figures.figure_data import drawing_of
from impreg.report.figures.figure_text import FigureText
from impreg.report.figures.on_axes import draw_on_axes
from impreg.report.numbers import TYPESET

_MARGIN = 0.12
_NOTE_LINES = 20
_PRINT_DPI = 300


def plot(inference: Inference, kind: str | None = None, ax: Any = None, **options: Any) -> Figure:
    """Draw a figure of its own, or else on the user's axes. `Fit.plot` explains the options."""
    drawing = drawing_of(inference, kind, TYPESET, **options)
    figure = whole_figure(drawing) if ax is None else draw_on_axes(drawing, ax)
    _warn_of_missing_characters(drawing)
    return figure


def figure_file(drawing: Drawing, suffix: str) -> bytes:
    """Write a figure as ".svg" or ".png". The same drawing always gives the same bytes."""
    output = io.BytesIO()
    metadata = {"Date": None} if suffix == ".svg" else {}
    with canvas.own_settings(**{"svg.hashsalt": "impreg"}):
        whole_figure(drawing).savefig(output, format=suffix[1:], dpi=_PRINT_DPI, metadata=metadata)
    _warn_of_missing_characters(drawing)
    return output.getvalue()


def whole_figure(drawing: Drawing) -> Figure:
    panels, (width, height) = drawing.panels, drawing.size
    columns = drawing.columns
    legend_columns = 5 if columns > 1 else 3
    with canvas.own_settings():
        titles = [_titles(panel, width - _MARGIN) for panel in panels]
        heading = max(sum(line.height for line in lines) for lines in titles) + _MARGIN
        across = columns * width + 2 * _MARGIN
        note = FigureText.of(drawing.note, columns * width, most_lines=_NOTE_LINES)
        foot = note.height + _MARGIN / 2 if note.text and drawing.legend else note.height
        up = math.ceil(len(panels) / columns) * (heading + height) + _MARGIN / 2 + foot
        up += canvas.legend_height(drawing.legend, legend_columns)
        figure = canvas.ShownFigure(figsize=(across, up), dpi=130)
        for index, (panel, lines) in enumerate(zip(panels, titles, strict=True)):
            left = _MARGIN + index % columns * width
            top = up - index // columns * (heading + height) - heading
            canvas.draw_panel(figure, panel, (left, top - height, width, height))
            for line in reversed(lines):
                figure.text(left / across, top / up, line.text, va="bottom", **line.block_style)
                top += line.height
        if drawing.legend:
            canvas.draw_legend(figure, drawing.legend, legend_columns, foot=foot / up)
        if note.text:
            figure.text(
                0.5, _MARGIN / 3 / up, note.text, ha="center", va="bottom", **note.block_style
            )
    return figure


def _warn_of_missing_characters(drawing: Drawing) -> None:
    texts = [text for p in drawing.panels for text in (p.title, p.subtitle, p.x.label, p.y.label)]
    missing = frozenset().union(*(fonts.lacking(FigureText.of(text).font, text) for text in texts))
    fonts.warn_of(missing, "The figure shows a box for each; give other names with labels=.")


def _titles(panel: Panel, room: float) -> list[FigureText]:
    lines = [FigureText.of(panel.title, room, bold=True), FigureText.of(panel.subtitle, room)]
    return [line for line in lines if line.text]
