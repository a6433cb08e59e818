"""The record that a report carries, as strict, versioned JSON."""

from typing import NamedTuple

import msgspec

from impreg.errors import ImpregError
from impreg.storage import version_2
from impreg.storage.digest import digest
from impreg.storage.fit_file import UNREADABLE
from impreg.storage.formats import RECORD, Json, check_version
from impreg.version import VERSION


class OpenedRecord(NamedTuple):
    """`record` has the newest schema, whichever `version` it was written in."""

    record: version_2.Record
    version: int
    is_changed: bool


class _Header(msgspec.Struct):
    """Every version, however new, has these keys."""

    format: str
    version: int


def encode_record(content: Json) -> bytes:
    """Add the format, the version and the digest to the other keys of a record."""
    record = {"format": RECORD.name, "version": RECORD.newest, "impreg_version": VERSION, **content}
    return msgspec.json.encode(record | {"sha256": digest(record)})


def decode_record(data: bytes) -> OpenedRecord:
    try:
        file = msgspec.json.decode(data)
        header = msgspec.convert(file, _Header)
        if header.format != RECORD.name:
            raise ImpregError(
                f'The file carries a record of format "{header.format}", not impreg\'s.'
            )
        check_version(header.version, RECORD.newest, RECORD.description)
        record = RECORD.migrated(file, header.version)
        covered = {key: value for key, value in file.items() if key != "sha256"}
        is_changed = header.version > 1 and digest(covered) != record.sha256
    except ImpregError:
        raise
    except UNREADABLE as error:
        raise ImpregError(f"The report's record is damaged: {error}.") from None
    return OpenedRecord(record, header.version, is_changed)
