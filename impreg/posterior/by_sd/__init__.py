"""Independent normal priors, stated by standard deviations that do not depend on σ.

Start at priors.py, which chooses between a proof (corners.py) and a search (searched.py), and
adds tipping points (tipping.py) and a table for many predictions (tabulated.py).

A search sees the set as a unit box of priors (space.py), each of which gives a mixture over σ
(sigma_grid.py) that is scored (scoring.py). That makes a landscape (landscape.py), whose highest
points summits.py finds, with as much work as effort.py allows. Its words are these:

- a *climb* follows the slope, to a *summit*; a lower summit of the same bound is a *rival*;
- a *leap* sends coordinates straight to a side of the box (leaps.py);
- a *walk* goes cheaply from corner to corner, by rough scores (walk.py, walkers.py), and the best
  corners of many walks are the *finalists* (restarts.py);
- a *ridge* is where σ has two equally likely modes (ridges.py);
- a prior *pins* its coefficient if its sd is so small that a smaller one would change nothing.
"""
