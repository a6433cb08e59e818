"""How far a verdict under a prior can be pushed, in the units in which the prior was stated."""

import math

from impreg.posterior.overturning.stretches import Stretch
from impreg.report.numbers import DisplayNotation, rounded_towards
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity

# Each unit has a clause that a range completes, and a name for all its values.
_CLAUSES = {
    "sd": ("the {sd} is {}", "the {sd}"),
    "weight": ("the earlier study counts for {}", "the weight of the earlier study"),
    "n0": ("the prior strength, {n0}, is {}", "the prior strength"),
    "factor": ("the stated sds are all multiplied by {}", "the factor on all the stated sds"),
}


def details(findings: Findings, quantity: Quantity) -> str:
    """Say all that this module has to say of a quantity."""
    written = (write(findings, quantity) for write in (tipping, contamination, sceptic))
    return " ".join(filter(None, written))


def tipping(findings: Findings, quantity: Quantity) -> str:
    """Say at which strengths the interval clears the threshold."""
    if findings.scale is None:
        return ""
    if quantity.name not in findings.followed:
        return _first_loss(findings, quantity)
    stretches, threshold = findings.stretches(quantity.name), quantity.threshold_text
    claims = []
    for side in sorted(("above", "below"), key=lambda side: side != quantity.verdict):
        if found := [each for each in stretches if each.verdict == side]:
            claim = f"the interval would lie {side} {threshold}"
            if side == quantity.verdict:
                claim = "the result holds"
            claims.append(f"{claim} {_condition(findings, quantity, found)}")
    if not claims:
        is_ever_clear = any(each.verdict == "prior-dependent" for each in stretches)
        which = " under some of the priors," if is_ever_clear else ""
        subject = _CLAUSES[findings.scale.name][1].format(sd=sd_name(findings, quantity))
        claims = [f"the interval includes {threshold}{which} whatever {subject}"]
    return f"With these prior means, {'; '.join(claims)}."


def contamination(findings: Findings, quantity: Quantity) -> str:
    share = findings.contamination(quantity)
    if not share > 0:
        return ""
    percent, notation = min(100 * share, 99), findings.notation
    return (
        f"Up to {rounded_towards(notation, percent, 0, percent)}% of the "
        f"prior{notation.apostrophe}s probability could be moved anywhere at all, and the verdict "
        "would stand."
    )


def sceptic(findings: Findings, quantity: Quantity) -> str:
    """Say how strong a sceptic's prior must be, or nothing if there is nothing to overturn."""
    if quantity.is_reversed or not findings.has_variance(quantity.name):
        return ""
    opening = f"A sceptic, whose prior is centred on {quantity.threshold_text}"
    if not quantity.prior or quantity.prior.mean != (quantity.threshold, quantity.threshold):
        opening += " instead"
    if findings.inference.prior.n0 is not None:
        worth = findings.sceptic_n0(quantity)
        if not 0 < worth < math.inf:
            return ""
        need = f"a prior worth over {least_worth(findings.notation, worth)} {findings.unit}s"
    else:
        result = findings.breakdown_of(quantity.name)
        if not result.has_result:
            return ""
        need = f"a prior sd under {result.sceptic_text}"
    if findings.inference.bounded != (quantity.name,):
        opening += " and is on this quantity alone"
    return f"{opening}, overturns what the data alone say only with {need}."


def least_worth(notation: DisplayNotation, worth: float) -> str:
    """Round a sceptic's strength down, so that no weaker prior overturns the result."""
    if worth == math.inf:
        return notation.infinity
    return rounded_towards(notation, worth, 0, worth, digits=3)


def sd_name(findings: Findings, quantity: Quantity) -> str:
    """Name the one prior sd, with its owner if a reader would take it for the quantity's."""
    owner = findings.bounded[0]
    is_plain = len(findings.bounded) > 1 or owner.name == quantity.name
    return "prior sd" if is_plain else f"prior sd of {findings.short_label(owner.name)}"


def in_unit(notation: DisplayNotation, unit: str, value: float) -> str:
    """Write a strength to three digits."""
    return f"{notation.rough(100 * value)}%" if unit == "weight" else notation.rough(value)


def _first_loss(findings: Findings, quantity: Quantity) -> str:
    points = findings.tipping_points(quantity) if findings.shows_first_loss(quantity) else []
    if not points:
        return ""
    factor = findings.notation.rough(points[0])
    return (
        "With these prior means, narrowing all the sds together first brings the interval to "
        f"{quantity.threshold_text} at {factor} times their stated size."
    )


def _condition(findings: Findings, quantity: Quantity, stretches: list[Stretch]) -> str:
    unit, sd = findings.inference.strength_scale.name, sd_name(findings, quantity)
    clause, subject = _CLAUSES[unit]
    if stretches[0].lower == 0 and stretches[0].upper == math.inf:
        return f"whatever {subject.format(sd=sd)}"
    ranges = " or ".join(_range(findings.notation, unit, each) for each in stretches)
    return "if " + clause.format(ranges, n0=findings.notation.n0, sd=sd)


def _range(notation: DisplayNotation, unit: str, stretch: Stretch) -> str:
    """Round the ends inwards, so that the verdict holds at every value in the text."""
    factor, sign, digits = (100, "%", 2) if unit == "weight" else (1, "", 3)
    lower, upper = factor * stretch.lower, factor * stretch.upper

    def written(end: float, direction: float) -> str:
        size = min(end, upper - lower)
        return rounded_towards(notation, end, direction, size, digits) + sign

    if lower == 0:
        return f"at most {written(upper, 0)}"
    if upper == math.inf:
        return f"at least {written(lower, math.inf)}"
    return f"between {written(lower, math.inf)} and {written(upper, 0)}"
