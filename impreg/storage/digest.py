"""The digest of JSON values, from format version 2 on. It must never change."""

import contextlib
import hashlib
from typing import Any

import msgspec

_SHORT_LIST = 8


def digest(values: Any) -> str:
    """Return the SHA-256 of the values as MessagePack, with sorted keys and numbers as doubles.

    So it survives any program that lays out JSON afresh, even one that writes 1.0 as 1.
    """
    return hashlib.sha256(msgspec.msgpack.encode(_as_doubles(values), order="sorted")).hexdigest()


def _as_doubles(value: Any) -> Any:
    """Adding 0.0 makes a double of an integer or a truth value, and 0.0 of -0.0."""
    if isinstance(value, (float, int)):
        return value + 0.0
    if isinstance(value, dict):
        return {key: _as_doubles(entry) for key, entry in value.items()}
    if not isinstance(value, (list, tuple)):
        return value
    # Nearly all of a large fit is long lists of numbers, which msgspec converts much faster.
    if len(value) > _SHORT_LIST and all(value):  # None of them is a zero, which has two signs.
        with contextlib.suppress(msgspec.ValidationError):
            return msgspec.convert(value, list[float])
    return [_as_doubles(entry) for entry in value]
