"""The results as figures: first as plain data, then drawn."""
