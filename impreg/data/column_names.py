"""Finding a column by the name that a formula or an option gives it."""

import re
import unicodedata
from collections import Counter
from collections.abc import Sequence

from impreg.data.file_errors import ENCODING_FIX
from impreg.data.table import Table
from impreg.errors import ImpregError, listing, unknown_name

_UNDECODED = re.compile(r"[\udc80-\udcff]")  # how Python keeps a byte that it could not decode


def resolve_column(table: Table, name: str) -> str:
    """Find the table's own spelling of a name."""
    return resolve_name(table.names, name, from_file=table.path is not None)


def resolve_name(names: Sequence[str], name: str, *, from_file: bool) -> str:
    """Find the exact name, or else the one that differs only in letter case or padding.

    A file's column also answers to the name that R's `read.csv` would give it.
    """
    if name in names:
        return name
    wanted = _folded(name)
    matches = [known for known in names if _folded(known) == wanted]
    if from_file and not matches:
        matches = [known for known in names if _folded(_syntactic(known)) == wanted]
    if not matches and from_file and _UNDECODED.search("".join(names)):
        raise ImpregError(
            f'No column "{name}" is found, and some of the file\'s names are not UTF-8 text. '
            f"{ENCODING_FIX}"
        )
    if not matches:
        raise unknown_name("column", name, names, "The table")
    if len(set(matches)) > 1:
        raise ImpregError(f'"{name}" could be any of the columns {listing(matches)}. Write one.')
    return matches[0]


class Positions:
    """Finds a column's position. A repeated name is a fault only when it is asked for."""

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._places = {name: place for place, name in enumerate(names)}
        self._counts = Counter(names) if len(self._places) < len(names) else {}

    def __getitem__(self, name: str) -> int:
        if name not in self._places:
            raise unknown_name("column", name, self._names, "The table")
        if self._counts.get(name, 1) > 1:
            raise ImpregError(
                f'The table has {self._counts[name]} columns named "{name}". '
                "Rename the duplicates, so that the name means one of them."
            )
        return self._places[name]


def _folded(name: str) -> str:
    return " ".join(unicodedata.normalize("NFKC", name).casefold().split())


def _syntactic(name: str) -> str:
    """Rewrite a name as R's `make.names` does."""
    if not re.match(r"[^\W\d_]|\.(?!\d)", name):  # a letter, or a dot before no digit
        name = "X" + name
    return re.sub(r"[^\w.]", ".", name)
