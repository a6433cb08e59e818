"""Drawing panels and legends with Matplotlib, at fixed places and in impreg's own style."""

import contextlib
import io
import math
import threading
from collections.abc import Iterator, Sequence
from typing import Any

import matplotlib
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Patch, Polygon

from impreg.report.figures.drawing import LegendKey, Panel, Style
from impreg.report.figures.figure_text import FigureText
from impreg.report.figures.frame import RULE, Frame, thinned

_LOCK = threading.RLock()
_DASHES: dict[str, Any] = {"solid": "solid", "dashed": (0, (4, 2.5)), "dotted": (0, (1, 1.5))}


class ShownFigure(Figure):
    """This figure shows itself in a notebook, where pyplot may never have been loaded."""

    def _repr_png_(self) -> bytes:
        output = io.BytesIO()
        self.savefig(output, format="png", dpi=130)
        return output.getvalue()


@contextlib.contextmanager
def own_settings(**changes: Any) -> Iterator[None]:
    """Use Matplotlib's defaults instead of the user's, for one thread at a time."""
    defaults: Any = {
        name: value for name, value in matplotlib.rcParamsDefault.items() if name != "backend"
    }
    with _LOCK, matplotlib.rc_context(defaults | changes):
        yield


def draw_panel(figure: Figure, panel: Panel, box: tuple[float, float, float, float]) -> None:
    """Fill `box` (left, bottom, width and height, in inches) with the axes and their labels."""
    left, bottom, width, height = box
    frame = Frame.of(panel, width, height)
    across, up = figure.get_size_inches()
    inner = (left + frame.inner[0], bottom + frame.inner[1], *frame.inner[2:])
    axes = figure.add_axes((inner[0] / across, inner[1] / up, inner[2] / across, inner[3] / up))
    fill_axes(axes, panel, frame.x_label, frame.y_label)


def fill_axes(axes: Axes, panel: Panel, x_label: FigureText, y_label: FigureText) -> None:
    """Draw a panel on axes that have their place already."""
    x_ticks, y_ticks = (FigureText.of("\n".join(a.tick_labels)) for a in (panel.x, panel.y))
    length = axes.bbox.width / axes.figure.dpi
    for order, mark in enumerate(panel.marks):
        if mark.style.shape == "polygon":
            corners = list(zip(mark.x, mark.y, strict=True))
            axes.add_artist(Polygon(corners, zorder=order / 1e4, **_area(mark.style)))
        else:
            axes.add_line(Line2D(mark.x, mark.y, zorder=order / 1e4, **_line(mark.style)))
    for label in panel.labels:
        text = FigureText.of(label.text, bold=label.bold)
        axes.text(
            label.x, label.y, text.text, ha="center", va="center", linespacing=1.05, **text.style
        )
    axes.set_xticks(panel.x.ticks, thinned(panel.x, x_ticks.width, length), **x_ticks.style)
    axes.set_yticks(panel.y.ticks, panel.y.tick_labels, **y_ticks.style)
    axes.set(xlim=panel.x.limits, ylim=panel.y.limits)
    axes.set_xlabel(x_label.text, labelpad=3, **x_label.block_style)
    axes.set_ylabel(y_label.text, labelpad=3, **y_label.block_style)
    axes.tick_params(length=2.5, width=0.6, pad=2, color=RULE)
    axes.spines[:].set(linewidth=0.6, color=RULE)
    axes.spines[["top", "right"]].set_visible(False)
    if not panel.y.label:
        axes.spines["left"].set_visible(False)
        axes.tick_params(axis="y", length=0, pad=5)


def draw_legend(figure: Figure, keys: Sequence[LegendKey], columns: int, foot: float) -> None:
    """Draw the legend, centred, with the share `foot` of the figure's height left under it."""
    figure.legend(
        legend_handles(keys),
        [key.label for key in keys],
        prop=FigureText.of("").style["fontproperties"],
        loc="lower center",
        bbox_to_anchor=(0.5, foot),
        ncols=columns,
        frameon=False,
        borderaxespad=0,
        borderpad=0.3,
        columnspacing=1.4,
        handlelength=1.7,
        handletextpad=0.5,
        labelspacing=0.3,
    )


def legend_handles(keys: Sequence[LegendKey]) -> list[Patch | Line2D]:
    return [
        Patch(**_area(key.style))
        if key.style.shape == "polygon"
        else Line2D([], [], **_line(key.style))
        for key in keys
    ]


def legend_height(keys: Sequence[LegendKey], columns: int) -> float:
    return math.ceil(len(keys) / columns) * 0.175 + 0.06 if keys else 0


def _line(style: Style) -> dict[str, Any]:
    if style.shape == "points":
        marker = {"marker": "o", "markersize": style.width, "markeredgewidth": 0}
        return {"color": style.colour, "linestyle": "none", **marker}
    line = {"linewidth": style.width, "linestyle": _DASHES[style.dash], "solid_capstyle": "butt"}
    return {"color": style.colour, **line}


def _area(style: Style) -> dict[str, Any]:
    outline = {"linewidth": style.width, "linestyle": _DASHES[style.dash], "joinstyle": "round"}
    return {"facecolor": style.fill or "none", "edgecolor": style.colour, **outline}
