"""The `impreg` command as a process of its own. `python -m impreg` is the same."""

import gc
import sys

from impreg.cli import main


def run() -> int:
    """Run the command, and spare it the search for garbage among its libraries' own objects."""
    # Imports and page layout make very many objects, and by default each 700 start a search.
    gc.set_threshold(100_000)
    status = main()
    gc.freeze()  # Python would search them all again as it exits.
    return status


if __name__ == "__main__":
    sys.exit(run())
