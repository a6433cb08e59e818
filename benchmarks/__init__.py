"""impreg against its peers, in one run: `./run bench [PART ...]`."""
