"""The cells that R's modelsummary sets beside those of other models."""

from typing import Any

from impreg.inference import Inference
from impreg.inference.ratios import ratio_name
from impreg.report.numbers import RatioScale, ends, span
from impreg.report.results.quantity import Quantity
from impreg.report.results.request import ReportRequest
from impreg.report.results.table_findings import Result, table_findings
from impreg.report.tables.paper_table import facts_of

_COLUMNS = ("estimate", "std.error", "conf.low", "conf.high", "verdict")


def summary_cells(inference: Inference, level: float) -> dict[str, Any]:
    """Give each estimable coefficient's cells, `plain` and, if the model has any, as `ratios`."""
    request = ReportRequest(level=level)
    (fit,) = table_findings({"": inference}, inference.data.names, request).fits
    results = {name: result for name, result in fit.results.items() if result}

    def columns(as_ratios: bool) -> dict[str, list[str]]:
        rows = [_cells(result, as_ratios) for result in results.values()]
        return dict(zip(_COLUMNS, map(list, zip(*rows, strict=True)), strict=True))

    ratios = columns(True) if ratio_name(inference.data) else None
    return {"term": list(results), "plain": columns(False), "ratios": ratios}


def summary_facts(inference: Inference) -> dict[str, Any]:
    """Say what modelsummary cannot know: what the two lines of each coefficient are."""
    table = table_findings({"": inference}, inference.data.names[:1], ReportRequest())
    facts = facts_of(table, table.fits[0])
    kept: dict[str, Any] = {
        name: facts[name] for name in facts if name.startswith(("Events", "Absorbed", "Clusters"))
    }
    model = inference.data.provenance.model
    # A fit's own count is of events in a Cox or Poisson model, where modelsummary gives rows.
    count = model.rows if model and model.unit == "event" else inference.data.nobs
    if count is not None:
        kept["nobs"] = float(count)
    if model and model.link not in (None, "identity"):
        # This holds whether or not modelsummary goes on to exponentiate.
        kept["Link"] = "log hazard" if model.ratio == "hazard ratio" else str(model.link)
    if "Bounds" not in facts:
        return kept
    return kept | {"Posterior mean and sd": "range over priors", "Bounds": facts["Bounds"]}


def _cells(result: Result, as_ratios: bool) -> tuple[str, ...]:
    """An sd has no counterpart as a ratio, so it stays on the log scale and says so."""
    scale = RatioScale.like(result.scale) if as_ratios else result.scale
    if isinstance(result, Quantity):
        mean, sd, interval = result.posterior.mean, result.posterior.sd, result.posterior.ci
    else:
        mean, sd, interval = (result.ls,) * 2, (result.ls_se,) * 2, result.ls_ci
    spread = span(ends(*map(result.notation.rough, sd)))
    if as_ratios:
        spread = f"{spread}, log scale"
    return span(scale.pair(mean)), spread, *map(scale, interval), result.standing
