"""Tables that are already in memory, here or on a Dask cluster."""
