"""What all files share: a checksum, a progress bar, and the option `missing`."""

import contextlib
import functools
import hashlib
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from concurrent.futures import Future
from pathlib import Path
from typing import Protocol

from impreg.data.columns import Chunk
from impreg.data.file_errors import explaining_errors
from impreg.data.missing import without_missing
from impreg.data.table import FileRecord, ReadOptions, T
from impreg.errors import ImpregError

PROGRESS_DELAY = 1.0  # seconds


class FileReader(Protocol):
    """Reads one format. `share_read` runs from 0 to 1 during a pass, for the progress bar."""

    share_read: float

    @property
    def names(self) -> tuple[str, ...]: ...

    def chunks(self, columns: Sequence[str]) -> Generator[Chunk]: ...


class FileTable:
    """A file or folder as a table. Columns that come in a single chunk are read only once."""

    def __init__(
        self,
        path: Path,
        files: Sequence[Path],
        open_reader: Callable[[], FileReader],
        options: ReadOptions,
        *,
        progress: bool,
    ) -> None:
        self.path = path
        self._files = files
        self._options = options
        self._progress = progress
        self._sizes_and_times = self._current_sizes_and_times()
        self._reader = open_reader()
        self.names = self._reader.names
        self._heads: dict[tuple[str, ...], Chunk] = {}
        self._single_chunks: dict[tuple[str, ...], Chunk] = {}
        self._checksum: Future[str] = Future()
        threading.Thread(target=self._compute_checksum, daemon=True).start()

    def record(self) -> FileRecord:
        with explaining_errors(self.path):
            checksum = self._checksum.result()
            self._check_unchanged()
        encoding = getattr(self._reader, "encoding", None)  # only text files have one to assume
        return FileRecord(self.path.absolute().name, checksum, self._options, encoding)

    def head(self, columns: Sequence[str]) -> Chunk:
        key = tuple(columns)
        if key not in self._heads:
            with contextlib.closing(self._chunks(key)) as chunks:
                self._heads[key] = next(chunks)
        return self._heads[key]

    def reduce(
        self, columns: Sequence[str], work: Callable[[Chunk], T], merge: Callable[[T, T], T]
    ) -> T:
        key = tuple(columns)
        if key in self._single_chunks:
            return work(self._single_chunks[key])
        with contextlib.closing(self._chunks(key)) as chunks, self._progress_bar() as advance:
            return functools.reduce(merge, (work(advance(chunk)) for chunk in chunks))

    def _chunks(self, columns: tuple[str, ...]) -> Generator[Chunk]:
        count = 0
        with (
            explaining_errors(self.path),
            contextlib.closing(self._reader.chunks(columns)) as chunks,
        ):
            for chunk in chunks:
                count += 1
                if missing := self._options.missing:
                    kept = {name: without_missing(chunk.columns[name], missing) for name in columns}
                    chunk = Chunk(kept, chunk.rows, chunk.first_row)
                yield chunk
            self._check_unchanged()
        if count == 1:
            self._single_chunks[columns] = chunk

    @contextlib.contextmanager
    def _progress_bar(self) -> Iterator[Callable[[Chunk], Chunk]]:
        if not (self._progress and sys.stderr and sys.stderr.isatty()):
            yield lambda chunk: chunk
            return
        from tqdm import tqdm

        layout = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
        title = f"Reading {self.path.name}"
        with tqdm(
            desc=title, total=1.0, bar_format=layout, delay=PROGRESS_DELAY, leave=False
        ) as bar:

            def advance(chunk: Chunk) -> Chunk:
                bar.update(min(self._reader.share_read, 0.999) - bar.n)
                return chunk

            yield advance

    def _current_sizes_and_times(self) -> list[tuple[int, int]]:
        return [(status.st_size, status.st_mtime_ns) for status in map(Path.stat, self._files)]

    def _check_unchanged(self) -> None:
        if self._current_sizes_and_times() != self._sizes_and_times:
            raise ImpregError("it changed while it was being read. Try again.")

    def _compute_checksum(self) -> None:
        """A folder's checksum is that of the lines that `sha256sum` prints for its files."""
        try:
            sums = {file: _sha256(file) for file in self._files}
        except OSError as error:
            self._checksum.set_exception(error)
            return
        if self.path in sums:
            self._checksum.set_result(sums[self.path])
            return
        lines = (f"{sums[file]}  {file.relative_to(self.path).as_posix()}\n" for file in sums)
        listed = "".join(lines).encode(errors="surrogateescape")
        self._checksum.set_result(hashlib.sha256(listed).hexdigest())


def _sha256(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        # Large pieces, since this thread waits for the interpreter's lock after each.
        while piece := stream.read(4 << 20):
            digest.update(piece)
    return digest.hexdigest()
