"""The `impreg` command."""

import io
import os
import sys
import warnings
from collections.abc import Sequence

from impreg.cli.parser import parse
from impreg.errors import ImpregError, ImpregWarning


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit 0 on success, 1 if a verification or cross-check fails, and 2 on bad input."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ImpregWarning)
            options = parse(sys.argv[1:] if arguments is None else arguments)
            status: int = options.command(options)
        sys.stdout.flush()
    except ImpregError as error:
        print(f"impreg: error: {error}", file=sys.stderr)
        return 2
    except MemoryError:
        print("impreg: error: there is not enough memory for this model.", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # as after `| head`; Python would complain again when it exits
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        return 141
    for message in dict.fromkeys(str(each.message) for each in caught):
        print(f"impreg: warning: {message}", file=sys.stderr)
    return status
