"""The digests of what a PDF shows. Saved reports depend on both, so neither may ever change."""

import contextlib
import hashlib
import io
import logging.handlers
import re
import sys
import threading
from collections.abc import Iterator
from typing import Any

import msgspec
import pypdf
from pypdf import generic

_WELL_FORMED_OBJECT = re.compile(
    rb"""
    \s* \d+ \s+ \d+ \s+ obj
    (?: \s | %[^\r\n]*+                                     # space, or a comment
      | << | >> | \[ | \]
      | /[^\s\0()<>\[\]{}/%]*+                              # a name
      | (?: [-+]? (?:\d++\.?\d*+ | \.\d++) | R | true | false | null ) (?![\w.+-])
      | < [\da-fA-F\s]*+ >                                  # a string in hexadecimal
      | \( (?: \\. | [^\\()] | \( (?: \\. | [^\\()] )*+ \) )*+ \)   # a string in brackets
    )*+
    (?: endobj | stream\r?\n )
    """,
    re.VERBOSE | re.DOTALL,
)


def of_all_objects(document: bytes, record: bytes) -> str:
    """Digest every object that the document can reach, leaving out only the bytes of its record.

    How the file numbers, orders and compresses its objects makes no difference.
    """
    with _refusing_repairs():
        reader = pypdf.PdfReader(io.BytesIO(document), strict=True)
        walk = _Walk(record)
        roots = [walk.plain(reader.trailer.get(key)) for key in ("/Root", "/Info")]
        digest = hashlib.sha256(msgspec.msgpack.encode(roots))
        for reference in walk.references:  # The list grows as the walk meets new objects.
            _check_syntax(document, reader, reference)
            digest.update(msgspec.msgpack.encode(walk.plain(reference.get_object())))
    return digest.hexdigest()


@contextlib.contextmanager
def _refusing_repairs() -> Iterator[None]:
    """Raise if pypdf repairs the file, since each viewer would do so in its own way.

    Even a strict reader makes some repairs, and tells of them only in its log.
    """
    logger, thread = logging.getLogger("pypdf"), threading.get_ident()
    repairs = logging.handlers.BufferingHandler(capacity=sys.maxsize)
    repairs.setLevel(logging.WARNING)
    repairs.addFilter(lambda entry: entry.thread == thread)
    logger.addHandler(repairs)
    try:
        yield
    finally:
        logger.removeHandler(repairs)
    if repairs.buffer:
        raise pypdf.errors.PdfReadError(repairs.buffer[0].getMessage())


def _check_syntax(
    document: bytes, reader: pypdf.PdfReader, reference: generic.IndirectObject
) -> None:
    """Raise on a stray character, which pypdf may read past although a viewer stops at it."""
    if reference.idnum in reader.xref_objStm:  # It is compressed, and so has zlib's checksum.
        return
    if not _WELL_FORMED_OBJECT.match(document, reader.xref[reference.generation][reference.idnum]):
        raise pypdf.errors.PdfReadError(f"object {reference.idnum} is malformed")


class _Walk:
    """A walk turns objects into plain values, and numbers the references in the order met."""

    def __init__(self, record: bytes) -> None:
        self.references: list[generic.IndirectObject] = []
        self._numbers: dict[tuple[int, int], int] = {}
        self._record = record

    def plain(self, value: Any) -> Any:
        match value:
            case generic.IndirectObject():
                return "reference", self._number(value)
            case generic.StreamObject():
                return "stream", self._stream(value)
            case dict():
                return "dictionary", self._entries(value)
            case list():
                return "array", [self.plain(entry) for entry in value]
            case generic.NameObject():
                return "name", str(value)
            case generic.TextStringObject() | generic.ByteStringObject():
                return "string", bytes(value.original_bytes)
            case generic.BooleanObject():
                return bool(value.value)
            case generic.NullObject() | None:
                return None
        return float(value)

    def _number(self, reference: generic.IndirectObject) -> int:
        key = reference.idnum, reference.generation
        if key not in self._numbers:
            self._numbers[key] = len(self.references)
            self.references.append(reference)
        return self._numbers[key]

    def _entries(self, dictionary: dict[Any, Any]) -> list[tuple[str, Any]]:
        # pypdf's own indexing would follow references; the items leave them as they are.
        return [(str(key), self.plain(value)) for key, value in sorted(dictionary.items())]

    def _stream(self, stream: generic.StreamObject) -> tuple[Any, bytes]:
        entries = {key: value for key, value in stream.items() if key != "/Length"}
        if entries.get("/Filter") in ("/FlateDecode", ["/FlateDecode"]):
            del entries["/Filter"]
        data = stream.get_data()
        is_record = entries.get("/Type") == "/EmbeddedFile" and data == self._record
        return self._entries(entries), b"" if is_record else data


def of_drawing_instructions(document: bytes) -> str:
    """Digest the pages as version 1 of the record did: without fonts, page sizes and settings."""
    pages: Any = pypdf.PdfReader(io.BytesIO(document)).pages
    pieces = []
    for page in pages:
        contents = page.get_contents()
        pieces.append(b"" if contents is None else contents.get_data())
        for annotation in page.annotations or ():
            pieces.append(str(annotation.get_object()["/Subtype"]).encode())
    # WeasyPrint keeps every group of every page in one dictionary of resources.
    groups = pages[0]["/Resources"].get("/XObject", {})
    pieces += [groups[name].get_object().get_data() for name in sorted(groups)]
    digests = " ".join(hashlib.sha256(piece).hexdigest() for piece in pieces)
    return hashlib.sha256(digests.encode()).hexdigest()
