"""Choosing the fullest summary that fits on a report's first page."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from impreg.report.figures import figure_text
from impreg.report.prose import sentences
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity

_MOST_IN_FULL = 4
_MOST_LINES = 8
_MOST_PANELS = 5

# In points, as templates/print.css and the figures' sizes have them.
_TEXT_SIZE, _LINE_HEIGHT, _TEXT_WIDTH = 10.2, 1.36, 476
_PAGE_HEIGHT = {"A4": 728, "Letter": 678}
_HEADINGS_AND_CAPTION, _PANEL, _LONE_PANEL, _STRENGTH_FIGURE = 142, 74, 100, 236


@dataclass(frozen=True)
class Finding:
    """`verdict` completes a sentence that starts with `name` and a colon."""

    name: str
    verdict: str
    details: str


@dataclass(frozen=True)
class PageOne:
    """Either `findings` or `tally` is empty. The first `panels` quantities are drawn."""

    findings: list[Finding]
    tally: list[str]
    panels: int
    has_strength_figure: bool = False


def page_one(findings: Findings, title: str, paragraphs: Iterable[str]) -> PageOne:
    """`paragraphs` are the others on the page. If nothing fits, the summary is the shortest."""
    taken = _HEADINGS_AND_CAPTION + _height([title], 2.0) + _height(paragraphs)
    room = _PAGE_HEIGHT[findings.request.paper] - taken
    for choice in _choices(findings):
        texts = [f"{each.name}: {each.verdict}" for each in choice.findings]
        needed = _height(texts, 1.06) + _height([each.details for each in choice.findings])
        needed += _height(choice.tally) + _STRENGTH_FIGURE * choice.has_strength_figure
        if needed + max(_PANEL * choice.panels, _LONE_PANEL) <= room:
            break
    return choice


def _choices(findings: Findings) -> Iterator[PageOne]:
    featured = findings.featured
    count = len(featured)
    if count == 1:
        yield PageOne(_worded(findings, featured, 4), [], 1, has_strength_figure=True)
    if count <= _MOST_IN_FULL:
        for length in (4 if count == 1 else 3, 2, 1):
            yield PageOne(_worded(findings, featured, length), [], count)
    fewer_panels = range(min(count, _MOST_PANELS), 0, -1)
    if count <= _MOST_LINES:
        lines = [
            Finding(each.title, sentences.verdict_line(findings, each), "") for each in featured
        ]
        yield from (PageOne(lines, [], panels) for panels in fewer_panels)
    for panels in fewer_panels:
        yield PageOne([], sentences.tally(findings, featured), panels)


def _worded(findings: Findings, quantities: Sequence[Quantity], depth: int) -> list[Finding]:
    found = []
    for quantity in quantities:
        details = [
            sentences.before_data(quantity) * (depth >= 3),
            sentences.estimate(findings, quantity),
            sentences.tipping_point(findings, quantity) * (depth >= 2),
            sentences.sceptic(findings, quantity) * (depth >= 4),
        ]
        verdict = sentences.verdict(findings, quantity)
        found.append(Finding(quantity.title, verdict, " ".join(filter(None, details))))
    return found


def _height(paragraphs: Iterable[str], scale: float = 1) -> float:
    """A word that does not fit leaves the end of its line empty, so lines are counted by word."""
    size, total = _TEXT_SIZE * scale, 0.0
    room = _TEXT_WIDTH / 72 * figure_text.SIZE / size
    for text in filter(None, paragraphs):
        lines, used = 1, 0.0
        for word in text.split():
            width = figure_text.width(word + " ")
            if used + width > room:
                lines, used = lines + math.ceil(width / room), 0
            used += width % room
        total += lines * size * _LINE_HEIGHT + 4
    return total
