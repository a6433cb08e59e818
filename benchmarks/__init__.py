"""impreg against its peers, in one run: `./run bench [python] [r] [process] [scale]`."""
