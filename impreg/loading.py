"""Opening a saved fit, or the fit inside a report."""

import dataclasses
from typing import TYPE_CHECKING

from impreg import storage
from impreg.errors import ImpregError
from impreg.inference import Inference
from impreg.output import PathLike, as_path, read_file
from impreg.storage import fit_file

if TYPE_CHECKING:
    from impreg.report.results.request import ReportRequest


def load_inference(path: PathLike) -> tuple[Inference, "ReportRequest | None"]:
    """Open a fit. If the file is a report, also return the questions that it asked."""
    source = as_path(path)
    content, request = read_file(source), None
    try:
        if is_report(content):
            from impreg.report.results.record import authors_request, read_record

            opened = read_record(content)
            data, prior, sigma = fit_file.from_json(opened.record.fit)
            if opened.is_changed:
                raise ImpregError("The report's record has been changed since it was written.")
            request = authors_request(opened)
        else:
            data, prior, sigma = storage.loads(content)
    except ImpregError as error:
        raise ImpregError(f'Cannot load "{source}". {error}') from None
    inputs = [source.absolute()]
    if data_file := data.provenance.file:
        inputs.append(source.absolute().parent / data_file.name)
    return Inference(dataclasses.replace(data, inputs=tuple(inputs)), prior, sigma), request


def is_report(content: bytes) -> bool:
    return content[:1024].lstrip(b"\xef\xbb\xbf \t\r\n").startswith((b"%PDF", b"<"))
