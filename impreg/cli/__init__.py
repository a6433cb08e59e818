"""The `impreg` command."""

import sys
import warnings
from collections.abc import Sequence

from impreg.cli.parser import parse
from impreg.cli.streams import prepare_output, tell
from impreg.errors import ImpregError, ImpregWarning

# Some messages advise a call in Python. These are the command line's words for the same.
_COMMANDS = {
    "with with_prior": "with impreg summary FIT --mean NAME=VALUE --sd NAME=RANGE --save NEW.json",
    "use breakdown or verdict_map": "use impreg breakdown or impreg verdict-map",
    "s_values needs": "impreg s-values needs",
    "s_values compares": "impreg s-values compares",
    "or use summary": "or use impreg summary",
    "or use tipping": "or use impreg tipping",
}


def main(arguments: Sequence[str] | None = None) -> int:
    """Exit 0 on success, 1 if a verification or cross-check fails, and 2 on bad input."""
    try:
        prepare_output()
        with warnings.catch_warnings(record=True) as caught:
            warnings.simplefilter("always", ImpregWarning)
            options = parse(sys.argv[1:] if arguments is None else arguments)
            status: int = options.command(options)
    except ImpregError as error:
        tell(f"impreg: error: {_with_commands(str(error))}")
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


def _with_commands(message: str) -> str:
    for call, command in _COMMANDS.items():
        message = message.replace(call, command)
    return message
