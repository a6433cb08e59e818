"""The views that the console and the notebook show, whether or not the fit has a prior."""

from typing import Protocol

from impreg.report.prose.no_prior_outline import NoPriorOutline
from impreg.report.prose.outline import Block, PriorOutline
from impreg.report.results.findings import Findings
from impreg.report.results.no_prior import AnyFindings


class Outline(Protocol):
    @property
    def heading(self) -> str: ...

    def brief(self) -> list[Block]:
        """Arrange what `print(fit)` shows."""

    def detailed(self) -> list[Block]:
        """Arrange every coefficient, with the findings in sentences."""

    def combinations(self) -> list[Block]:
        """Arrange only the request's linear combinations."""


def outline_of(findings: AnyFindings) -> Outline:
    return PriorOutline(findings) if isinstance(findings, Findings) else NoPriorOutline(findings)
