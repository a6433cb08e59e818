"""Whole analyses: stated in one file, run to their outputs, and verified afterwards."""
