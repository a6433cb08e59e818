"""Priors whose precision is a strength `n0` times a fixed matrix, over σ²."""
