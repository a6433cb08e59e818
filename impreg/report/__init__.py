"""Everything that presents an inference: words, console text, figures, HTML and PDF."""
