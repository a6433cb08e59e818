"""Saying why a file cannot be read, whatever error its library raised."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path

from impreg.errors import ImpregError

ENCODING_FIX = 'Set the option encoding, such as "cp1252", "utf-16" or "shift-jis".'
_ENCRYPTED = "it is encrypted, or has a password. Save a copy without one."
# Each pattern matches the start of a file that is whole, but that no reader can use.
_SIGNATURES = {
    rb".{8}ENCRYPTED": _ENCRYPTED,  # SPSS
    rb"PARE": _ENCRYPTED,  # Parquet
    rb"Salted__|age-encryption\.org|-----BEGIN PGP MESSAGE|\x00GITCRYPT": _ENCRYPTED,
    rb"version https://git-lfs": "it is a Git LFS pointer. Fetch the data with git lfs pull.",
    rb"\*\*COMPRESSED\*\*": "it was made by PROC CPORT. Export it with SAS's XPORT engine.",
}


@contextlib.contextmanager
def explaining_errors(path: Path) -> Iterator[None]:
    """Turn whatever goes wrong into an error that names the file and the cause."""
    try:
        yield
    except (MemoryError, Warning):
        raise
    except ImpregError as error:
        raise ImpregError(f'Cannot read "{path}": {error}') from None
    except Exception as error:
        raise ImpregError(f'Cannot read "{path}": {cause_of(error, path)}') from error


def cause_of(error: Exception, path: Path) -> str:
    """Say in a user's words why a library could not read a file."""
    if isinstance(error, ImportError):
        return f"{error}. Install impreg again."
    if isinstance(error, OSError) and error.errno and error.filename:
        return f"{error.strerror}."
    if cause := _cause_in_first_bytes(path):
        return cause
    message = str(error).replace(str(path), "the file").strip()
    if re.search("password|encrypt|decrypt", message, re.IGNORECASE):
        return _ENCRYPTED
    summary = message.partition("\n")[0][:200] or type(error).__name__
    # ReadStat has one class for all its errors.
    if isinstance(error, UnicodeError) or re.search("requested encoding|character set", message):
        return f"its text is not in the encoding tried ({summary}). {ENCODING_FIX}"
    if path.suffix.lower() == ".sas7bdat":  # its reader fails alike on all three
        return (
            f"it is encrypted, damaged or not a SAS data set ({summary}). "
            "If SAS can open it, save a copy without a password."
        )
    return f"it is damaged, or not what its extension says ({summary})."


def _cause_in_first_bytes(path: Path) -> str | None:
    try:
        with path.open("rb") as stream:
            start = stream.read(64)
    except (OSError, ValueError):
        return None
    for signature, cause in _SIGNATURES.items():
        if re.match(signature, start, re.DOTALL):
            return cause
    return None
