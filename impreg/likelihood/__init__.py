"""What the data say about the coefficients, before any prior."""
