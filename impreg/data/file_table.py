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
from impreg.data.file_errors import reading
from impreg.data.missing import without_missing
from impreg.data.table import FileRecord, ReadOptions, T
from impreg.errors import ImpregError

PROGRESS_DELAY = 1.0  # seconds


class FileReader(Protocol):
    """The reader of one format."""

    share_read: float

    @property
    def names(self) -> tuple[str, ...]: ...

    def chunks(self, columns: Sequence[str]) -> Generator[Chunk]: ...


class FileTable:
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
        self._stamps = self._current_stamps()
        self._reader = open_reader()
        self.names = self._reader.names
        self._heads: dict[tuple[str, ...], Chunk] = {}
        self._only_chunks: dict[tuple[str, ...], Chunk] = {}
        self._checksum: Future[str] = Future()
        threading.Thread(target=self._hash, daemon=True).start()

    def record(self) -> FileRecord:
        with reading(self.path):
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
        if key in self._only_chunks:
            return work(self._only_chunks[key])
        with contextlib.closing(self._chunks(key)) as chunks, self._bar() as advance:
            return functools.reduce(merge, (work(advance(chunk)) for chunk in chunks))

    def _chunks(self, columns: tuple[str, ...]) -> Generator[Chunk]:
        count = 0
        with reading(self.path), contextlib.closing(self._reader.chunks(columns)) as chunks:
            for chunk in chunks:
                count += 1
                if missing := self._options.missing:
                    kept = {name: without_missing(chunk.columns[name], missing) for name in columns}
                    chunk = Chunk(kept, chunk.rows, chunk.first_row)
                yield chunk
            self._check_unchanged()
        if count == 1:
            self._only_chunks[columns] = chunk

    @contextlib.contextmanager
    def _bar(self) -> Iterator[Callable[[Chunk], Chunk]]:
        if not (self._progress and sys.stderr and sys.stderr.isatty()):
            yield lambda chunk: chunk
            return
        from tqdm import tqdm

        shape = "{desc} {percentage:3.0f}%|{bar}| {elapsed}<{remaining}"
        title = f"Reading {self.path.name}"
        with tqdm(
            desc=title, total=1.0, bar_format=shape, delay=PROGRESS_DELAY, leave=False
        ) as bar:

            def advance(chunk: Chunk) -> Chunk:
                bar.update(min(self._reader.share_read, 0.999) - bar.n)
                return chunk

            yield advance

    def _current_stamps(self) -> list[tuple[int, int]]:
        return [(about.st_size, about.st_mtime_ns) for about in map(Path.stat, self._files)]

    def _check_unchanged(self) -> None:
        if self._current_stamps() != self._stamps:
            raise ImpregError("it changed while it was being read. Try again.")

    def _hash(self) -> None:
        """A folder's checksum is that of the lines that `sha256sum` prints for its files."""
        try:
            sums = {file: _sha256(file) for file in self._files}
        except OSError as error:
            self._checksum.set_exception(error)
            return
        lines = (f"{sums[file]}  {file.relative_to(self.path).as_posix()}\n" for file in sums)
        listed = "".join(lines).encode(errors="surrogateescape")
        self._checksum.set_result(sums.get(self.path) or hashlib.sha256(listed).hexdigest())


def _sha256(file: Path) -> str:
    digest = hashlib.sha256()
    with file.open("rb") as stream:
        # Large pieces, since this thread waits for the interpreter's lock after each.
        while piece := stream.read(4 << 20):
            digest.update(piece)
    return digest.hexdigest()
