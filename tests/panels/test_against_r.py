"""Estimates, errors, degrees of freedom, rows and intervals, against live fixest and sandwich."""

import io

import numpy as np
import pandas as pd
import pytest

from tests.panels.tables import panel, quiet_fit
from tests.support import run_r

EFFECTS = [
    "unit",
    "unit + year",
    "year + name + firm",
    "sparse_id + island",
    "half + state",
    "unit + state^year",
    "factor(unit) + gappy_firm",
]
CLUSTERS = ["", "unit", "state", "gappy_firm", "unit+year", "state+firm"]
# Each model is a formula, and then its weights, vcov and clusters.
MODELS = [
    *((f"y ~ x + z | {effects}", "", "", each) for effects in EFFECTS for each in CLUSTERS),
    *((f"y ~ x + gappy + kind | {each}", "w0", "", "state") for each in EFFECTS),
    *(("y ~ x + z + twice + fixed | unit + year", "w", "", each) for each in CLUSTERS),
    *(("y ~ x * kind + gappy", "w0", "", each) for each in CLUSTERS[1:]),
    *(
        (formula, weights, kind, "")
        for formula, weights in [
            ("y ~ x + z", ""),
            ("y ~ x * kind + z + twice + gappy + offset(w)", "w0"),
            ("y ~ 0 + x + poly(z, 3) + factor(year)", "w"),
            ("y ~ x + z | unit", "w"),
            ("y ~ x + gappy | unit + year", "w0"),
        ]
        for kind in ("HC0", "HC1", "HC2", "HC3")
    ),
    ("y ~ x + z + offset(w) | unit + year", "", "", "firm"),
    ("y ~ x + z | year + state^kind", "", "", "state^kind"),
    ("y ~ x + z | unit^kind", "", "", "unit"),
    ("y ~ x + factor(year) | unit", "", "", "year+kind"),  # this covariance needs the repair
]
ORACLE = r"""
library(fixest)
data <- read.csv(commandArgs(TRUE)[1])
models <- read.csv(commandArgs(TRUE)[2], colClasses = "character")
found <- lapply(seq_len(nrow(models)), function(index) {
  model <- models[index, ]
  data$weight <- if (nzchar(model$weights)) data[[model$weights]] else 1
  formula <- as.formula(model$formula)
  if (nzchar(model$vcov) && !grepl("|", model$formula, fixed = TRUE)) {
    fit <- lm(formula, data, weights = weight, subset = weight > 0, na.action = na.omit)
    errors <- sqrt(diag(sandwich::vcovHC(fit, model$vcov)))
    df <- fit$df.residual
    interval <- coef(fit)[names(errors)] + outer(errors, qt(c(0.025, 0.975), df))
  } else {
    vcov <- if (nzchar(model$cluster)) reformulate(model$cluster) else model$vcov
    fit <- feols(
      formula, data, weights = ~weight, fixef.tol = 1e-11, notes = FALSE,
      vcov = if (identical(vcov, "")) "iid" else if (identical(vcov, "HC0")) "HC1" else vcov,
      ssc = ssc(K.adj = model$vcov != "HC0")
    )
    errors <- se(fit)
    df <- degrees_freedom(fit, "t")
    interval <- confint(fit)
  }
  data.frame(
    index = index - 1, term = names(errors), ls = coef(fit)[names(errors)], ls_se = c(errors),
    ci_lower = interval[, 1], ci_upper = interval[, 2], df = df, rows = nobs(fit)
  )
})
write.csv(do.call(rbind, found), row.names = FALSE)
"""


@pytest.fixture(scope="module")
def data():
    return panel()


@pytest.fixture(scope="module")
def expected(data, tmp_path_factory):
    folder = tmp_path_factory.mktemp("panels")
    data.to_csv(folder / "data.csv", index=False)
    models = pd.DataFrame(MODELS, columns=["formula", "weights", "vcov", "cluster"])
    models.to_csv(folder / "models.csv", index=False)
    return pd.read_csv(io.StringIO(run_r(ORACLE, folder / "data.csv", folder / "models.csv")))


@pytest.mark.parametrize("index", range(len(MODELS)), ids=[" ".join(each) for each in MODELS])
def test_agrees_with_r(data, expected, index):
    formula, weights, vcov, clusters = MODELS[index]
    cluster = clusters.split("+") if clusters else None
    fit = quiet_fit(formula, data, weights=weights or None, vcov=vcov or None, cluster=cluster)
    theirs = expected[expected["index"] == index]
    ours = fit.summary().dropna(subset="ls")
    assert list(ours.index) == list(theirs.term)
    assert (fit.nobs, fit.df_residual) == (theirs.rows.iloc[0], theirs.df.iloc[0])
    np.testing.assert_allclose(ours[["ls", "ls_se"]], theirs[["ls", "ls_se"]], 1e-7)
    ends = ["ci_lower", "ci_upper"]
    assert (1e-7 * theirs.ls_se.values > np.abs(ours[ends].values - theirs[ends].values).T).all()
