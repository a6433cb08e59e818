"""Reads a delimited file as blocks of UTF-8 that each end where a row ends."""

import codecs
import gzip
import re
from collections.abc import Generator, Iterable, Iterator
from pathlib import Path

from impreg.errors import ImpregError
from impreg.limits import MAX_ROW_BYTES

BLOCK_BYTES = 4 << 20
# A table has too few words to tell more apart: Genève would often pass for Shift-JIS.
_USUAL_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252")


class OpenQuote(Exception):
    """Nothing closes a quotation mark that is `lines` lines into what is left of the file."""

    def __init__(self, lines: int) -> None:
        self.lines = lines


class TextFile:
    """A text file may be gzipped, and in any encoding. It is always read as UTF-8 bytes."""

    def __init__(self, path: Path, encoding: str | None) -> None:
        self.share_read = 0.0
        self._path = path
        self.encoding = codecs.lookup(encoding or self._likely_encoding()).name
        self.is_utf8 = self.encoding in ("utf-8", "utf-8-sig", "ascii")

    def pieces(self, size: int) -> Iterator[bytes]:
        """Yield the text in UTF-8, cut anywhere."""
        if self.is_utf8:
            return self._bytes(size)
        return (text.encode() for text in codecs.iterdecode(self._bytes(size), self.encoding))

    def _bytes(self, size: int) -> Generator[bytes]:
        total = self._path.stat().st_size
        with self._path.open("rb") as raw:
            stream = gzip.GzipFile(fileobj=raw) if self._path.suffix.lower() == ".gz" else raw
            while piece := stream.read(size):
                self.share_read = raw.tell() / total
                yield piece

    def _likely_encoding(self) -> str:
        import chardet

        found = chardet.detect(
            next(self._bytes(BLOCK_BYTES), b""),
            max_bytes=BLOCK_BYTES,
            include_encodings=_USUAL_ENCODINGS,
            no_match_encoding="utf-8",
        )
        return found["encoding"] or "utf-8"


def whole_rows(pieces: Iterable[bytes], skip: int, separator: str) -> Iterator[tuple[bytes, bool]]:
    """Yield blocks of rows after the first `skip` bytes, and whether each is the last.

    The last takes in the one before, so that a footer is never split.
    """
    held, rest = None, b""
    for piece in pieces:
        piece, skip = piece[skip:], max(skip - len(piece), 0)
        if held is not None:
            if len(piece) < BLOCK_BYTES // 4:
                rest += piece
                continue
            yield held, False
            held = None
        rest += piece
        if end := _last_row_end(rest, separator):
            held, rest = rest[:end], rest[end:]
        elif len(rest) > MAX_ROW_BYTES:
            _check_quotes(rest, separator)
            raise ImpregError(f"it has a line of over {MAX_ROW_BYTES >> 20} MB, the limit.")
    last = (held or b"") + rest
    _check_quotes(last, separator)
    yield last, True


def count_lines(text: bytes) -> int:
    return text.count(b"\n") + text.count(b"\r") - text.count(b"\r\n")


def runaway_quote(text: bytes, separator: str) -> int | None:
    """Count the lines before a quoted cell that runs over line ends and then closes in mid-cell.

    Those are two stray quotation marks, which would swallow the rows between them.
    """
    edge = re.escape(separator.encode()) + rb"\r\n"
    one_line, many_lines = rb'"(?:[^"\r\n]++|"")*+"', rb'"(?:[^"]++|"")*+" *(?![^%b])' % edge
    sound = re.match(rb'(?:[^"]++|(?<=[^ %b])"|%b|%b)*+' % (edge, one_line, many_lines), text)
    return count_lines(text[: sound.end()]) if sound and sound.end() < len(text) else None


def _check_quotes(text: bytes, separator: str) -> None:
    if (start := _open_quote(text, len(text), separator)) is not None:
        raise OpenQuote(count_lines(text[:start]))


def _last_row_end(text: bytes, separator: str) -> int:
    limit: int | None = len(text) - 1  # a last CR may be half of a CRLF
    end = 0
    while limit is not None:
        end = text.rfind(b"\n", 0, limit) + 1 or text.rfind(b"\r", 0, limit) + 1
        limit = _open_quote(text, end, separator)
    return end


def _open_quote(text: bytes, end: int, separator: str) -> int | None:
    """Find where the quoted cell that is still open at `end` starts."""
    if text.find(b'"', 0, end) < 0 or text.count(b'"', 0, end) % 2 == 0:
        return None
    # A quotation mark inside a cell, as in 5'11", opens nothing.
    edge = re.escape(separator.encode()) + rb"\r\n"
    closed = re.compile(rb'(?:[^"]++|(?<=[^%b])"|"(?:[^"]++|"")*+")*+' % edge).match(text, 0, end)
    return closed.end() if closed and closed.end() < end else None
