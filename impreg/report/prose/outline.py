"""What the brief view says, and in which order, on a console or in a notebook."""

from collections.abc import Sequence

from impreg.report.prose import description, sentences
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity
from impreg.report.tables import tabulation
from impreg.report.tables.text_table import Table

# A table, or sentences that belong together. An empty sentence is left out.
Block = Table | list[str]

_MOST_ROWS = 20
_MOST_SENTENCES = 6


def brief(findings: Findings) -> list[Block]:
    """Bounded coefficients have the first claim on the rows."""
    kept = {quantity.name for quantity in [*findings.bounded, *findings.flat][:_MOST_ROWS]}
    shown = [quantity for name, quantity in findings.quantities.items() if name in kept]
    hidden = len(findings.quantities) - len(shown)
    more = [f"{hidden:,} more not shown; the summary has every coefficient."] * bool(hidden)
    return [
        description.alerts(findings),
        tabulation.overview(findings, shown),
        more + coding(findings, [quantity for quantity in shown if not quantity.prior]),
        tabulation.priors(findings, findings.bounded[:_MOST_ROWS]),
        prior(findings),
        [*_verdicts(findings), sentences.conflict_statement(findings)],
    ]


def setting(findings: Findings) -> list[str]:
    data = f"{description.rows(findings)} {description.sigma(findings)}"
    return [description.model(findings), data]


def coding(findings: Findings, quantities: Sequence[Quantity]) -> list[str]:
    """How to read the columns, spelling out those of `quantities` that stand for a factor."""
    levels = description.reference_levels(findings)
    meanings = [f"{each.label}: {each.detail}" for each in quantities if each.detail]
    return [
        levels and f"Reference levels: {levels}.",
        "; ".join(meanings) + "." * bool(meanings),
        description.aliased(findings),
    ]


def prior(findings: Findings) -> list[str]:
    source = description.source(findings)
    return [f"{description.prior(findings)} {description.BOX}", source and f"Source: {source}"]


def passed(findings: Findings) -> bool:
    """Whether a cross-check was run and found nothing."""
    check = findings.inference.evidence.cross_check
    return check is not None and check.passed


def _verdicts(findings: Findings) -> list[str]:
    if len(findings.bounded) > _MOST_SENTENCES:
        return sentences.tally(findings, findings.bounded)
    return [f"{each.label}: {sentences.verdict(findings, each)}" for each in findings.bounded]
