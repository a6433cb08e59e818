"""Writing the results to a console, a notebook, HTML or PDF."""
