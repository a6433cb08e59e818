"""The R sources, installed as `impreg.r_code` so that the rpy2 bridge can run them."""
