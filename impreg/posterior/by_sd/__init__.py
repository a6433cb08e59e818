"""Independent normal priors, stated by standard deviations that do not depend on σ.

Start at priors.py, which chooses between a proof (corners.py) and a search (searched.py). A search
climbs (summits.py) over a unit box of priors (space.py), each of which gives a mixture over σ
(sigma_grid.py) that is scored (scoring.py).
"""
