"""The table that goes into a paper."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING

from impreg.errors import ImpregError, shown
from impreg.fitted import Fit, Several, inference_of
from impreg.inference import Inference
from impreg.inference.core import Threshold, What

if TYPE_CHECKING:
    from impreg.report.writers.table_frame import TableFrame


def table(
    fits: Fit | Mapping[str, Fit] | list[Fit] | tuple[Fit, ...],
    terms: "What | Several | Iterable[What] | None" = None,
    *,
    level: float = 0.95,
    threshold: Threshold = 0,
    labels: Mapping[str, str] | None = None,
    exponentiate: bool = False,
    caption: str | None = None,
) -> "TableFrame":
    """Make a table of one fit or several, rounded and worded for a paper.

    Parameters
    ----------
    fits
        One fit gets a row for each term. A mapping of titles to fits, or a list, gets a column
        for each fit. A fit need not have a prior.
    terms
        Coefficients, factors or combinations such as "a - b", where "." is every slope; or
        labelled combinations, as `Fit.lincom` takes them. The default is all that has a prior, or
        every slope if nothing has.
    level
        The probability of each interval.
    threshold
        The value to compare with: a number, or numbers by term, where the rest get 0.
    labels
        Readable names for terms and responses, such as `{"smoke": "Smoking"}`.
    exponentiate
        For a log or logit link: show results, and read `threshold`, as ratios.
    caption
        The table's title, in LaTeX and Markdown.

    Returns
    -------
    pandas.DataFrame
        Its cells are text: the estimate, prior, posterior mean, interval and verdict, and under
        them the counts of rows and clusters. Its `to_latex`, `to_markdown` and `to_csv` escape
        every name, and `save` chooses among them by a file's suffix.

    Examples
    --------
    >>> prior = impreg.Prior(mean={"x": (0, 1)}, n0=(5, 20))
    >>> fit = impreg.from_estimates({"x": 2}, [[0.25]], prior, nobs=80)
    >>> impreg.table(fit, labels={"x": "Dose"}).loc["Dose", "95% interval"]
    '0.72 to 2.89'
    >>> impreg.table({"No prior": fit.with_prior(None), "With a prior": fit}).save("table.tex")
    """
    from impreg.report.results.request import ReportRequest
    from impreg.report.tables.paper_table import paper_table
    from impreg.report.writers.table_frame import TableFrame

    request = ReportRequest.of(
        level=level, threshold=threshold, labels=labels, exponentiate=exponentiate, title=caption
    )
    return TableFrame.of(paper_table(inferences_of(fits), terms, request))


def inferences_of(fits: object) -> Inference | dict[str, Inference]:
    """Fits that come without titles are numbered."""
    if isinstance(fits, Fit):
        return inference_of(fits)
    if isinstance(fits, list | tuple):
        fits = {f"({number})": fit for number, fit in enumerate(fits, 1)}
    if not isinstance(fits, Mapping):
        raise ImpregError(
            f'fits must be a fit, or a mapping like {{"Adjusted": fit}}; got {shown(fits)}. '
            "from_model makes a fit of another package's model."
        )
    for title, fit in fits.items():
        if not isinstance(fit, Fit):
            raise ImpregError(
                f"fits[{shown(title)}] must be a fit; got {shown(fit)}. from_model makes a fit of "
                "another package's model."
            )
    return {title: inference_of(fit) for title, fit in fits.items()}
