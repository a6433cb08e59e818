"""The results in sentences."""
