"""What every source of rows offers, be it in memory, in a file or on a cluster."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Protocol, TypeVar

from impreg.plain import Plain
from impreg.tables.columns import Chunk

T = TypeVar("T")


class ReadOptions(Plain, frozen=True, omit_defaults=True):
    """What a file cannot say for itself."""

    sheet: str | int | None = None
    encoding: str | None = None
    missing: tuple[str, ...] = ()


class FileRecord(Plain, frozen=True):
    """The file or folder that was read: its name without any folder, and its checksum."""

    name: str
    sha256: str
    options: ReadOptions


class Table(Protocol):
    @property
    def names(self) -> tuple[str, ...]:
        """The columns' names, in order."""

    @property
    def path(self) -> Path | None:
        """The file or folder, if there is one."""

    def record(self) -> FileRecord | None:
        """What identifies the file, if there is one."""

    def head(self, columns: Sequence[str]) -> Chunk:
        """The first chunk. Each column has the same form and kind in every other."""

    def reduce(
        self, columns: Sequence[str], work: Callable[[Chunk], T], merge: Callable[[T, T], T]
    ) -> T:
        """Work on each chunk and merge neighbours, earlier rows first, in a repeatable order.

        There is at least one chunk, and any may be empty. Both functions may be pickled.
        """
