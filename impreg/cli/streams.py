"""Writing to standard output and standard error, either of which may be closed or full."""

import contextlib
import io
import os
import sys
from collections.abc import Iterator
from typing import TextIO

from impreg.errors import ImpregError


def prepare_output() -> None:
    """Refuse at once if no result could be shown, and let any character be printed."""
    if sys.stdout is None:
        raise ImpregError("Standard output is closed. To discard it, send it to the null device.")
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")


@contextlib.contextmanager
def standard_output() -> Iterator[TextIO]:
    """Lend the stream, and flush it. A reader that has left still raises BrokenPipeError."""
    try:
        yield sys.stdout
        sys.stdout.flush()
    except OSError as error:
        _discard(sys.stdout)
        if isinstance(error, BrokenPipeError):
            raise
        raise ImpregError(f"Cannot write to standard output: {error.strerror}.") from None


def show(result: object, end: str = "\n") -> None:
    """Print a result on standard output."""
    with standard_output() as stream:
        print(result, end=end, file=stream)


def tell(message: str) -> None:
    """Print a message on standard error. If that fails, there is nowhere left to say so."""
    if sys.stderr is None:  # print would fall back on standard output, among the results.
        return
    try:
        print(message, file=sys.stderr, flush=True)
    except OSError:
        _discard(sys.stderr)


def _discard(stream: TextIO) -> None:
    """Drop what is left in a stream's buffer, or Python would fail on it again as it exits."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
