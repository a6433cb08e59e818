"""Tables in memory, in files and on clusters, as chunks of plain columns."""

from impreg.tables.export import to_pandas
from impreg.tables.names import resolve_column
from impreg.tables.opening import open_table
from impreg.tables.table import ReadOptions, Table
from impreg.tables.vectors import to_column

__all__ = ["ReadOptions", "Table", "open_table", "resolve_column", "to_column", "to_pandas"]
