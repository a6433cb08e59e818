"""Reading and writing R expressions, and expanding a formula into terms."""
