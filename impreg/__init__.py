"""Bayesian linear regression when the prior is only known within bounds."""
