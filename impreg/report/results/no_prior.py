"""The findings of a fit that has no prior, and the choice between the two kinds of findings."""

from collections.abc import Mapping
from functools import cached_property

from impreg.errors import ImpregError
from impreg.inference import Inference
from impreg.report.numbers import PLAIN, DisplayNotation
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.findings import Findings, scenario_findings
from impreg.report.results.quantity import Breakdown
from impreg.report.results.request import ReportRequest
from impreg.report.results.rows import Rows

_INTERCEPT = "(Intercept)"


class NoPriorFindings(DataFindings):
    """These say of every quantity which priors would overturn the data's own verdict."""

    @cached_property
    def scenarios(self) -> dict[str, Findings]:
        return scenario_findings(self)

    @cached_property
    def breakdown(self) -> Rows:
        """Give a row for each quantity, unless it has no variance for a prior to act on."""
        return {name: self.breakdown_row(name) for name in self.askable if self.has_variance(name)}

    @cached_property
    def breakdowns(self) -> dict[str, Breakdown]:
        names = [name for name in self.breakdown if self.shown_as(name) == name]
        return {name: self.breakdown_of(name) for name in names}

    @cached_property
    def focus(self) -> list[Breakdown]:
        for name in self.focus_names or ():
            if name not in self.breakdowns:
                raise ImpregError(
                    f'In focus: "{name}" has no variance for a prior to act on. Leave it out.'
                )
        return [self.breakdowns[name] for name in self.focus_names or ()]

    @cached_property
    def featured(self) -> list[Breakdown]:
        """List what gets sentences and maps."""
        return self.candidates if self.focus_names is None else self.focus

    @cached_property
    def candidates(self) -> list[Breakdown]:
        """List first what the request singles out, and then the other quantities.

        The intercept is left out, unless it is singled out or there is nothing else.
        """
        intercepts = _INTERCEPT, self.inference.data.design.intercept
        names = [*map(self.shown_as, self.request.lincoms), *self.in_scenarios]
        if isinstance(self.request.threshold, Mapping):
            names += map(self.keys.standard_name, self.request.threshold)
        names += [name for name in self.breakdowns if name not in intercepts]
        kept = [self.breakdowns[name] for name in dict.fromkeys(names) if name in self.breakdowns]
        return kept or list(self.breakdowns.values())

    @cached_property
    def compared(self) -> list[Breakdown]:
        """List the quantities that are compared across the scenarios, if there are any."""
        names = [*(self.focus_names or ()), *self.in_scenarios, *self.request.lincoms]
        scenarios = self.scenarios.values()
        kept = dict.fromkeys(names) if scenarios else ()
        return [
            self.breakdowns[name]
            for name in kept
            # A scenario has no posterior for a separated coefficient that it leaves free.
            if name in self.breakdowns and all(name in each.quantities for each in scenarios)
        ]

    @cached_property
    def in_scenarios(self) -> list[str]:
        """Name all that some scenario bounds."""
        bounded = (each.name for scenario in self.scenarios.values() for each in scenario.bounded)
        return list(dict.fromkeys(bounded))


AnyFindings = Findings | NoPriorFindings


def findings_of(
    inference: Inference, request: ReportRequest, notation: DisplayNotation = PLAIN
) -> AnyFindings:
    kind = NoPriorFindings if inference.stated_prior is None else Findings
    return kind(inference, request, notation)
