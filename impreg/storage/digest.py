"""The digest of JSON values, from format version 2 on. It must never change."""

import hashlib
from typing import Any

import msgspec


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
    try:  # Nearly all of a large fit is lists of numbers.
        return [entry + 0.0 for entry in value]
    except TypeError:
        return [_as_doubles(entry) for entry in value]
