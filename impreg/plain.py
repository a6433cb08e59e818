"""The base of every record that is saved as plain data."""

import msgspec


class Plain(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Immutable and picklable, and checked field by field when read from JSON."""
