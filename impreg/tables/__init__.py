"""Tables in memory, in files and on clusters, as chunks of plain columns."""
