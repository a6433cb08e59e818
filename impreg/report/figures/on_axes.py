"""Drawing a figure's panels on axes that the user has laid out."""

from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.transforms import offset_copy

from impreg.errors import ImpregError, shown
from impreg.report.figures import canvas
from impreg.report.figures.drawing import Drawing
from impreg.report.figures.figure_text import LINE, FigureText

_KEY_WIDTH = 0.5  # in inches, beside its label


def draw_on_axes(drawing: Drawing, ax: Any) -> Figure:
    """Draw a panel on each of the axes, with the legend under the last. Return their figure."""
    every_axes = _one_for_each_panel(ax, drawing)
    for axes, panel in zip(every_axes, drawing.panels, strict=True):
        width, height = (dots / axes.figure.dpi for dots in axes.bbox.size)
        x_label, y_label = FigureText.of(panel.x.label, width), FigureText.of(panel.y.label, height)
        canvas.fill_axes(axes, panel, x_label, y_label)
        heading = f"{panel.title} ({panel.subtitle})" if panel.subtitle else panel.title
        title = FigureText.of(heading, width, bold=True)
        axes.set_title(title.text, **title.style)
    figure = every_axes[0].get_figure(root=True)
    assert figure is not None
    if drawing.legend:
        _draw_legend(figure, every_axes[-1], drawing)
    return figure


def _one_for_each_panel(ax: Any, drawing: Drawing) -> list[Axes]:
    every_axes = np.ravel(np.array(ax, dtype=object)).tolist()
    if not all(isinstance(each, Axes) for each in every_axes):
        raise ImpregError(f"ax must be Matplotlib axes, or a list of them; got {shown(ax)}.")
    if len(every_axes) != len(drawing.panels):
        raise ImpregError(
            f"ax must hold axes for each panel, and this figure has {len(drawing.panels)}; got "
            f"{len(every_axes)}. Give that many, or choose the panels with coefficients."
        )
    return every_axes


def _draw_legend(figure: Figure, axes: Axes, drawing: Drawing) -> None:
    """Hang the legend under the axes' labels, where it hides no mark."""
    labels = [key.label for key in drawing.legend]
    widest = FigureText.of("\n".join(labels)).width + _KEY_WIDTH
    drop = LINE * (1.6 + len(axes.get_xlabel().splitlines()))
    axes.legend(
        canvas.legend_handles(drawing.legend),
        labels,
        prop=FigureText.of("").style["fontproperties"],
        loc="upper center",
        bbox_to_anchor=(0.5, 0),
        bbox_transform=offset_copy(axes.transAxes, figure, y=-drop),
        ncols=max(int(axes.bbox.width / figure.dpi / widest), 1),
        frameon=False,
        columnspacing=1.0,
    )
