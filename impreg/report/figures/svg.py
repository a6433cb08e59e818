"""Figures for a page. Each panel is a picture of its own, so that panels can reflow on a phone."""

import io
import re
from dataclasses import dataclass
from xml.etree import ElementTree

from markupsafe import Markup
from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure

from impreg.report import fonts
from impreg.report.figures import canvas
from impreg.report.figures.drawing import Drawing, LegendKey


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
    settings = {"svg.fonttype": "none", "svg.hashsalt": "impreg"}
    with canvas.own_settings(**settings):
        for index, panel in enumerate(drawing.panels):
            figure = Figure(figsize=drawing.size)
            canvas.draw_panel(figure, panel, (0, 0, *drawing.size))
            label = f"Plot of {drawing.kind}: {panel.title or 'means'}"
            svg = _inline(figure, f"{name}-{index}-", label)
            pictures.append(Picture(panel.title, panel.subtitle, svg))
    return PageFigure(
        drawing.kind, drawing.caption, drawing.columns, tuple(pictures), drawing.legend
    )


def _inline(figure: Figure, prefix: str, label: str) -> Markup:
    """Write an element that fills its place, uses the page's fonts and styles nothing else."""
    output = io.StringIO()
    figure.patch.set_visible(False)
    FigureCanvasSVG(figure).print_svg(
        output, metadata=dict.fromkeys(("Creator", "Date", "Format", "Type"))
    )
    root = ElementTree.fromstring(output.getvalue())
    root.attrib = {"viewBox": root.attrib["viewBox"], "role": "img", "aria-label": label}
    for element in root.iter():
        element[:] = [child for child in element if not child.tag.endswith("}style")]
        element.tag = element.tag.rpartition("}")[2]
        element.attrib = {key.rpartition("}")[2]: value for key, value in element.items()}
        element.tail = None
        if element.tag == "g":
            element.attrib.pop("id", None)
        # As attributes these are quicker for WeasyPrint, which also stops logging them as unknown.
        element.attrib.update(re.findall(r"([\w-]+): ([^;]*)", element.attrib.pop("style", "")))
        if element.tag == "text":
            element.set("font-family", fonts.FAMILIES)
        else:
            element.text = None
        for key, value in element.items():
            if key == "id":
                element.set(key, prefix + value)
            elif key in ("href", "clip-path"):
                element.set(key, value.replace("#", "#" + prefix))
            elif key == "d":
                element.set(key, " ".join(re.sub(r"(\.\d\d)\d+", r"\1", value).split()))
    return Markup(ElementTree.tostring(root, encoding="unicode"))
