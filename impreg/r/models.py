"""A fit from a model that R has built."""

import os
from collections.abc import Sequence

from impreg.errors import ImpregError, shown
from impreg.fitted import Fit
from impreg.inference import Inference
from impreg.likelihood.provenance import RobustKind
from impreg.likelihood.specification import ModelSpecification
from impreg.limits import MAX_COLUMNS
from impreg.output import as_path
from impreg.priors import Prior, Sigma
from impreg.r.exported import summarise_exported
from impreg.r.session import ask_r, is_r_list


def fit(
    model: object,
    prior: Prior | None = None,
    *,
    sigma: Sigma = None,
    vcov: RobustKind | None = None,
    cluster: str | Sequence[str] | None = None,
) -> Fit:
    """Fit a model that R has built, under every prior in a set. It needs R and rpy2.

    R's own coding is used, so the formula may call any function. The fit is always cross-checked
    against `lm`, and a mismatch gives an `ImpregWarning`.

    Parameters
    ----------
    model
        An `lm` or a model frame from rpy2, or the path of an `.rds` file that holds either.
    prior
        The set of priors, which names the coefficients that it is about. It may be left out.
    sigma
        The errors' standard deviation, as in `impreg.fit`.
    vcov
        "HC0", "HC1", "HC2" or "HC3", for errors that allow unequal variances.
    cluster
        One or two columns by which the errors are clustered. They are looked for in the data that
        the `lm` was fitted to, which R must still hold, so a file or a model frame will not do.

    Returns
    -------
    Fit
        Print it for the findings in words, or call its `summary` for the numbers.

    Examples
    --------
    >>> from rpy2.robjects import r
    >>> prior = impreg.Prior(mean={"wt": (-6, -2)}, n0=(2, 10))
    >>> impreg.r.fit(r("lm(mpg ~ wt, mtcars)"), prior).names
    ('(Intercept)', 'wt')
    """
    clusters = ModelSpecification(vcov=vcov, cluster=cluster).clusters
    inputs = (as_path(model, "model"),) if isinstance(model, str | os.PathLike) else ()
    if inputs:
        if not os.path.isfile(inputs[0]):  # noqa: PTH113 (Path's own raises on a long name)
            raise ImpregError(f'There is no file "{inputs[0]}".')
        exported = ask_r("export_file", str(inputs[0].absolute()), MAX_COLUMNS, vcov, clusters)
    elif is_r_list(model):
        exported = ask_r("export_object", model, MAX_COLUMNS, vcov, clusters)
    else:
        raise ImpregError(
            "model must be an R lm or model frame from rpy2, or the path of an .rds file; "
            f"got {shown(model)}. For a formula and a Python table, use impreg.fit."
        )
    return Fit(Inference(summarise_exported(**exported, inputs=inputs), prior, sigma))
