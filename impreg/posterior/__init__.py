"""Bounds on the posterior over a set of priors, computed on arrays alone."""
