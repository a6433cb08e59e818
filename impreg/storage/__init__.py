"""The files that impreg saves. docs/limits.md describes them.

Each format version has a schema of its own in `version_N.py`, which shares no class with the rest
of impreg. A file is checked as its own version, migrated as plain data, and only then converted.
"""

from impreg.storage.fit_file import ChangedFileError, dumps, loads, save

__all__ = ["ChangedFileError", "dumps", "loads", "save"]
