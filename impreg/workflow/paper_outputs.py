"""An analysis's table and main figure, as files for a paper."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from impreg.inference import Inference
from impreg.inference.core import What
from impreg.report.numbers import TYPESET
from impreg.report.results.focus import report_findings
from impreg.report.results.no_prior import findings_of
from impreg.report.results.request import ReportRequest
from impreg.report.results.table_terms import choose_terms
from impreg.report.tables.paper_table import paper_table
from impreg.report.writers.table_formats import FORMATS


def table_files(
    inference: Inference, request: ReportRequest, suffixes: Iterable[str]
) -> dict[str, bytes]:
    """Tabulate any focus, what has a prior, and the lincoms. Each scenario gets a column."""
    request, focus = _with_focus(inference, request)
    scenarios = {
        name: fit for name, (fit, _) in findings_of(inference, request).scenario_fits.items()
    }
    own = "No prior" if inference.stated_prior is None else "Stated prior"
    while own in scenarios:
        own += "'"
    fits = {own: inference, **scenarios}
    names = [*focus, *(term.name for term in choose_terms(list(fits.values()), None))]
    terms: dict[str, What] = {name: name for name in names}
    table = paper_table(
        fits if scenarios else inference, {**terms, **request.lincoms}, replace(request, title=None)
    )
    return {suffix: FORMATS[suffix](table).encode() for suffix in suffixes}


def figure_files(
    inference: Inference, request: ReportRequest, suffixes: Iterable[str]
) -> Mapping[str, bytes]:
    """Draw what `plot` draws by default, for the quantities in focus if any are named."""
    from impreg.report.figures.figure_data import drawing_of
    from impreg.report.figures.plot import figure_file

    request, focus = _with_focus(inference, request)
    shared = ("level", "threshold", "labels", "lincoms", "scenarios", "exponentiate")
    options = {name: getattr(request, name) for name in shared}
    drawing = drawing_of(inference, None, TYPESET, focus or None, **options)
    return {suffix: figure_file(drawing, suffix) for suffix in suffixes}


def _with_focus(inference: Inference, request: ReportRequest) -> tuple[ReportRequest, list[str]]:
    """Name the author's focus, with a request in which its combinations are lincoms."""
    if not request.focus:
        return request, []
    findings = report_findings(inference, request)
    return findings.request, [each.name for each in findings.focus]
