"""The model frame, and the one piece of code that turns it into design columns."""
