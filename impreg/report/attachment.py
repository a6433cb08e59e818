"""How an HTML page and a PDF carry a record, and where the digest of what each shows comes from."""

import hashlib
import io
import logging
from collections.abc import Callable
from typing import Any

from impreg.errors import ImpregError

ATTACHMENT = "impreg-record.json"
_OPENING_TAG = b'<script type="application/json" id="impreg-record">'
_CLOSING_TAG = b"</script>"
_NO_RECORD = (
    "This is not a report as impreg wrote it: it carries no record. Printing or converting a "
    "report drops the record, so use the original file."
)
_PLACEHOLDER = b"{}"  # pypdf 5 misreads an empty stream.
_SILENT = logging.NullHandler()

# A recorder makes the record, given the digest of the content.
Recorder = Callable[[str], bytes]


def html_with(page: str, recorder: Recorder) -> bytes:
    content = _with_unix_line_ends(page.encode())
    place = _place_of_record(content)
    record = recorder(hashlib.sha256(content).hexdigest()).replace(b"<", rb"\u003c")
    return content[:place] + _OPENING_TAG + record + _CLOSING_TAG + content[place:]


def pdf_with(document: bytes, recorder: Recorder) -> bytes:
    import pypdf

    from impreg.report import pdf_digest

    writer = pypdf.PdfWriter(clone_from=io.BytesIO(document))
    writer.pdf_header = document.partition(b"\n")[0]
    writer.add_attachment(ATTACHMENT, _PLACEHOLDER)
    # Writing rounds some numbers, so the digest is taken from a draft as a reader would find it.
    digest = pdf_digest.of_all_objects(_bytes_of(writer), record=_PLACEHOLDER)
    _attached_stream(writer).set_data(recorder(digest))
    return _bytes_of(writer)


def is_pdf(report: bytes) -> bool:
    return report.startswith(b"%PDF-")


def record_in(report: bytes) -> bytes:
    return _record_in_pdf(report) if is_pdf(report) else _split_html(report)[1]


def content_digest(report: bytes, version: int) -> str | None:
    """Digest what a report shows now, as that version of the record did. None means damage."""
    if not is_pdf(report):
        return _html_digest(report)
    from impreg.report import pdf_digest

    record = _record_in_pdf(report)
    try:
        if version == 1:
            return pdf_digest.of_drawing_instructions(report)
        return pdf_digest.of_all_objects(report, record)
    except Exception:  # A damaged PDF can fail anywhere in pypdf.
        return None


def _with_unix_line_ends(page: bytes) -> bytes:
    """Git and mail programs may change line ends, which changes nothing that is shown."""
    return page.replace(b"\r\n", b"\n")


def _place_of_record(content: bytes) -> int:
    return content.rfind(b"</body>") if b"</body>" in content else len(content)


def _split_html(report: bytes) -> tuple[bytes, bytes, bytes]:
    """Return what comes before the record's element, the record, and what comes after."""
    before, tag, rest = _with_unix_line_ends(report).rpartition(_OPENING_TAG)
    if not tag:
        raise ImpregError(_NO_RECORD)
    record, _, after = rest.partition(_CLOSING_TAG)
    return before, record, after


def _html_digest(report: bytes) -> str | None:
    before, record, after = _split_html(report)
    content = before + after
    # The record itself could show if it were moved into a tag, or if it held one.
    if len(before) != _place_of_record(content) or b"<" in record:
        return None
    return hashlib.sha256(content).hexdigest()


def _record_in_pdf(report: bytes) -> bytes:
    import pypdf

    # pypdf logs what it then raises; with no handler, Python would print that as well.
    logging.getLogger("pypdf").addHandler(_SILENT)
    try:
        records = pypdf.PdfReader(io.BytesIO(report)).attachments.get(ATTACHMENT)
    except Exception as error:  # A damaged PDF can fail anywhere in pypdf.
        raise ImpregError(f"The PDF is damaged and cannot be read ({error}).") from None
    if not records:
        raise ImpregError(_NO_RECORD)
    return records[0]


def _attached_stream(writer: Any) -> Any:
    """Find the record among the embedded files, which are listed as a name and then its file."""
    listed = writer.root_object["/Names"]["/EmbeddedFiles"]["/Names"]
    return listed[listed.index(ATTACHMENT) + 1].get_object()["/EF"]["/F"]


def _bytes_of(writer: Any) -> bytes:
    output = io.BytesIO()
    writer.write(output)
    return output.getvalue()
