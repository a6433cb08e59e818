"""An inference as console text, for `print`, R and the command line."""

from collections.abc import Iterable, Mapping

from impreg.inference import Inference
from impreg.inference.prior import Prior
from impreg.inference.summaries import Threshold
from impreg.report import console, description, outline, tabulation, wording
from impreg.report.findings import Findings
from impreg.report.quantity import Quantity
from impreg.report.request import ReportRequest
from impreg.report.table import Table


def brief(inference: Inference, level: float = 0.95, threshold: Threshold = 0) -> str:
    """What `print(fit)` shows."""
    findings = Findings(inference, ReportRequest(level=level, threshold=threshold))
    return _laid_out([_heading(findings), *outline.brief(findings)])


def detailed(inference: Inference, level: float = 0.95, threshold: Threshold = 0) -> str:
    """Every coefficient, with probabilities, tipping points and the findings in sentences."""
    findings = Findings(inference, ReportRequest(level=level, threshold=threshold))
    return _laid_out(
        [
            _heading(findings),
            description.alerts(findings),
            tabulation.comparison(findings, findings.bounded),
            tabulation.flat(findings, findings.flat),
            outline.coding(findings, []),
            outline.prior(findings),
            tabulation.imprecision(findings),
            tabulation.sensitivity(findings),
            *(_paragraph(findings, quantity) for quantity in findings.bounded),
            [wording.conflict_statement(findings)],
            [description.cross_check(findings)] * outline.passed(findings),
        ],
        notes=True,
    )


def comparisons(
    inference: Inference,
    lincoms: Mapping[str, Mapping[str, float]] | None = None,
    scenarios: Mapping[str, Prior] | None = None,
    level: float = 0.95,
    threshold: Threshold = 0,
) -> str:
    """Named linear combinations and scenarios, to follow `detailed`. Empty if there are none."""
    request = ReportRequest.of(
        lincoms=lincoms, scenarios=scenarios, level=level, threshold=threshold
    )
    findings = Findings(inference, request)
    quantities = findings.compared if request.scenarios else findings.lincoms
    if not quantities:
        return ""
    return _laid_out(
        [
            tabulation.comparison(findings, quantities),
            *(_paragraph(findings, quantity) for quantity in findings.lincoms),
            [wording.conflict_statement(findings), *wording.scenario_conflicts(findings)],
        ]
    )


def _heading(findings: Findings) -> list[str]:
    return [description.HEADING, *outline.setting(findings)]


def _paragraph(findings: Findings, quantity: Quantity) -> list[str]:
    writers = (wording.verdict, wording.estimate, wording.tipping_point, wording.sceptic)
    sentences = filter(None, (write(findings, quantity) for write in writers))
    return [f"{quantity.title}: {' '.join(sentences)}"]


def _laid_out(blocks: Iterable[outline.Block], *, notes: bool = False) -> str:
    parts = []
    for block in blocks:
        if not isinstance(block, Table):
            parts.append("\n".join(console.paragraph(text, "  ") for text in block if text))
        elif block.rows:
            lines = [f"{block.caption}:", console.table(block)]
            parts.append("\n".join(lines + [console.paragraph(block.note)] * notes))
    return "\n\n".join(filter(None, parts))
