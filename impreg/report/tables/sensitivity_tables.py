"""The tables of how much the conclusions depend on the prior."""

import math
from collections.abc import Sequence

from impreg.report.numbers import probability, rounded_towards
from impreg.report.prose.robustness import in_unit, least_worth
from impreg.report.prose.sentences import joint_conflict
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity
from impreg.report.tables.abridging import WHERE
from impreg.report.tables.text_table import Cell, TableRow, TextTable

_UNITS = {
    "sd": "prior sd",
    "weight": "weight of the earlier study",
    "n0": "strength",
    "factor": "factor on all the stated sds",
}


def sensitivity(findings: Findings) -> TextTable:
    """Tabulate the tipping points and, for bounded coefficients, the conflict."""
    rows = tuple(
        TableRow(
            each.label,
            (_sceptic(findings, each), _tipping(findings, each), *_conflict(findings, each)),
        )
        for each in findings.featured
    )
    unit = findings.scale.name if findings.scale else "sd"
    n0 = findings.notation.n0
    sceptic, tipping = (n0, n0) if unit == "n0" else ("sd", unit)
    note = (
        "The first two columns are about different priors. "
        f"Sceptic {sceptic}: where a prior centred on the threshold, on that quantity alone, "
        f"overturns what the data alone say. Tipping {tipping}: each {_UNITS[unit]} at which the "
        "verdict changes under the stated prior means."
    )
    if findings.scale and (followed := len(findings.followed)) < len(rows):
        which = {0: "The rows", 1: "Rows after the first"}.get(followed, f"Rows after {followed}")
        shown = "only where a result is first lost" if findings.has_dear_tipping else "none"
        if findings.has_many_sds and findings.focus_names is None:
            shown += ", and that only for a focus or a combination"
        note += f" {which} show {shown}; {findings.notation.quoted('impreg tipping')} gives all."
    note += (
        f" Distance: from the {findings.estimate} to the nearest prior mean; p: its two-sided tail "
        "probability under the weakest and the strongest prior with that mean."
    )
    if (
        len(findings.bounded) > 1 and findings.joint_conflict.conflict == "none"
    ):  # Else it is in the text.
        note += " " + joint_conflict(findings)
    headings = (
        f"Sceptic {sceptic}",
        f"Tipping {tipping}",
        "Distance",
        "p, weakest",
        "p, strongest",
    )
    listed = {each.name for each in findings.featured}
    others = sum(each.name not in listed for each in findings.bounded)
    rest = f"{others:,} more have a prior. {WHERE}" if others else ""
    return TextTable("Tipping points and conflict", (*headings, "Conflict"), 5, rows, note, rest)


def s_values(findings: Findings, quantities: Sequence[Quantity]) -> TextTable:
    """Tabulate Leamer's bounds for the coefficients that have a prior."""
    rows = []
    for quantity in quantities:
        if row := findings.s_values.get(quantity.name):
            bounds = quantity.scale.pair((row["extreme_lower"], row["extreme_upper"]))
            rows.append(TableRow(quantity.label, (bounds, *_sturdiness(quantity, row["s_value"]))))
    note = (
        "The bounds on the posterior mean cover every prior covariance between that of the "
        "narrowest sds and that of the widest, correlated priors included. The S-value is their "
        "midpoint less the threshold, over their half-width. Beyond 1 in size, the mean is sturdy: "
        "it stays on one side. That says nothing of the interval."
    )
    headings = ("Extreme bounds", "S-value", "Side of the mean")
    return TextTable("S-values", headings, 2, tuple(rows), note)


def _sturdiness(quantity: Quantity, s_value: float) -> tuple[Cell, Cell]:
    if not math.isfinite(s_value):
        return (), ()
    side = "above" if s_value > 0 else "below"
    words = f"sturdy, {side} {quantity.threshold_text}" if abs(s_value) > 1 else "fragile"
    return (rounded_towards(quantity.notation, s_value, 0, 1, digits=3),), (words,)


def _sceptic(findings: Findings, quantity: Quantity) -> Cell:
    if findings.inference.prior.n0 is not None:
        worth = findings.sceptic_n0(quantity)
        return (least_worth(findings.notation, worth),) if worth else ("no result",)
    if not findings.has_variance(quantity.name):
        return ()
    result = findings.breakdown_of(quantity.name)
    return (result.sceptic_text if result.has_result else "no result",)


def _tipping(findings: Findings, quantity: Quantity) -> Cell:
    is_followed = quantity.name in findings.followed
    if findings.scale is None or not (is_followed or findings.shows_first_loss(quantity)):
        return ()
    points = findings.tipping_points(quantity)
    if not points:
        return ("none",) if is_followed else ()
    return ("; ".join(in_unit(findings.notation, findings.scale.name, each) for each in points),)


def _conflict(findings: Findings, quantity: Quantity) -> list[Cell]:
    if not quantity.conflict:
        return [(), (), (), ()]
    row = findings.conflicts[quantity.name]
    return [
        (findings.notation.rough(row["conflict_distance"]),),
        (probability(row["conflict_p_weakest"]),),
        (probability(row["conflict_p_strongest"]),),
        (quantity.conflict,),
    ]
