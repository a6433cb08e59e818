"""Reading small files, and writing files whole or not at all and never over an input."""

import os
import secrets
import shutil
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from impreg.errors import ImpregError, shown
from impreg.limits import MAX_SAVED_BYTES

PathLike = str | os.PathLike[str]
REPORT_SUFFIXES, SAVED_FIT_SUFFIX = (".pdf", ".html"), ".json"


def as_path(path: object, argument: str = "path") -> Path:
    """A user's path, with `~` expanded."""
    if not isinstance(path, str | os.PathLike) or "\0" in str(path) or not str(path):
        raise ImpregError(f"{argument} must be a file's path; got {shown(path)}.")
    return Path(os.path.expanduser(path))  # noqa: PTH111 (Path's own raises on an unknown user)


def check_suffix(path: Path, suffixes: Sequence[str], argument: str) -> str:
    if path.suffix.lower() not in suffixes:
        raise ImpregError(f'{argument} must end in {" or ".join(suffixes)}; got "{path}".')
    return path.suffix.lower()


def read_file(path: Path, most_bytes: int = MAX_SAVED_BYTES) -> bytes:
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
        if target.exists():
            if not target.is_file():
                raise ImpregError(f'Cannot write "{target}": it is not an ordinary file.')
            if any(_is_part_of(target, source) for source in inputs if source.exists()):
                raise ImpregError(f'Will not write over the input "{target}". Choose another name.')
        elif not target.parent.is_dir():
            raise ImpregError(f'Cannot write "{target}": there is no folder "{target.parent}".')
    except OSError as error:
        raise ImpregError(f'Cannot write "{target}": {error.strerror}.') from None


def _is_part_of(target: Path, source: Path) -> bool:
    """Of a folder that was read, only impreg's own kinds of file are safe to replace."""
    if source.is_dir():
        is_ours = target.suffix.lower() in (*REPORT_SUFFIXES, SAVED_FIT_SUFFIX)
        return not is_ours and target.resolve().is_relative_to(source.resolve())
    return source.samefile(target)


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
            draft.unlink(missing_ok=True)
