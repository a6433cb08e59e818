"""What the views of a fit with no prior say, and in which order."""

from collections.abc import Sequence
from dataclasses import dataclass

from impreg.report.prose import description, outline, overturning, sentences
from impreg.report.prose.outline import MOST_ROWS, MOST_SENTENCES, Block
from impreg.report.results.no_prior import NoPriorFindings
from impreg.report.results.quantity import Breakdown
from impreg.report.tables import no_prior_tables


@dataclass(frozen=True)
class NoPriorOutline:
    findings: NoPriorFindings
    heading = overturning.HEADING

    def brief(self) -> list[Block]:
        findings = self.findings
        every = list(findings.breakdowns.values())
        shown = every[:MOST_ROWS]
        return [
            description.alerts(findings),
            no_prior_tables.breakdown(findings, shown),
            outline.not_shown(len(every) - len(shown), "breakdown") + self._coding(shown),
            *self._paragraphs(findings.featured[:MOST_SENTENCES]),
            overturning.tally(findings, findings.featured[MOST_SENTENCES:]),
            self._ending(),
        ]

    def detailed(self) -> list[Block]:
        findings = self.findings
        tables = no_prior_tables.full_tables(findings)
        return [
            description.alerts(findings),
            tables.pop("breakdown", []),
            self._coding(list(findings.breakdowns.values())),
            *self._paragraphs(findings.featured),
            *tables.values(),
            sentences.scenario_conflicts(findings),
            outline.passed_cross_check(findings),
            self._ending(),
        ]

    def combinations(self) -> list[Block]:
        findings = self.findings
        results = [findings.breakdown_of(name) for name in findings.request.lincoms]
        table = no_prior_tables.breakdown(findings, results)
        return [table, *self._paragraphs(results), self._ending()]

    def _coding(self, results: Sequence[Breakdown]) -> list[str]:
        findings = self.findings
        return [*outline.coding(findings, results), overturning.without_variance(findings)]

    def _paragraphs(self, results: Sequence[Breakdown]) -> list[Block]:
        return [[overturning.paragraph(self.findings, each)] for each in results]

    def _ending(self) -> list[str]:
        scope = f"{overturning.NO_PRIOR} {overturning.scope(self.findings)}"
        return [scope, overturning.ADD_A_PRIOR]
