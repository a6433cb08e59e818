"""Reading small files, and writing files whole or not at all and never over an input."""

import contextlib
import os
import secrets
import shutil
import stat
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from impreg.errors import ImpregError, shown
from impreg.limits import MAX_SAVED_BYTES

PathLike = str | os.PathLike[str]
REPORT_SUFFIXES, SAVED_FIT_SUFFIX = (".pdf", ".html"), ".json"
FIGURE_SUFFIXES = (".svg", ".png")
# A file with one of these suffixes may hold data or a manuscript, unless it opens as our tables do.
TABLE_OPENINGS = {
    ".tex": ("% A table written by impreg.",),
    ".md": ("<!-- A table written by impreg. -->",),
    ".csv": ("\ufeffTerm,Estimate (", "\ufeffTerm,Statistic,"),
}
_NEVER_DATA = (*REPORT_SUFFIXES, SAVED_FIT_SUFFIX, *FIGURE_SUFFIXES)
OUTPUT_SUFFIXES = (*_NEVER_DATA, *TABLE_OPENINGS)
_ANYONE_MAY_WRITE = stat.S_IWUSR | stat.S_IWGRP | stat.S_IWOTH


def as_path(path: object, argument: str = "path") -> Path:
    """Check a user's path, and expand `~` in it."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path) or not str(path):
        raise ImpregError(f"{argument} must be a file's path; got {shown(path)}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on an unknown user)


def check_suffix(path: Path, suffixes: Sequence[str], argument: str) -> str:
    """Return the path's suffix in lower case, if it is one of `suffixes`."""
    if path.suffix.lower() not in suffixes:
        choices = " or ".join(filter(None, [", ".join(suffixes[:-1]), suffixes[-1]]))
        raise ImpregError(f'{argument} must end in {choices}; got "{path}".')
    return path.suffix.lower()


def read_file(path: Path, most_bytes: int = MAX_SAVED_BYTES) -> bytes:
    """Read a whole file, unless it is larger than `most_bytes`."""
    try:
        if path.exists() and not path.is_file():
            raise ImpregError(f'Cannot read "{path}": it is not an ordinary file.')
        if path.stat().st_size > most_bytes:
            raise ImpregError(
                f'"{path}" is past the limit of {most_bytes // 10**6:,} MB for its kind.'
            )
        return path.read_bytes()
    except OSError as error:
        raise ImpregError(f'Cannot read "{path}": {error.strerror}.') from None


def check_target(target: Path, inputs: Iterable[Path] = ()) -> None:
    """Refuse a place that cannot or must not be written, before any work is spent on it."""
    try:
        mode = target.stat().st_mode
    except (FileNotFoundError, NotADirectoryError):
        if not os.path.isdir(target.parent):  # noqa: PTH112 (Path's own may raise)
            raise ImpregError(
                f'Cannot write "{target}": there is no folder "{target.parent}".'
            ) from None
        return
    except OSError as error:
        raise ImpregError(f'Cannot write "{target}": {error.strerror}.') from None
    if not stat.S_ISREG(mode):
        raise ImpregError(f'Cannot write "{target}": it is not an ordinary file.')
    if any(_is_part_of(target, source) for source in inputs):
        raise ImpregError(f'Will not write over the input "{target}". Choose another name.')
    # Moving a file into place ignores the old one's permissions, and so does the superuser.
    if not (mode & _ANYONE_MAY_WRITE and os.access(target, os.W_OK)):
        raise ImpregError(
            f'Will not write over "{target}": it is read-only. Choose another name, or make it '
            "writable."
        )
    if not _may_be_replaced(target):
        raise ImpregError(
            f'Will not write over "{target}": it is not a saved fit or a table of impreg, and may '
            "hold data. Choose another name, or delete it first."
        )


def _may_be_replaced(target: Path) -> bool:
    """Tell an earlier output from a file that may hold data.

    A fit does not always know its data file: the user may have read it, or moved it since.
    """
    suffix = target.resolve().suffix.lower()
    if suffix in _NEVER_DATA:
        return True
    try:
        with target.open("rb") as file:
            start = file.read(100)
    except OSError:
        return False
    openings = tuple(opening.encode() for opening in TABLE_OPENINGS.get(suffix, ()))
    return not start or b'"impreg-fit"' in start or start.startswith(openings)


def _is_part_of(target: Path, source: Path) -> bool:
    """Tell whether a file is an input. In a folder that was read, only outputs are not."""
    try:
        if not source.is_dir():
            return source.samefile(target)
    except (OSError, ValueError):  # What can no longer be found cannot be written over.
        return False
    is_output = target.suffix.lower() in _NEVER_DATA
    return not is_output and target.resolve().is_relative_to(source.resolve())


def write_files(contents: Mapping[Path, bytes], inputs: Iterable[Path] = ()) -> None:
    """Write every file beside its target, then move them all into place."""
    inputs = tuple(inputs)
    for target in contents:
        check_target(target, inputs)
    drafts: dict[Path, Path] = {}
    try:
        for target, content in contents.items():
            drafts[target] = target.resolve().with_name(f".impreg-{secrets.token_hex(8)}.part")
            with drafts[target].open("xb") as file:
                if target.exists():
                    shutil.copymode(target, drafts[target])
                file.write(content)
                file.flush()
                os.fsync(file.fileno())
        for target, draft in drafts.items():
            draft.replace(target.resolve())
    except OSError as error:
        raise ImpregError(f'Cannot write "{target}": {error.strerror}.') from None
    finally:
        for draft in drafts.values():
            with contextlib.suppress(OSError):  # It was moved into place, or never made.
                draft.unlink()
