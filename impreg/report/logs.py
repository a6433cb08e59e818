"""Keeping the progress messages of the libraries that make a report out of the user's log."""

import contextlib
import logging
import threading
from collections.abc import Iterator

_LOCK = threading.RLock()


@contextlib.contextmanager
def only_warnings_from(library: str) -> Iterator[None]:
    """Hold back a library's messages below WARNING, unless the user set its level on purpose."""
    logger = logging.getLogger(library)
    with _LOCK:
        own_level = logger.level
        logger.setLevel(own_level or max(logger.getEffectiveLevel(), logging.WARNING))
        try:
            yield
        finally:
            logger.setLevel(own_level)
