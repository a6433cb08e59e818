"""Saying how far the bounds can be relied on, beside the verdicts that rest on them."""

from impreg.report.results.findings import Findings


def restriction(findings: Findings) -> str:
    """Put the restricting settings, if there are any, in brackets that follow "every prior"."""
    settings = restricting_settings(findings)
    return f" ({'; '.join(settings)})" if settings else ""


def restricting_settings(findings: Findings) -> list[str]:
    """Name the settings under which a stated prior, fitted by MCMC, may leave the bounds."""
    settings = []
    if findings.footing.sds_move_together:
        settings.append("sds varying only together")
    if findings.footing.sigma_ignores_prior and findings.scales_with_sigma:
        settings.append(f"{findings.notation.sigma} from the residuals alone")
    elif findings.footing.sigma_ignores_prior:
        settings.append("error variance from the estimates alone")
    return settings


def basis(findings: Findings) -> str:
    """Say whether the bounds are proven."""
    if findings.footing.is_proven:
        return "The bounds are proven."
    return "The bounds were found by search, and are not proven."


def scope(findings: Findings) -> str:
    """Say the same with any restriction, for where no verdict in words has named it."""
    return f"{basis(findings).removesuffix('.')}{restriction(findings)}."
