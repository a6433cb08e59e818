"""Fits with named coefficients, and the questions that they answer."""
