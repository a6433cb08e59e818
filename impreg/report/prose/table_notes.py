"""The notes under a paper's table: what its numbers mean, and what they rest on."""

from impreg.inference import tables
from impreg.report.prose import assurance, description, sentences
from impreg.report.results.findings import Findings
from impreg.report.results.table_findings import FitResults, TableFindings

_ROOM = 400
_WHERE = "see the full results"
_CONFLICTS = {"full": "Prior and data conflict", "partial": "Prior and data partly conflict"}


def notes(table: TableFindings) -> list[str]:
    """Explain the table. A sentence that holds for only some of the fits names them."""
    titles: dict[str, list[str]] = {}
    for fit in table.fits:
        for sentence in dict.fromkeys(filter(None, _of_fit(table, fit))):
            titles.setdefault(sentence, []).append(fit.title)
    by_fits: dict[tuple[str, ...], list[str]] = {tuple(fit.title for fit in table.fits): []}
    for sentence, own in titles.items():
        by_fits.setdefault(tuple(own), []).append(sentence)
    shared, *others = by_fits.items()
    named = [f"{sentences.series(own)}: {' '.join(said)}" for own, said in others]
    return [" ".join(shared[1]), *named] if shared[1] else named


def _of_fit(table: TableFindings, fit: FitResults) -> list[str]:
    findings = fit.findings
    if isinstance(findings, Findings):
        said = _under_priors(table, findings)
    else:
        said = [f"With no prior, each interval is a {findings.percent} confidence interval."]
    # Advice on impreg's own options has no place in a paper.
    said += [alert for alert in description.alerts(findings) if "exponentiate" not in alert]
    if fit.unshown:
        names = dict.fromkeys(map(table.label, fit.unshown))
        said.append(f"The model also has {sentences.series(names, _ROOM // 2, _WHERE)}.")
    return said


def _under_priors(table: TableFindings, findings: Findings) -> list[str]:
    inference = findings.inference
    said = [
        f"Ranges are over every prior in the set{assurance.restriction(findings)}, and each "
        f"interval holds all of their {findings.percent} credible intervals. The estimate uses no "
        "prior."
    ]
    if inference.prior.n0 is not None or inference.prior.study_weight is not None:
        said.append(description.prior(findings))
    degrees = tables.conflicts(inference, findings.level)["conflict"]
    for degree, opening in _CONFLICTS.items():
        names = [
            name for name, own in zip(inference.bounded, degrees, strict=True) if own == degree
        ]
        if names:
            listed = sentences.series(map(table.label, names), _ROOM, _WHERE)
            said.append(f"{opening} on {listed}.")
    if len(inference.bounded) > 1 and findings.joint_conflict.conflict != "none":
        said.append(sentences.joint_conflict(findings))
    return said
