"""The base of every record that is saved as plain data."""

import msgspec


class Plain(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A plain record is immutable and picklable, and its fields are checked when it is read."""
