"""Posteriors by quadrature along a profile likelihood, for one bounded quantity."""
