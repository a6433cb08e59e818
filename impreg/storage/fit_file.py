"""A fit as strict, versioned JSON that holds no data rows."""

from typing import Any, Literal

import msgspec

from impreg.errors import ImpregError
from impreg.inference.core import Inference
from impreg.likelihood.summary import DataSummary
from impreg.output import REPORT_SUFFIXES, PathLike, as_path, write_files
from impreg.priors.prior import Prior
from impreg.priors.sigma import Sigma
from impreg.storage import conversion, version_1
from impreg.storage.digest import digest
from impreg.storage.formats import FIT, Json, check_version
from impreg.version import VERSION

# msgspec's errors, and Python's for bad UTF-8, a huge integer and deep nesting.
UNREADABLE = (msgspec.DecodeError, ValueError, OverflowError, RecursionError)


class ChangedFileError(ImpregError):
    """A saved file reads well, but is not what was saved."""


class _Header(msgspec.Struct):
    """Every version, however new, has these keys."""

    format: Literal["impreg-fit"]
    version: int


class _Envelope(_Header, forbid_unknown_fields=True):
    written_by: str
    sha256: str
    fit: dict[str, Any]


def dumps(inference: Inference) -> bytes:
    return msgspec.json.encode(to_json(inference))


def save(inference: Inference, path: PathLike) -> None:
    if as_path(path).suffix.lower() in REPORT_SUFFIXES:
        raise ImpregError(f'save writes JSON. For the report "{path}", use write_report.')
    write_files({as_path(path): dumps(inference)}, inference.data.inputs)


def loads(data: bytes) -> tuple[DataSummary, Prior | None, Sigma]:
    try:
        file = msgspec.json.decode(data)
    except UNREADABLE as error:
        raise _not_a_fit(error) from None
    return from_json(file)


def to_json(inference: Inference) -> Json:
    """Return the plain values of the file that holds this fit."""
    saved = conversion.saved_fit(inference)
    try:
        sha256 = digest(saved)
    except UnicodeEncodeError as error:
        raise ImpregError(
            f"Cannot save the text {error.object!r}: it is not valid Unicode."
        ) from None
    return {
        "format": FIT.name,
        "version": FIT.newest,
        "written_by": f"impreg {VERSION}",
        "sha256": sha256,
        "fit": saved,
    }


def from_json(file: object) -> tuple[DataSummary, Prior | None, Sigma]:
    """Restore a fit from the plain values of a file of any version."""
    try:
        version = msgspec.convert(file, _Header).version
    except UNREADABLE as error:
        raise _not_a_fit(error) from None
    check_version(version, FIT.newest, FIT.description)
    try:
        envelope = msgspec.convert(file, _Envelope)
        found = version_1.fit_digest(envelope.fit) if version == 1 else digest(envelope.fit)
        if found == envelope.sha256:
            return conversion.live_fit(FIT.migrated(envelope.fit, version))
    except UNREADABLE as error:
        raise ImpregError(f"The saved fit is damaged: {error}.") from None
    raise ChangedFileError("The saved fit is damaged: it has been changed since it was saved.")


def _not_a_fit(error: Exception) -> ImpregError:
    return ImpregError(f"This is not a whole saved impreg fit: {error}.")
