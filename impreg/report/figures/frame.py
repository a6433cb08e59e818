"""Where a panel's axes and their labels go, the same on a page and in Matplotlib."""

import math
from dataclasses import dataclass

import numpy as np

from impreg.report.figures.axis import PlotAxis
from impreg.report.figures.drawing import Panel
from impreg.report.figures.figure_text import LINE, FigureText

RULE = "#6b6b6b"


@dataclass(frozen=True)
class Frame:
    """`inner` is the left, bottom, width and height of the axes, in inches within the panel."""

    inner: tuple[float, float, float, float]
    x_label: FigureText
    y_label: FigureText
    x_tick_width: float
    y_tick_width: float

    @classmethod
    def of(cls, panel: Panel, width: float, height: float) -> "Frame":
        x_label = FigureText.of(panel.x.label, width - 1.1)
        y_label = FigureText.of(panel.y.label, height - 0.45 - x_label.height)
        x_ticks, y_ticks = (FigureText.of("\n".join(a.tick_labels)) for a in (panel.x, panel.y))
        before = y_label.height + max(y_ticks.width + 0.17, 0.45)
        after = max(x_ticks.width / 2, 0.15) + 0.02
        # Centred under the axes, the label may reach the panel's right edge.
        x_label = FigureText.of(panel.x.label, width - before + after - 0.05)
        below = x_label.height + LINE + (0.14 if x_label.text else 0.07)
        inner = before, below, width - before - after, height - below - 0.07
        return cls(inner, x_label, y_label, x_ticks.width, y_ticks.width)


def thinned(axis: PlotAxis, widest: float, length: float) -> list[str]:
    """Keep every label if there is room, or else every second or third, counted from zero."""
    gap = length * min(map(float, np.diff(axis.ticks)), default=math.inf) / np.ptp(axis.limits)
    every = max(math.ceil((widest + 0.06) / gap), 1)
    start = axis.ticks.index(0) if 0 in axis.ticks else 0
    return [label if (at - start) % every == 0 else "" for at, label in enumerate(axis.tick_labels)]
