"""Streams CSV and other delimited text.

Arrow parses the blocks on several cores. A block that it refuses is read again by Python's
parser, which passes over blank rows and knows which line is at fault.
"""

import codecs
import collections
import contextlib
import functools
import itertools
import re
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.csv

from impreg.data.file_errors import ENCODING_FIX
from impreg.data.table import ReadOptions
from impreg.data.text import blocks
from impreg.data.text.blocks import OpenQuote, TextFile, count_lines, runaway_quote, whole_rows
from impreg.data.text.cell_reader import CellBlock, CellReader
from impreg.data.text.dialect import find_separator, first_rows, read_rows
from impreg.data.text.footer import FOOTER_FIX, TAIL_ROWS, check_footer
from impreg.data.text.header import find_layout
from impreg.data.text.numbers import DecimalMarks
from impreg.data.text.rows import TextRow
from impreg.errors import ImpregError, shown

_MOST_THREADS = 4
_COLUMNS_PER_BLOCK = 50  # wider files get larger blocks, so that a chunk has enough rows
_LARGEST_BLOCK = 8  # in ordinary blocks
_TAIL_BYTES = 1 << 17


class DelimitedReader(CellReader):
    def __init__(self, path: Path, options: ReadOptions) -> None:
        self._file = TextFile(path, options.encoding)
        self.encoding = None if self._file.is_utf8 else self._file.encoding
        pieces = list(itertools.islice(self._file.pieces(blocks.BLOCK_BYTES), 2))
        start = b"".join(pieces)
        text = start.removeprefix(codecs.BOM_UTF8)
        if b"\0" in text[:8] or text.startswith((b"PK\3\4", b"\x1f", b"PAR1")):
            raise ImpregError(f"it is not plain text. Check its extension. {ENCODING_FIX}")
        self._separator = options.separator or find_separator(text, options.header)
        rows = first_rows(text, self._separator, options.header)
        # Between commas, one cell too many may be a decimal comma; R would have quoted a row name.
        row_names = self._separator != "," or b'\n"' in text
        layout = find_layout(rows, options, row_names=row_names)
        sample = (cell for row in layout.body for cell in row.cells)
        semicolons = self._separator == ";" and layout.width > 1
        super().__init__(
            layout, options, DecimalMarks.of(sample, options.decimal, semicolons=semicolons)
        )
        ends = re.finditer(rb"\r\n|\r|\n|\Z", start)
        self._skip = next(itertools.islice(ends, layout.lines_above_data - 1, None)).end()
        self._kept = pieces if len(pieces) < 2 else None  # a small file is read only once
        escaped = re.escape(self._separator.encode())
        self._blank_row = re.compile(rb'\n[ \t"]*+%b[ \t"%b]*+(?![^\r\n])' % (escaped, escaped))
        self._footer_checked = options.footer is not None

    def cells(self, places: Sequence[int], numeric: Sequence[int]) -> Generator[CellBlock]:
        threads = min(pa.cpu_count(), _MOST_THREADS)
        waiting: collections.deque[tuple[int, bytes, Future[Any]]] = collections.deque()
        with ThreadPoolExecutor(threads) as pool:
            for index, block in enumerate(self._blocks()):
                waiting.append((index, block, pool.submit(self._parse, block, places, numeric)))
                # The first block goes out alone, since often no more are wanted.
                if index == 0 or len(waiting) > threads:
                    yield self._finish(*waiting.popleft(), places)
            while waiting:
                yield self._finish(*waiting.popleft(), places)

    @functools.cached_property
    def may_hold_times(self) -> bool:
        """A search for a colon takes a fraction of the time that parsing the rows would."""
        pieces = self._file.pieces(blocks.BLOCK_BYTES)
        return b":" in next(pieces)[self._skip :] or any(b":" in piece for piece in pieces)

    def _blocks(self) -> Iterator[bytes]:
        size = blocks.BLOCK_BYTES * min(1 + self.layout.width // _COLUMNS_PER_BLOCK, _LARGEST_BLOCK)
        pieces = self._file.pieces(size) if self._kept is None else self._kept
        index = 0
        try:
            for block, last in whole_rows(pieces, self._skip, self._separator):
                self.share_read = self._file.share_read
                yield self._without_footer(block, index) if last else block
                index += 1
        except OpenQuote as error:
            raise self._quote_error(index, error.lines) from None

    def _lines_before(self, index: int) -> int:
        """Count the lines above a block. This reads the file again, so it is only for messages."""
        earlier = itertools.islice(self._blocks(), index)
        return self.layout.lines_above_data + sum(map(count_lines, earlier))

    def _without_footer(self, block: bytes, index: int) -> bytes:
        if footer := self.options.footer:
            last_lines = collections.deque(read_rows(block, self._separator), footer + 1)
            keep = last_lines[0].line if len(last_lines) > footer else 0
            return b"".join(block.splitlines(keepends=True)[:keep])
        if not self._footer_checked:
            start = block.rfind(b"\n", 0, max(len(block) - _TAIL_BYTES, 0)) + 1
            tail = list(read_rows(block[start:], self._separator))[-TAIL_ROWS:]
            check_footer(
                tail,
                self.marks.usual or ".",
                whole=index == start == 0 and len(tail) < TAIL_ROWS,
                lines_before=lambda: self._lines_before(index) + count_lines(block[:start]),
            )
            self._footer_checked = True
        return block

    def _parse(self, block: bytes, places: Sequence[int], numeric: Sequence[int]) -> Any:
        """Give an Arrow table, or None if the block needs Python's parser."""
        if self._separator == " " and (b"  " in block or b"\t" in block):
            return None
        if b'"' in block and self._separator != " " and f'{self._separator} "'.encode() in block:
            return None
        attempts = [numeric, ()] if numeric and self.marks.usual else [()]
        for floats in attempts:
            with contextlib.suppress(pa.ArrowInvalid):
                table = self._arrow_table(block, places or [0], set(floats))
                gaps = all(table[str(place)].null_count for place in floats)
                blank = gaps and self._blank_row.search(b"\n" + block.replace(b"\r", b"\n"))
                return None if blank else table
        return None

    def _arrow_table(self, block: bytes, places: Sequence[int], floats: set[int]) -> Any:
        types = {str(place): pa.float64() if place in floats else pa.string() for place in places}
        return pyarrow.csv.read_csv(
            pa.BufferReader(block),
            pyarrow.csv.ReadOptions(
                column_names=[str(place) for place in range(self.layout.width)],
                block_size=len(block) + 1,
                use_threads=False,
            ),
            pyarrow.csv.ParseOptions(delimiter=self._separator, newlines_in_values=True),
            pyarrow.csv.ConvertOptions(
                column_types=types,
                include_columns=list(types),
                null_values=list(self.no_value),
                decimal_point=self.marks.usual or ".",
            ),
        )

    def _finish(
        self, index: int, block: bytes, parsed: Future[Any], places: Sequence[int]
    ) -> CellBlock:
        line = functools.partial(self._line_of, index, block)
        table = parsed.result()
        if b'"' in block and (table is None or block.count(b"\n") > table.num_rows):
            self._check_long_cells(index, block)
        if table is not None:
            return CellBlock({place: table[str(place)] for place in places}, table.num_rows, line)
        rows = list(read_rows(block, self._separator))
        for number, row in enumerate(rows):
            if problem := self._problem(row, places):
                raise ImpregError(f"line {line(number):,} {problem}")
        arrays = {
            place: pa.array([row.cells[place] for row in rows], pa.string()) for place in places
        }
        return CellBlock(arrays, len(rows), line)

    def _check_long_cells(self, index: int, block: bytes) -> None:
        if (lines := runaway_quote(block, self._separator)) is not None:
            raise self._quote_error(index, lines)

    def _quote_error(self, index: int, lines: int) -> ImpregError:
        line = self._lines_before(index) + lines + 1
        return ImpregError(f"line {line:,} opens a quotation mark that is never closed.")

    def _line_of(self, index: int, block: bytes, row: int) -> int:
        rows = read_rows(block, self._separator, self._lines_before(index))
        return next(itertools.islice(rows, row, None)).line

    def _problem(self, row: TextRow, places: Sequence[int]) -> str | None:
        width, count = self.layout.width, len(row.cells)
        if count <= self.layout.places[-1] or any(row.cells[width:]):
            return (
                f"has {count:,} {'cell' if count == 1 else 'cells'} where the header (line "
                f"{self.layout.header_line:,}) calls for {width:,}: it starts "
                f"{shown(self._separator.join(row.cells), 50)}. Correct the line. {FOOTER_FIX}"
            )
        try:
            "".join([row.cells[place] for place in places]).encode()
        except UnicodeError:
            return f"is not UTF-8 text. {ENCODING_FIX}"
        return None
