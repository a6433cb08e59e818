"""Which figures a report has, of which quantities, and how large those of page one are."""

from collections.abc import Sequence
from dataclasses import replace

from impreg.report.figures import figure_data
from impreg.report.figures.canonical_set import canonical
from impreg.report.figures.drawing import Drawing
from impreg.report.figures.forest import forest
from impreg.report.figures.verdict_map import verdict_map
from impreg.report.results.findings import Findings
from impreg.report.results.focus import USUAL_FOCUS
from impreg.report.results.no_prior import AnyFindings, NoPriorFindings
from impreg.report.results.quantity import Quantity

# These are in inches.
_HALF_PAGE = (3.25, 2.75)
_FOREST_ROOM = (3.25, 2.6)
_MOST_STACKED_SCENARIOS = 2
_MOST_PAIRED = 4
_MOST_SCENARIO_ROWS = 6
_MOST_PANELS = 6


def are_side_by_side(findings: AnyFindings) -> bool:
    """Tell whether page one's figures share a row, which saves room but cannot span pages."""
    if len(findings.focus) > _MOST_PAIRED:
        return False
    if isinstance(findings, NoPriorFindings):
        return bool(findings.scenarios)
    has_caveats = findings.provenance.model is not None
    return (
        len(findings.focus) > 1 or has_caveats or len(findings.scenarios) > _MOST_STACKED_SCENARIOS
    )


def with_prior(findings: Findings) -> dict[str, Drawing]:
    quantities = in_curves(findings)
    is_paired = are_side_by_side(findings)
    drawings = {
        "bounds": _forest(findings),
        "distribution": figure_data.distribution(findings, quantities),
    }
    if mapped := _to_map(findings):
        drawings["map"] = verdict_map(findings, [mapped], _HALF_PAGE if is_paired else None)
    if len(findings.bounded) == 2:
        drawings["region"] = figure_data.region(findings, findings.bounded)
    if len(findings.bounded) == 2 and findings.canonical:
        drawings["canonical"] = canonical(findings, findings.bounded)
    if findings.scale:
        drawings["strength"] = figure_data.strength(findings, quantities)
    return drawings


def with_no_prior(findings: NoPriorFindings) -> dict[str, Drawing]:
    """Map the quantities in focus. Scenarios take the place of page one's second map."""
    names = [each.name for each in findings.focus]
    if not names:
        return {}
    drawings = {"bounds": _forest(findings)} if findings.scenarios else {}
    first = names[: 1 if drawings else 2]
    is_alone = len(first) == 1 and not are_side_by_side(findings)
    drawings["map"] = verdict_map(findings, first, None if is_alone else _HALF_PAGE)
    if others := names[len(first) :]:
        drawings["other_maps"] = verdict_map(findings, others)
    return drawings


def in_curves(findings: Findings) -> Sequence[Quantity]:
    """Choose what the strength and distribution figures show. A dear search draws only one."""
    return findings.featured[: 1 if findings.is_dear else _MOST_PANELS]


def _forest(findings: AnyFindings) -> Drawing:
    """Draw the focus, with as many scenarios as fit and first those that change a verdict."""

    def changes_nothing(name: str) -> bool:
        others = findings.scenarios[name].quantities
        shared = [each for each in findings.focus if each.name in others]
        return all(others[each.name].verdict == each.verdict for each in shared)

    room = _MOST_SCENARIO_ROWS // min(len(findings.focus), USUAL_FOCUS)
    chosen = sorted(findings.scenarios, key=changes_nothing)[:room]
    in_order = [name for name in findings.scenarios if name in chosen]
    drawing = forest(
        findings, findings.focus, in_order, _FOREST_ROOM if are_side_by_side(findings) else None
    )
    axes = [panel.x for panel in drawing.panels]  # Neighbours that share one draw it only once.
    titled = [
        replace(panel, title=findings.short_label(each.name))
        for panel, each in zip(drawing.panels, findings.focus, strict=True)
    ]
    panels = tuple(sorted(titled, key=lambda panel: axes.index(panel.x)))
    return replace(drawing, panels=panels, legend=())  # The caption does for a legend.


def _to_map(findings: Findings) -> str | None:
    """Choose the quantity on whose map the prior shows, or else one with a result to overturn."""
    names = [each.name for each in findings.focus if findings.has_variance(each.name)]
    if findings.boxed and findings.boxed.name in names:
        return findings.boxed.name
    return min(names, key=lambda name: not findings.breakdown_of(name).has_result, default=None)
