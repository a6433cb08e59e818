"""A whole figure for Matplotlib: the panels of a report, with their titles and legend."""

import math
from typing import Any

from matplotlib.figure import Figure

from impreg.inference import Inference
from impreg.report import fonts
from impreg.report.figures import canvas
from impreg.report.figures.drawing import Panel
from impreg.report.figures.figure_data import drawing_of
from impreg.report.figures.figure_text import FigureText
from impreg.report.numbers import TYPESET

_MARGIN = 0.12


def plot(inference: Inference, kind: str | None = None, **options: Any) -> Figure:
    """Draw a figure of kind "map", "bounds", "strength", "distribution", "region" or "residuals".

    `coefficients` chooses the panels. `level`, `threshold`, `labels` and `lincoms` are as for a
    report. Save the figure with its `savefig`.
    """
    drawing = drawing_of(inference, kind, TYPESET, **options)
    panels, (width, height) = drawing.panels, drawing.size
    columns = drawing.columns
    legend_columns = 5 if columns > 1 else 3
    with canvas.own_settings():
        titles = [_titles(panel, width - _MARGIN) for panel in panels]
        heading = max(sum(line.height for line in lines) for lines in titles) + _MARGIN
        across = columns * width + 2 * _MARGIN
        note = FigureText.of(drawing.note, columns * width)
        up = math.ceil(len(panels) / columns) * (heading + height) + _MARGIN / 2 + note.height
        up += canvas.legend_height(drawing.legend, legend_columns)
        figure = canvas.ShownFigure(figsize=(across, up), dpi=130)
        for index, (panel, lines) in enumerate(zip(panels, titles, strict=True)):
            left = _MARGIN + index % columns * width
            top = up - index // columns * (heading + height) - heading
            canvas.draw_panel(figure, panel, (left, top - height, width, height))
            for line in reversed(lines):
                figure.text(left / across, top / up, line.text, va="bottom", **line.style)
                top += line.height
        if drawing.legend:
            canvas.draw_legend(figure, drawing.legend, legend_columns, foot=note.height / up)
        if note.text:
            figure.text(0.5, _MARGIN / 3 / up, note.text, ha="center", va="bottom", **note.style)
    texts = [text for p in panels for text in (p.title, p.subtitle, p.x.label, p.y.label)]
    missing = frozenset().union(*(fonts.lacking(FigureText.of(text).font, text) for text in texts))
    fonts.warn_of(missing, "The figure shows a box for each; give other names with labels=.")
    return figure


def _titles(panel: Panel, room: float) -> list[FigureText]:
    lines = [FigureText.of(panel.title, room, bold=True), FigureText.of(panel.subtitle, room)]
    return [line for line in lines if line.text]
