"""Independent normal priors, stated by standard deviations that do not depend on σ.

Start at priors.py, which chooses between a proof (corners.py) and a search (searched.py).

A search sees the set as a unit box of priors (space.py), each of which gives a mixture over σ
(sigma_grid.py) that is scored (scoring.py). That makes a landscape (landscape.py), in which
summits.py climbs from the starts that effort.py allows. Among many ranges, the best starts come
from walks over the corners (restarts.py, walk.py).
"""
