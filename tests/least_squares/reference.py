"""Live `lm` on a matrix, passed as raw doubles so that both sides see the same bits."""

import numpy as np

from tests.support import run_r

SCRIPT = """
arguments <- commandArgs(TRUE)
for (path in arguments[-1]) {
  values <- readBin(path, "double", file.size(path) / 8)
  data <- matrix(values[-1], ncol = values[1])
  fit <- lm(data[, 1] ~ 0 + data[, -1], tol = as.numeric(arguments[1]))
  table <- suppressWarnings(coef(summary(fit)))
  cat(sprintf("%.17g", c(sigma(fit), table[, 1:2])), "\\n")
}
"""


def live_lm(folder, problems, tol=1e-7):
    """For each (x, z): the estimates, their standard errors, and σ."""
    paths = [folder / f"{index}.bin" for index in range(len(problems))]
    for path, (x, z) in zip(paths, problems, strict=True):
        np.concatenate([[x.shape[1] + 1], z, x.T.ravel()]).tofile(path)
    rows = [np.array(line.split(), float) for line in run_r(SCRIPT, tol, *paths).splitlines()]
    return [(*row[1:].reshape(2, -1), row[0]) for row in rows]


def digits(found, truth):
    """The correct digits of the worst value, up to the 15 that NIST certifies."""
    error = np.max(np.abs(np.asarray(found) - truth) / np.abs(truth))
    return float(-np.log10(max(error, 1e-15)))
