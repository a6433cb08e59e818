"""Evaluating an expression on the rows of a table."""
