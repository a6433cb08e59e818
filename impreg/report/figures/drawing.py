"""A figure as plain data, which Matplotlib and R's base graphics both draw."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from impreg.report.figures.axis import PlotAxis


@dataclass(frozen=True)
class Style:
    """A "line" joins its points, "points" marks them, and a "polygon" is filled and outlined.

    Colours are "#rrggbb" or "#rrggbbaa", and "" is none. `width` is in points: of the line, the
    outline or the marker. Lines have square-cut ends.
    """

    shape: Literal["line", "points", "polygon"]
    colour: str
    width: float
    dash: Literal["solid", "dashed", "dotted"] = "solid"
    fill: str = ""


@dataclass(frozen=True)
class Mark:
    style: Style
    x: tuple[float, ...]
    y: tuple[float, ...]


@dataclass(frozen=True)
class Label:
    """A label is text that is centred on a point of a panel. It may have several lines."""

    text: str
    x: float
    y: float
    bold: bool = False


@dataclass(frozen=True)
class Panel:
    """Marks are drawn in order, and clipped to the axes. Labels go on top."""

    title: str
    subtitle: str
    x: PlotAxis
    y: PlotAxis
    marks: tuple[Mark, ...]
    labels: tuple[Label, ...] = ()


@dataclass(frozen=True)
class LegendKey:
    label: str
    style: Style


@dataclass(frozen=True)
class Drawing:
    """`size` is each panel's width and height in inches, and `columns` how many fit in a row.

    `note` says what the bounds rest on, for a figure that is shown outside a report.
    """

    kind: str
    caption: str
    size: tuple[float, float]
    columns: int
    panels: tuple[Panel, ...]
    legend: tuple[LegendKey, ...]
    note: str = ""


def mark(style: Style, x: Iterable[float], y: Iterable[float]) -> Mark:
    return Mark(style, tuple(map(float, x)), tuple(map(float, y)))


def band(style: Style, x: Iterable[float], lower: Iterable[float], upper: Iterable[float]) -> Mark:
    """Make a polygon that runs out along `lower` and back along `upper`."""
    along = list(x)
    return mark(style, along + along[::-1], [*lower, *reversed(list(upper))])


# Orange and blue stay apart for colour-blind readers; lightness and dashes do it in grey.
_PRIOR, _POSTERIOR, _INK, _GREY = "#c77c11", "#1b4a7a", "#1a1a1a", "#6b6b6b"

PRIOR_INTERVAL = Style("line", _PRIOR, 1.2)
PRIOR_MEAN = Style("line", "#e2a33f", 7)
PRIOR_AREA = Style("polygon", _PRIOR, 0.9, "dashed", "#e2a33f40")
PRIOR_OUTLINE = Style("polygon", _PRIOR, 0.9, "dashed")
POSTERIOR_INTERVAL = Style("line", _POSTERIOR, 1.2)
POSTERIOR_MEAN = Style("line", _POSTERIOR, 7)
SCENARIO_INTERVAL = Style("line", "#5c80a5", 1.0)
SCENARIO_MEAN = Style("line", "#8fa9c4", 6)
POSTERIOR_AREA = Style("polygon", _POSTERIOR, 0.9, fill="#1b4a7a8c")
POSTERIOR_SOLID = Style("polygon", "#5c80a5", 0.9, fill="#5c80a5")
INTERVAL_AREA = Style("polygon", "#8fa9c4", 0.5, fill="#1b4a7a24")
CHOSEN_AREA = Style("polygon", _PRIOR, 0.7, "dashed", "#e2a33f38")
STATED_LINE = Style("line", _PRIOR, 1.4)
LS_INTERVAL = Style("line", _INK, 0.9)
LS_POINT = Style("points", _INK, 4.5)
THRESHOLD = Style("line", _GREY, 0.8, "dashed")
TIPPING = Style("line", _INK, 1.2, "dotted")
RESIDUAL_POINT = Style("points", _POSTERIOR, 3)
RESIDUAL_SPREAD = Style("line", "#8fa9c4", 1.2)
# The map's three regions differ in lightness, and each is named on the map itself.
KEPT_AREA = Style("polygon", _POSTERIOR, 1.1, fill="#c3dbf0")
OPEN_AREA = Style("polygon", "#fbfaf7", 0.1, fill="#fbfaf7")
IMPOSED_AREA = Style("polygon", _GREY, 0.8, fill="#b9b6b1")
STATED_BOX = Style("polygon", "#8f5200", 1.5, fill="#f0a93299")
STATED_EDGE = Style("line", "#8f5200", 3.2)
STATED_POINT = Style("points", "#8f5200", 7)
MARGIN = Style("line", "#8f5200", 0.9)
SAFE_MEAN = Style("line", _POSTERIOR, 1.2, "dotted")
LEADER = Style("line", _INK, 0.5)
ESTIMATE_TICK = Style("line", _INK, 2)
