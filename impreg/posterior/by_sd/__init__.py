"""Independent normal priors, stated by standard deviations that do not depend on σ."""
