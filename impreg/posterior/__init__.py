"""Exact bounds over a set of priors, on arrays alone. docs/method.md has the derivation."""
