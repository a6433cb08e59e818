"""The digests of what a PDF shows. Saved reports depend on both, so neither may ever change."""

import hashlib
import io
from typing import Any

import msgspec
import pypdf
from pypdf import generic


def of_all_objects(document: bytes, record: bytes) -> str:
    """Digest every object that the document can reach, leaving out only the bytes of its record.

    How the file numbers, orders and compresses its objects makes no difference.
    """
    # Each viewer repairs a broken file in its own way, so this reader must repair nothing.
    trailer = pypdf.PdfReader(io.BytesIO(document), strict=True).trailer
    walk = _Walk(record)
    roots = [walk.plain(trailer.get(key)) for key in ("/Root", "/Info")]
    digest = hashlib.sha256(msgspec.msgpack.encode(roots))
    for reference in walk.references:  # The list grows as the walk meets new objects.
        digest.update(msgspec.msgpack.encode(walk.plain(reference.get_object())))
    return digest.hexdigest()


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
