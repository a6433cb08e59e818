"""The model, the data and the prior in words."""

import math

from impreg.likelihood import meanings
from impreg.priors.sigma import InverseGamma
from impreg.report.characters import flowing, harmless
from impreg.report.numbers import counted, ends, span
from impreg.report.prose import error_model, other_models
from impreg.report.prose.sentences import elsewhere, series
from impreg.report.results.data_findings import DataFindings
from impreg.report.results.findings import Findings
from impreg.report.results.footing import learns_sigma_with_prior
from impreg.report.results.no_prior import AnyFindings

HEADING = "Bayesian regression with a set of priors"
BOX = (
    "The stated range bounds the prior mean, not the coefficient: each prior spreads around its "
    "own mean, and the prior interval shows how far."
)
FROM_ESTIMATES = (
    "This fit starts from estimates and their covariance, not from rows of data. It treats the "
    "estimates as normally distributed."
)


def model(findings: DataFindings) -> str:
    """Give the formula, or say what stands for it."""
    if (fitted := findings.provenance.model) and fitted.name:
        return other_models.name(fitted)
    count = counted(len(findings.inference.data.names), "coefficient")
    source = "from a design matrix" if findings.saw_rows else "given as estimates"
    if not findings.saw_rows and findings.provenance.made_with:
        source = f"estimated by {findings.provenance.made_with[0]}"
    return harmless(findings.provenance.formula or f"{count} {source}")


def cut(text: str, most: int, where: str) -> str:
    """End a long text after `most` characters, and say where the rest is."""
    return text if len(text) <= most + len(where) else f"{text[:most].rstrip()} … ({where})"


def rows(findings: DataFindings) -> str:
    """Count the rows that were used, and those that were dropped."""
    provenance = findings.provenance
    if provenance.model and provenance.model.name:
        return other_models.counts(findings, provenance.model)
    if not findings.saw_rows:
        return f"Estimates from {counted(findings.inference.data.nobs, 'observation')}."
    dropped = [
        f"{count:,} dropped for {cause}"
        for count, cause in (
            (provenance.rows_missing, "missing values"),
            (provenance.rows_zero_weight, "a weight of zero"),
            (provenance.rows_singleton, "being alone in a level (singletons)"),
        )
        if count
    ]
    weighted = f", weighted by {harmless(provenance.weights)}" if provenance.weights else ""
    used = counted(findings.inference.data.nobs, "row")
    counts = f"{used} used{weighted}; {series(dropped) or 'none dropped'}."
    if provenance.absorbed:
        counts += f" {error_model.absorbed(provenance)}"
    if provenance.made_with:
        return f"{counts} Fitted with {harmless(series(provenance.made_with))}."
    return counts


def sigma(findings: DataFindings) -> str:
    """Say what is known or assumed of the error variance."""
    inference, notation = findings.inference, findings.notation
    given = inference.given_sigma
    freedom = f"{counted(inference.noise.df, 'degree')} of freedom"
    if other_models.follows_likelihood(findings):
        return ""
    if inference.data.coefficient_df is not None:
        return "Each coefficient has its own degrees of freedom, and a combination the fewest."
    if findings.provenance.is_robust:
        kind = error_model.robust_kind(findings.provenance)
        return f"The standard errors are {kind}, and rest on {freedom}."
    if not findings.scales_with_sigma and learns_sigma_with_prior(inference):
        return f"The standard errors rest on {freedom}."
    if not findings.scales_with_sigma:
        law = f"Student t with {freedom}" if inference.noise.df < math.inf else "the normal"
        return f"Intervals use {law}."
    if isinstance(given, float):
        return f"The error sd is taken as known: {notation.sigma} = {notation.exact(given)}."
    residual = f"Residual sd {notation.rough(inference.noise.sigma, 4)} on {freedom}."
    if not isinstance(given, InverseGamma):
        return residual
    return (
        f"The error variance has an inverse-gamma prior with shape {notation.exact(given.shape)} "
        f"and scale {notation.exact(given.scale)}."
        + ("" if sigma_is_from_prior(findings) else f" {residual}")
    )


def sigma_is_from_prior(findings: DataFindings) -> bool:
    """Tell whether the residuals are all zero, which leaves only the prior to estimate σ."""
    inference = findings.inference
    has_prior = isinstance(inference.given_sigma, InverseGamma)
    return has_prior and inference.data.residuals is not None and inference.data.residuals.exact


def reference_levels(findings: DataFindings) -> str:
    data = findings.inference.data
    levels = meanings.reference_levels(data.design, data.estimates)
    return harmless("; ".join(f"{variable} = {level}" for variable, level in levels.items()))


def definitions(findings: DataFindings) -> str:
    """Say what each named combination stands for."""
    return "; ".join(f"{name} = {spelled}" for name, spelled in findings.definitions.items())


def aliased(findings: DataFindings) -> str:
    names = findings.inference.data.coefficients.aliased
    if not names:
        return ""
    listed = series(map(harmless, names), 400, "all are blank in the fit's table of coefficients")
    others = "the absorbed effects or earlier" if findings.provenance.absorbed else "earlier"
    return f"Not estimable, being collinear with {others} columns (aliased): {listed}."


def prior(findings: Findings) -> str:
    """Describe the prior's strength, in the unit in which it was stated."""
    inference = findings.inference
    n0, amount = findings.notation.n0, strength(findings)
    if findings.scale and findings.scale.name == "weight":
        form = f"The prior comes from an earlier study, which counts for {amount}."
    elif findings.scale and findings.scale.name == "sd":
        form = f"The prior sd is {amount}."
    elif inference.prior.kind == "sd":
        form = "The prior is stated by standard deviations."
    elif inference.prior.kind == "design":
        noun = findings.unit if amount == "1" else f"{findings.unit}s"
        rows = f"{inference.data.nobs:,} in the data"
        form = f"The prior is worth {amount} {noun} ({n0}), beside {rows}."
    else:
        form = (
            f"The prior precision is {n0} = {amount} times the given matrix, over the error "
            "variance."
        )
    if findings.footing.has_flat_end:
        form += f" An sd of {findings.notation.infinity} is a flat prior."
    elif inference.n0[0] == 0:
        form += " A strength of 0 is a flat prior, so its spread has no upper bound."
    return form


def strength(findings: Findings) -> str:
    """Give the stated range of the strength, as numbers in its own unit."""
    scale, notation = findings.scale, findings.notation
    if scale is None:
        return ""
    if scale.name == "weight":
        return span(ends(*(f"{100 * weight:.6g}%" for weight in scale.stated)))
    if scale.name == "sd":
        return span(ends(*(notation.exact(float(f"{sd:.6g}")) for sd in scale.stated)))
    return span(ends(*map(notation.exact, scale.stated)))


def flat(findings: Findings) -> str:
    """Mention the coefficients that have a flat prior, if there are any."""
    count = len(findings.flat)
    if count == 0:
        return ""
    if findings.inference.bounded_combinations:
        names = series((each.label for each in findings.flat), where=elsewhere(findings))
        return f"Taken one at a time, these have a flat prior: {names}."
    if count == 1:
        return f"The prior on {findings.flat[0].label} is flat."
    return f"The other {count:,} coefficients have flat priors."


def source(findings: Findings) -> str:
    return flowing(findings.inference.prior.source or "")


def scenarios(findings: AnyFindings) -> list[str]:
    """Give each scenario's `n0` or weight, which no table has, and its source."""
    notation, found = findings.notation, []
    for name, scenario in findings.scenarios.items():
        stated, amount = scenario.inference.prior, strength(scenario)
        form = ""
        if stated.n0 is not None:
            form = f" has {notation.n0} = {amount}"
        elif stated.study_weight is not None and amount:
            form = f" counts an earlier study for {amount}"
        origin = f" Source: {source(scenario)}" if source(scenario) else ""
        if form or origin:
            found.append(f"Scenario {notation.quoted(name)}{form}.{origin}")
    return found


def cross_check(findings: DataFindings) -> str:
    check = findings.inference.data.cross_check
    if check is None:
        return "The cross-check against lm in R was not run."
    if findings.provenance.is_robust and not check.robust_against:
        return (
            f"{harmless(str(check))} It covers the ordinary standard errors, not the robust ones."
        )
    return harmless(str(check))


def has_fault(findings: DataFindings) -> bool:
    """Tell whether the alerts include something wrong, and not only what the results rest on."""
    check, origin = findings.inference.data.cross_check, findings.provenance
    is_separated = origin.model is not None and bool(origin.model.separated)
    return (check is not None and not check.passed) or origin.covariance_repaired or is_separated


def alerts(findings: DataFindings) -> list[str]:
    """List what no reader may miss, however brief the output."""
    check = findings.inference.data.cross_check
    found = []
    if check and not check.passed:
        found.append(cross_check(findings))
    if findings.provenance.model:
        found += other_models.alerts(findings, findings.provenance.model)
    elif not findings.saw_rows:
        found.append(FROM_ESTIMATES)
    if repair := error_model.repair(findings.provenance):
        found.append(repair)
    return found
