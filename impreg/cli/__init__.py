"""The `impreg` command."""

import sys
import warnings
from collections.abc import Sequence

from impreg.cli.parser import parse
from impreg.cli.streams import prepare_output, tell
from impreg.errors import ImpregError, ImpregWarning


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit 0 on success, 1 if a verification or cross-check fails, and 2 on bad input."""
    try:
        prepare_output()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ImpregWarning)
            options = parse(sys.argv[1:] if arguments is None else arguments)
            status: int = options.command(options)
    except ImpregError as error:
        tell(f"impreg: error: {error}")
        return 2
    except MemoryError:
        tell("impreg: error: there is not enough memory for this model.")
        return 2
    except KeyboardInterrupt:
        return 130
    except BrokenPipeError:  # The reader has seen enough, as after `| head`.
        return 141
    for message in dict.fromkeys(str(each.message) for each in caught):
        tell(f"impreg: warning: {message}")
    return status
