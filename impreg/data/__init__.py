"""Tables in memory, in files and on clusters, as chunks of plain columns."""

from impreg.data.column_names import resolve_column
from impreg.data.export import to_pandas
from impreg.data.memory.vectors import to_column
from impreg.data.opening import open_table
from impreg.data.table import ReadOptions, Table

__all__ = ["ReadOptions", "Table", "open_table", "resolve_column", "to_column", "to_pandas"]
