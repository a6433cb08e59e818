"""Defines what every table offers, be it in memory, in a file or on a cluster."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, Literal, Protocol, TypedDict, TypeVar

from msgspec.structs import force_setattr

from impreg.data.columns import Chunk
from impreg.errors import ImpregError, shown, unknown_name
from impreg.plain import Plain

T = TypeVar("T")


class ReadingOptions(TypedDict, total=False):
    """These keywords say how to read a file, as a user writes them."""

    sheet: str | int | None
    encoding: str | None
    missing: str | float | Sequence[str | float] | None
    text: str | Sequence[str] | None
    separator: Literal[",", ";", "tab", "\t", "|", ":", " ", "~", "^"] | None
    decimal: Literal[".", ","] | None
    date_order: Literal["dmy", "mdy", "ymd"] | None
    header: int | None
    footer: int | None
    subheader: int | None


class ReadOptions(Plain, frozen=True, omit_defaults=True):
    """Options supply what a file cannot say for itself. docs/text-files.md describes each."""

    sheet: str | int | None = None  # a name, or a number from 1
    encoding: str | None = None
    missing: tuple[str, ...] = ()  # further cells that mean missing
    text: tuple[str, ...] = ()  # columns to take as text, whatever they look like
    separator: str | None = None
    decimal: str | None = None  # "." or ","
    date_order: str | None = None  # "dmy", "mdy" or "ymd"
    header: int | None = None  # the line that holds the names, from 1
    footer: int | None = None  # how many rows at the end are not data
    subheader: int | None = None  # how many rows under the header are not data

    @classmethod
    def of(cls, given: Mapping[str, Any], beside: Sequence[str] = ()) -> "ReadOptions":
        """Check a user's keywords. `beside` names the call's others, for a suggestion."""
        for name in given:
            if name not in cls.__struct_fields__:
                raise unknown_name("option", name, [*beside, *cls.__struct_fields__], "This call")
        return cls(**given)

    def __post_init__(self) -> None:
        for field in ("missing", "text"):
            given = getattr(self, field)
            words = _as_list(given)
            if not all(isinstance(word, str) or type(word) in (int, float) for word in words):
                raise ImpregError(f"{field} must be a word or a list of words; got {shown(given)}.")
            force_setattr(self, field, tuple(str(word) for word in words))
        if isinstance(self.separator, str) and self.separator in ("tab", r"\t"):
            force_setattr(self, "separator", "\t")
        for field, (valid, wanted) in _RULES.items():
            value = getattr(self, field)
            if value is not None and not (type(value) in (str, int) and valid(value)):
                raise ImpregError(f"{field} must be {wanted}; got {shown(value)}.")


def _as_list(given: object) -> list[object]:
    if given is None:
        return []
    return list(given) if isinstance(given, list | tuple) else [given]


def _is_encoding(name: Any) -> bool:
    try:
        "a".encode(name)
    except (LookupError, TypeError, ValueError):
        return False
    return True


_RULES: dict[str, tuple[Callable[[Any], bool], str]] = {
    "sheet": (lambda value: isinstance(value, str) or value > 0, "a name, or a number from 1"),
    "encoding": (_is_encoding, 'a name such as "utf-8", "cp1252" or "shift-jis"'),
    "separator": (lambda value: value in tuple(",;\t|: ~^"), 'one of , ; | : ~ ^ " " and "tab"'),
    "decimal": (lambda value: value in (".", ","), '"." or ","'),
    "date_order": (lambda value: value in ("dmy", "mdy", "ymd"), '"dmy", "mdy" or "ymd"'),
    "header": (lambda value: isinstance(value, int) and value > 0, "a line's number, from 1"),
    "footer": (lambda value: isinstance(value, int) and value >= 0, "a number of rows"),
    "subheader": (lambda value: isinstance(value, int) and value >= 0, "a number of rows"),
}


class FileRecord(Plain, frozen=True):
    """A record identifies the file or folder that was read, by bare name and checksum."""

    name: str
    sha256: str
    options: ReadOptions
    encoding: str | None = None  # of delimited text, given or assumed, unless it is UTF-8


class Table(Protocol):
    @property
    def names(self) -> tuple[str, ...]:
        """Give the columns' names, in order."""

    @property
    def path(self) -> Path | None:
        """Give the file or folder, if there is one."""

    def record(self) -> FileRecord | None:
        """Identify the file, if there is one."""

    def head(self, columns: Sequence[str]) -> Chunk:
        """Give the first chunk. Each column has the same form and kind in every other."""

    def reduce(
        self, columns: Sequence[str], work: Callable[[Chunk], T], merge: Callable[[T, T], T]
    ) -> T:
        """Work on each chunk and merge neighbours, earlier rows first, in a repeatable order.

        There is at least one chunk, and any may be empty. Both functions may be pickled.
        """
