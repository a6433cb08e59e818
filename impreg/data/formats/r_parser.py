"""rdata's parser, made to step over text, for which it would build objects string by string."""

import bz2
import gzip
import lzma
import re
import struct
import warnings
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import pyarrow as pa
import rdata
from rdata.parser import RData, RObjectType
from rdata.parser._xdr import ParserXDR

_DECOMPRESSORS: dict[bytes, Callable[[bytes], bytes]] = {
    b"\x1f\x8b": gzip.decompress,
    b"BZh": bz2.decompress,
    b"\xfd7zXZ\0": lzma.decompress,
    b"\x28\xb5\x2f\xfd": lambda data: pa.input_stream(pa.py_buffer(data), "zstd").read(),
}
_USUAL_FORMAT = re.compile(rb"(RDX[23]\n)?X\n")
_STRING_HEAD = struct.Struct(">Ii")  # the flags, and the length, which is -1 for NA
_FLAGS_SHIFT = 12


def parse_r_file(content: bytes) -> RData:
    for signature, decompress in _DECOMPRESSORS.items():
        if content.startswith(signature):
            content = decompress(content)
    if header := _USUAL_FORMAT.match(content):
        parser = _Parser(content[header.end() :])
        parsed = parser.parse_all()
        parser.check_complete()
        return parsed
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Wrong extension")  # the content decides
        return rdata.parser.parse_data(content, expand_altrep=False, extension=".rds")


def stored_strings(vector: Any) -> Iterable[tuple[int, bytes | None]]:
    """Give each string of a parsed vector as its `CharFlags` and its bytes, or None for NA."""
    if isinstance(vector.value, _UnreadStrings):
        return vector.value
    return ((string.info.gp, string.value) for string in vector.value)


class _UnreadStrings:
    def __init__(self, content: bytes, start: int, count: int) -> None:
        self._content, self._start, self._count = content, start, count

    def end(self) -> int:
        content, place, read_head = self._content, self._start, _STRING_HEAD.unpack_from
        for _ in range(self._count):
            length = read_head(content, place)[1]
            place += 8 + length if length > 0 else 8
        if place > len(content):
            raise EOFError("it ends inside a string")
        return place

    def __iter__(self) -> Iterator[tuple[int, bytes | None]]:
        content, place = self._content, self._start
        for _ in range(self._count):
            flags, length = _STRING_HEAD.unpack_from(content, place)
            if flags & 0xFF != RObjectType.CHAR.value or length < -1:
                raise ValueError("a vector of text holds something else")
            start, place = place + 8, place + 8 + max(length, 0)
            yield flags >> _FLAGS_SHIFT, None if length < 0 else content[start:place]


class _Parser(ParserXDR):
    def __init__(self, content: bytes) -> None:
        super().__init__(memoryview(content), expand_altrep=False, altrep_constructor_dict={})
        self._content = content

    def _parse_vector_value(self, *references: Any) -> Any:
        start = self.file.tell()
        count = self.parse_int()
        if count > 0 and self.parse_int() & 0xFF == RObjectType.CHAR.value:
            strings = _UnreadStrings(self._content, start + 4, count)
            self.file.seek(strings.end())
            return strings
        self.file.seek(start)
        return super()._parse_vector_value(*references)
