"""Deterministic searches for many problems at once. They know nothing of priors."""
