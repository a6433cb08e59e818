import numpy as np

import impreg
from impreg.fitted import inference_of
from impreg.inference import tables


def test_interval_has_its_stated_coverage_at_three_degrees_of_freedom():
    rng, trials, n0, sigma = np.random.default_rng(11), 3000, 4.0, 2.0
    x = np.column_stack([np.ones(5), rng.normal(size=5)])
    prior_sd = sigma * np.sqrt(5 / n0 * np.linalg.inv(x.T @ x)[1, 1])
    prior, covered = impreg.Prior({"x2": 1.0}, n0), 0
    for slope in rng.normal(1.0, prior_sd, trials):
        fit = impreg.fit_matrix(x, x @ [3, slope] + sigma * rng.normal(size=5), prior)
        found = tables.summary(inference_of(fit), 0.95, 0)
        covered += found["ci_lower"][1] <= slope <= found["ci_upper"][1]
    assert fit.df_residual == 3
    # Three standard errors of the simulation. A normal in place of the t would cover 86%.
    assert abs(covered / trials - 0.95) < 0.012
