"""Reads delimited text: its dialect, its header, and the numbers and dates in its cells."""
