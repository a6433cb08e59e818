"""How an HTML page and a PDF carry a record, and the digest of what each shows."""

import hashlib
import io
import logging
from collections.abc import Callable, Iterator
from typing import Any

from impreg.errors import ImpregError

ATTACHMENT = "impreg-record.json"
_OPEN = b'<script type="application/json" id="impreg-record">'
_CLOSE = b"</script>"
_NO_RECORD = (
    "This is not a report as impreg wrote it: it carries no record. Printing or converting a "
    "report drops the record, so use the original file."
)
_SILENT = logging.NullHandler()

# Makes the record, given the digest of the content.
Recorder = Callable[[str], bytes]


def html_with(page: str, recorder: Recorder) -> bytes:
    content = page.replace("\r\n", "\n").encode()
    end = content.rfind(b"</body>") if b"</body>" in content else len(content)
    record = recorder(_sha256(content)).replace(b"<", rb"\u003c")
    return content[:end] + _OPEN + record + _CLOSE + content[end:]


def pdf_with(document: bytes, recorder: Recorder) -> bytes:
    import pypdf

    writer, output = pypdf.PdfWriter(clone_from=io.BytesIO(document)), io.BytesIO()
    writer.pdf_header = document.partition(b"\n")[0]
    writer.add_attachment(ATTACHMENT, recorder(_pages_digest(writer)))
    writer.write(output)
    return output.getvalue()


def opened(data: bytes) -> tuple[bytes, str]:
    """The record that a report carries, and the digest of its content as it is now."""
    if data.startswith(b"%PDF-"):
        return _opened_pdf(data)
    # Git and mail programs may change line ends, which changes nothing that is shown.
    before, found, rest = data.replace(b"\r\n", b"\n").rpartition(_OPEN)
    if not found:
        raise ImpregError(_NO_RECORD)
    record, _, after = rest.partition(_CLOSE)
    return record, _sha256(before + after)


def _opened_pdf(data: bytes) -> tuple[bytes, str]:
    import pypdf

    # pypdf logs what it then raises; with no handler, Python would print that as well.
    logging.getLogger("pypdf").addHandler(_SILENT)
    try:
        reader = pypdf.PdfReader(io.BytesIO(data))
        records = reader.attachments.get(ATTACHMENT)
        if records:
            return records[0], _pages_digest(reader)
    except Exception as error:  # A damaged PDF can fail anywhere in pypdf.
        raise ImpregError(f"The PDF is damaged and cannot be read ({error}).") from None
    raise ImpregError(_NO_RECORD)


def _pages_digest(document: Any) -> str:
    """Of each page's drawing instructions, however the file compresses or numbers them."""
    digests = [_sha256(data) for page in document.pages for data in _marks(page)]
    # WeasyPrint keeps every group of every page in one dictionary of resources.
    groups = document.pages[0]["/Resources"].get("/XObject", {})
    digests += [_sha256(groups[name].get_object().get_data()) for name in sorted(groups)]
    return _sha256(" ".join(digests).encode())


def _marks(page: Any) -> Iterator[bytes]:
    contents = page.get_contents()
    yield b"" if contents is None else contents.get_data()
    # An annotation can be laid over a number.
    for annotation in page.annotations or ():
        yield str(annotation.get_object()["/Subtype"]).encode()


def _sha256(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()
