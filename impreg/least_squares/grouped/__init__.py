"""Least squares for rows in groups: absorbed effects, and robust and clustered covariances."""

# The repair of a two-way covariance raises its eigenvalues to this, as fixest does.
REPAIRED_EIGENVALUE = 1e-16
