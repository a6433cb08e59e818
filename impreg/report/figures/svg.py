"""Figures for a page. Each panel is a picture of its own, so that panels can reflow on a phone.

The marks are written straight as SVG, which is several times quicker than through Matplotlib.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np
from markupsafe import Markup, escape

from impreg.arrays import Floats
from impreg.report import fonts
from impreg.report.figures.drawing import Drawing, LegendKey, Mark, Panel
from impreg.report.figures.figure_text import LINE, SIZE
from impreg.report.figures.frame import RULE, Frame, thinned

# Lengths here are in points.
_INCH, _TICK = 72, 2.5
_LEADING = LINE * _INCH
_BASELINE = 0.33 * SIZE  # below the middle of a line of text
_DASHES = {"solid": (), "dashed": (4, 2.5), "dotted": (1, 1.5)}
_FAR = 1e5  # Viewers misdraw a path that goes much further.


@dataclass(frozen=True)
class Picture:
    title: str
    subtitle: str
    svg: Markup


@dataclass(frozen=True)
class PageFigure:
    kind: str
    caption: str
    columns: int
    pictures: tuple[Picture, ...]
    legend: tuple[LegendKey, ...]


def page_figure(drawing: Drawing, name: str) -> PageFigure:
    """Draw each panel as SVG. `name` keeps its identifiers apart from other figures'."""
    pictures = []
    for index, panel in enumerate(drawing.panels):
        below = drawing.panels[index + 1 : index + 2] if drawing.columns == 1 else ()
        shares_axis = any(each.x == panel.x for each in below)
        picture = _Picture(panel, drawing.size, has_x_axis=not shares_axis)
        svg = picture.svg(f"{name}-{index}", f"Plot of {drawing.kind}: {panel.title or 'means'}")
        pictures.append(Picture(panel.title, panel.subtitle, svg))
    return PageFigure(
        drawing.kind, drawing.caption, drawing.columns, tuple(pictures), drawing.legend
    )


class _Picture:
    """One panel. If the panel under it has the same axis, it ends where its own would begin."""

    def __init__(self, panel: Panel, size: tuple[float, float], *, has_x_axis: bool) -> None:
        self.panel, self.has_x_axis = panel, has_x_axis
        self.frame = Frame.of(panel, *size)
        left, below, across, up = (_INCH * length for length in self.frame.inner)
        self.width, self.height = (_INCH * length for length in size)
        self.left, self.right = left, left + across
        self.bottom, self.top = self.height - below, self.height - below - up

    def svg(self, identifier: str, label: str) -> Markup:
        height = self.height if self.has_x_axis else self.bottom + _TICK
        across, up = self.right - self.left, self.bottom - self.top
        window = _element("rect", x=self.left, y=self.top, width=across, height=up)
        parts = [
            _element("clipPath", window, id=identifier),
            _element("g", *map(self._mark, self.panel.marks), clip_path=f"url(#{identifier})"),
            *self._y_axis(),
            *(self._x_axis() if self.has_x_axis else ()),
        ]
        for each in self.panel.labels:
            weight = {"font_weight": "bold"} if each.bold else {}
            parts += _text(each.text, self._x([each.x])[0], self._y([each.y])[0], 9.6, **weight)
        return _element(
            "svg",
            *parts,
            viewBox=f"0 0 {self.width:.2f} {height:.2f}",
            role="img",
            aria_label=label,
            font_family=fonts.FAMILIES,
            font_size=SIZE,
            fill="#1a1a1a",
        )

    def _x(self, values: Iterable[float]) -> Floats:
        return _placed(values, self.panel.x.limits, self.left, self.right)

    def _y(self, values: Iterable[float]) -> Floats:
        return _placed(values, self.panel.y.limits, self.bottom, self.top)

    def _mark(self, mark: Mark) -> Markup:
        style, points = mark.style, np.column_stack([self._x(mark.x), self._y(mark.y)])
        points = points[~np.isnan(points).any(axis=1)].tolist()
        if style.shape == "points":
            dots = (_element("circle", cx=x, cy=y, r=style.width / 2) for x, y in points)
            return _element("g", *dots, **_paint("fill", style.colour))
        path = "M" + "L".join(f"{x:.2f} {y:.2f}" for x, y in points)
        dashes = " ".join(f"{length * style.width:.2f}" for length in _DASHES[style.dash])
        return _element(
            "path",
            d=f"{path}Z" if style.shape == "polygon" else path,
            **_paint("fill", style.fill),
            **_paint("stroke", style.colour),
            stroke_width=style.width,
            stroke_linejoin="round",
            stroke_dasharray=dashes or "none",
        )

    def _x_axis(self) -> Iterator[Markup]:
        ticks, label = self._x(self.panel.x.ticks), self.frame.x_label
        path = f"M{self.left:.2f} {self.bottom:.2f}H{self.right:.2f}"
        yield _rule(path + "".join(f"M{x:.2f} {self.bottom:.2f}v{_TICK}" for x in ticks))
        texts = thinned(self.panel.x, self.frame.x_tick_width, self.frame.inner[2])
        for x, text in zip(ticks, texts, strict=True):
            yield from _text(text, x, self.bottom + _TICK + 0.6 * _LEADING)
        middle = self.bottom + _TICK + 1.25 * _LEADING + _INCH * label.height / 2
        yield from _text(label.text, (self.left + self.right) / 2, middle)

    def _y_axis(self) -> Iterator[Markup]:
        """Draw the axis. One without a label names rows, and needs no line."""
        ticks, label = self._y(self.panel.y.ticks), self.frame.y_label
        for y, text in zip(ticks, self.panel.y.tick_labels, strict=True):
            yield from _text(text, self.left - 2 * _TICK, y, text_anchor="end")
        if label.text:
            path = f"M{self.left:.2f} {self.top:.2f}V{self.bottom:.2f}"
            yield _rule(path + "".join(f"M{self.left:.2f} {y:.2f}h-{_TICK}" for y in ticks))
            x = self.left - 3.6 * _TICK - _INCH * (self.frame.y_tick_width + label.height / 2)
            turn = f"translate({x:.2f} {(self.top + self.bottom) / 2:.2f}) rotate(-90)"
            yield _element("g", *_text(label.text, 0.0, 0.0), transform=turn)


def _placed(
    values: Iterable[float], limits: tuple[float, float], start: float, end: float
) -> Floats:
    shares = (np.fromiter(values, float) - limits[0]) / (limits[1] - limits[0])
    return np.clip(start + shares * (end - start), -_FAR, _FAR)


def _text(
    text: str, x: float, middle: float, leading: float = _LEADING, **attributes: str
) -> list[Markup]:
    """Centre some lines of text on a point."""
    lines = text.splitlines()
    first = middle + _BASELINE - leading * (len(lines) - 1) / 2
    return [
        _element(
            "text", line, x=x, y=first + leading * at, **{"text_anchor": "middle"} | attributes
        )
        for at, line in enumerate(lines)
    ]


def _rule(path: str) -> Markup:
    return _element("path", d=path, fill="none", stroke=RULE, stroke_width=0.6)


def _paint(part: str, colour: str) -> dict[str, str | float]:
    if len(colour) > len("#rrggbb"):
        return {part: colour[:-2], f"{part}_opacity": int(colour[-2:], 16) / 255}
    return {part: colour or "none"}


def _element(tag: str, /, *children: str, **attributes: str | float) -> Markup:
    """Write an element. Whatever is not yet markup is escaped, and _ in a name stands for -."""
    written = ""
    for name, value in attributes.items():
        text = escape(value) if isinstance(value, str) else f"{value:.2f}"
        written += f' {name.replace("_", "-")}="{text}"'
    return Markup(f"<{tag}{written}>{''.join(map(escape, children))}</{tag}>")
