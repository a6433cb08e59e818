"""The results as tables of rounded text."""
