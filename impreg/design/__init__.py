"""This folder holds the model frame, and the one piece of code that makes its design columns."""
