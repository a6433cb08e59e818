"""The results in sentences: the one source for the console, R and the reports."""

import math
from collections import Counter
from collections.abc import Iterable, Sequence

from impreg.report.characters import harmless
from impreg.report.findings import Findings
from impreg.report.numbers import Pair, counted, ends, probabilities, probability, span
from impreg.report.quantity import Quantity

NO_CONFLICT = (
    "No prior-data conflict was detected. This says only that the prior nearest to the data is "
    "compatible with them."
)
_CAUTION = (
    "The posterior is then a compromise between sources that disagree: check the prior and the "
    "model before relying on it."
)
_TALLIES = {
    "above": "above the threshold under every prior",
    "below": "below the threshold under every prior",
    "inconclusive": "inconclusive, as it includes the threshold under every prior",
    "prior-dependent": "prior-dependent, as the priors disagree",
}


def series(items: Iterable[str], most: int = 6) -> str:
    """ "a, b and c", cut short when there are many."""
    names = list(items)
    if len(names) > most:
        names[most - 1 :] = [f"{len(names) - most + 1:,} more"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def strength(findings: Findings) -> str:
    """Such as "n0 = 10 to 40"."""
    notation = findings.notation
    write = notation.rough if findings.inference.prior.kind == "sd" else notation.exact
    return f"{notation.n0} = {span(ends(*map(write, findings.inference.n0)))}"


def verdict(findings: Findings, quantity: Quantity) -> str:
    """Follows the quantity's name and a colon."""
    interval, threshold = f"{findings.percent} interval", quantity.threshold_text
    if quantity.verdict == "prior-dependent":
        return (
            f"the conclusion depends on the prior. The {interval} excludes {threshold} under some "
            "priors in the set and includes it under others."
        )
    if quantity.verdict == "inconclusive":
        return f"inconclusive. The {interval} includes {threshold} under every prior in the set."
    return f"the {interval} lies {quantity.verdict} {threshold} under every prior in the set."


def tally(findings: Findings, quantities: Sequence[Quantity]) -> str:
    """The verdicts of too many coefficients to take one by one."""
    counts = Counter(quantity.verdict for quantity in quantities)
    parts = [f"for {counts[key]:,} it is {words}" for key, words in _TALLIES.items() if counts[key]]
    return (
        f"Each of {counted(len(quantities), 'coefficient')} has its {findings.percent} interval "
        f"compared with its threshold: {'; '.join(parts)}."
    )


def estimate(quantity: Quantity) -> str:
    posterior, scale = quantity.posterior, quantity.scale
    return (
        f"The posterior mean {_ranging(scale.pair(posterior.mean))}, against "
        f"{quantity.ls_scale(quantity.ls)} by least squares, and the credible interval is "
        f"{span(scale.pair(posterior.ci))}. The probability of a value above "
        f"{quantity.threshold_text} {_chance(posterior.prob)}."
    )


def tipping_point(findings: Findings, quantity: Quantity) -> str:
    tipping, threshold = findings.strengths(quantity)[1], quantity.threshold_text
    if tipping == 0:
        rests = quantity.verdict != "inconclusive"
        return f"With next to no prior weight the interval includes {threshold}" + (
            ", so it takes the prior to exclude it." if rests else " too."
        )
    if math.isinf(tipping):
        return f"With these prior means, no prior strength brings the interval to {threshold}."
    return (
        f"With these prior means, the interval first reaches {threshold} at a prior strength of "
        f"{findings.notation.n0} = {findings.notation.rough(tipping)}, the tipping point."
    )


def sceptic(findings: Findings, quantity: Quantity) -> str:
    """Empty when least squares leaves a sceptic nothing to overturn."""
    worth = findings.strengths(quantity)[0]
    if not 0 < worth < math.inf:
        return ""
    return (
        f"A sceptic's prior centred on {quantity.threshold_text} would have to be worth "
        f"{findings.notation.rough(worth)} observations for its interval to reach that value."
    )


def conflicts(findings: Findings) -> list[str]:
    """Empty when there is none, alone or jointly."""
    found = []
    for degree, opening, under in (
        ("full", "Prior and data conflict", "every prior in the set"),
        ("partial", "Prior and data partly conflict", "the strongest priors, but not the weakest"),
    ):
        affected = [quantity for quantity in findings.bounded if quantity.conflict == degree]
        if len(affected) == 1:
            only = affected[0]
            side = "above" if only.prior and only.ls > only.prior.mean[1] else "below"
            found.append(
                f"{opening} on {only.label}: the least-squares estimate, {only.ls_scale(only.ls)}, "
                f"lies far enough {side} the prior means to be surprising under {under}."
            )
        elif affected:
            found.append(
                f"{opening} on {series((quantity.label for quantity in affected), 4)}: each "
                f"estimate lies far enough from its prior means to be surprising under {under}."
            )
    if len(findings.bounded) > 1 and findings.joint_conflict["conflict"] != "none":
        found.append(joint_conflict(findings))
    return [*found, _CAUTION] if found else []


def joint_conflict(findings: Findings) -> str:
    joint = findings.joint_conflict
    weakest, strongest = (
        _in_words(probability(joint[f"p_{end}est"])) for end in ("weak", "strong")
    )
    tails = (
        f"tail probability {weakest}"
        if weakest == strongest
        else f"tail probability {weakest} at the weakest and {strongest} at the strongest"
    )
    finding = {
        "full": "conflict with every prior in the set",
        "partial": "conflict with the strongest priors, but not the weakest",
        "none": "show no conflict with the nearest prior",
    }[joint["conflict"]]
    return f"Taken jointly, the estimates of the bounded coefficients {finding} ({tails})."


def conflict_statement(findings: Findings) -> str:
    return " ".join(conflicts(findings)) or NO_CONFLICT


def scenario_conflicts(findings: Findings) -> list[str]:
    """A sentence or more for each scenario."""
    return [
        f'Scenario "{harmless(name)}": '
        + (" ".join(conflicts(scenario)[:-1]) or "no prior-data conflict was detected.")
        for name, scenario in findings.scenarios.items()
    ]


def _ranging(parts: Sequence[str]) -> str:
    return f"is {parts[0]}" if len(parts) == 1 else f"ranges from {span(parts)}"


def _chance(bounds: Pair) -> str:
    return _ranging([_in_words(text) for text in probabilities(bounds)])


def _in_words(text: str) -> str:
    return text.replace("<", "under ").replace(">", "over ")
