"""Least squares for rows in groups: absorbed effects, and robust and clustered covariances."""
