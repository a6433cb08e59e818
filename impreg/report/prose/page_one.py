"""Choosing the fullest summary that fits on a report's first page."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from impreg.report.characters import display_width
from impreg.report.prose import overturning, robustness, sentences
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import NoPriorFindings
from impreg.report.results.quantity import Quantity

_MOST_IN_FULL = 4
_MOST_LINES = 8
_MOST_PANELS = 5

# Page one has a budget, as an abstract has a word limit, and each part costs some characters.
# Text that still overflows runs on to the next page.
_BUDGET = {"A4": 4820, "Letter": 4400}
_PARAGRAPH_COST = 80
_VERDICT_LINE_COST = 40
_PANEL_COST = 580
_LONE_PANEL_COST = 780
_FIGURE_COSTS = {"": 0, "strength": 1800, "map": 1950}
_TITLE_FACTOR = 3

# The sentences that may follow a verdict, from the fullest choice to the shortest.
_ALL_DETAILS = ("prior", "estimate", "tipping point", "contamination", "sceptic")
_FEWER_DETAILS = (
    ("prior", "estimate", "tipping point", "contamination"),
    ("estimate", "tipping point", "contamination"),
    ("estimate",),
)


@dataclass(frozen=True)
class Conclusion:
    """This is what page one says of one quantity. `verdict` follows `name` and a colon."""

    name: str
    verdict: str
    details: str


@dataclass(frozen=True)
class PageOne:
    """This is a choice of summary. The first `panels` quantities have their bounds drawn.

    `second_figure` is "map", "strength" or nothing.
    """

    findings: list[Conclusion]
    tally: list[str]
    panels: int
    second_figure: str = ""


def page_one(findings: Findings, title: str, paragraphs: Iterable[str]) -> PageOne:
    """Choose a summary to go with the page's other `paragraphs`; if none fits, the shortest."""
    spent = _TITLE_FACTOR * _text_cost([title]) + _text_cost(paragraphs)
    for choice in _choices(findings):
        if spent + _cost(choice) <= _BUDGET[findings.request.paper]:
            break
    return choice


def _choices(findings: Findings) -> Iterator[PageOne]:
    """Yield the possible summaries, the fullest first."""
    featured = findings.featured
    count = len(featured)
    if findings.boxed:
        yield from _choices_with_map(findings)
    if count == 1:
        in_full = _worded(findings, featured, _ALL_DETAILS)
        if findings.scale and not findings.boxed:
            yield PageOne(in_full, [], 1, "strength")
        yield PageOne(in_full, [], 1)
    if count <= _MOST_IN_FULL:
        for details in _FEWER_DETAILS:
            yield PageOne(_worded(findings, featured, details), [], count)
    fewer_panels = range(min(count, _MOST_PANELS), 0, -1)
    if count <= _MOST_LINES:
        lines = [
            Conclusion(each.title, sentences.verdict_line(findings, each), "") for each in featured
        ]
        for panels in fewer_panels:
            yield PageOne(lines, [], panels)
    for panels in fewer_panels:
        yield PageOne([], sentences.tally(findings, featured), panels)


def _choices_with_map(findings: Findings) -> Iterator[PageOne]:
    """Keep the map and the sentences, at the cost of the bounds figure and then of the lincoms."""
    featured = findings.featured
    for shown in (featured[:_MOST_IN_FULL], featured[:1]):
        tally = sentences.tally(findings, featured) if len(shown) < len(featured) else []
        for panels in (len(shown), 0):
            for details in (_ALL_DETAILS, *_FEWER_DETAILS[:-1]):
                yield PageOne(_worded(findings, shown, details), tally, panels, "map")


def no_prior_page_one(findings: NoPriorFindings, title: str, paragraphs: Iterable[str]) -> PageOne:
    """Word and map as many of the first quantities as fit, and at least one."""
    spent = _TITLE_FACTOR * _text_cost([title]) + _text_cost(paragraphs)
    featured = findings.featured
    for count in range(min(len(featured), _MOST_IN_FULL), -1, -1):
        worded = [
            Conclusion(each.title, overturning.verdict(findings, each), overturning.limits(each))
            for each in featured[: max(count, 1)]
        ]
        tally = overturning.tally(findings, featured[len(worded) :])
        texts = [text for each in worded for text in (each.name + each.verdict, each.details)]
        cost = _text_cost(texts + tally) + _FIGURE_COSTS["map"]
        if spent + cost <= _BUDGET[findings.request.paper]:
            break
    return PageOne(worded, tally, min(len(worded), 2), "map")


def _worded(
    findings: Findings, quantities: Sequence[Quantity], details: Sequence[str]
) -> list[Conclusion]:
    worded = []
    for quantity in quantities:
        available = {
            "prior": sentences.before_data(quantity),
            "estimate": sentences.estimate(findings, quantity),
            "tipping point": robustness.tipping(findings, quantity),
            "contamination": robustness.contamination(findings, quantity),
            "sceptic": robustness.sceptic(findings, quantity),
        }
        text = " ".join(available[detail] for detail in details if available[detail])
        worded.append(Conclusion(quantity.title, sentences.verdict(findings, quantity), text))
    return worded


def _cost(choice: PageOne) -> int:
    cost = _text_cost(choice.tally)
    if choice.panels:
        cost += max(_PANEL_COST * choice.panels, _LONE_PANEL_COST)
    for each in choice.findings:
        cost += _text_cost([f"{each.name}: {each.verdict}"])
        cost += _text_cost([each.details]) if each.details else _VERDICT_LINE_COST
    return cost + _FIGURE_COSTS[choice.second_figure]


def _text_cost(paragraphs: Iterable[str]) -> int:
    """Count the characters. Capitals are wide, and a long word may leave a gap of its length."""
    cost = 0
    for text in paragraphs:
        if words := text.split():
            capitals = sum(character.isupper() for character in text)
            cost += _PARAGRAPH_COST + display_width(text) + capitals + max(map(len, words))
    return cost
