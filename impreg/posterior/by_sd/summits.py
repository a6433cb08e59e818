"""The search for each bound: where its climbs start, and how they are finished."""

import numpy as np

from impreg.posterior.by_sd.effort import Effort
from impreg.posterior.by_sd.finishing import followed, shaken, unpinned
from impreg.posterior.by_sd.landscape import Landscape
from impreg.posterior.by_sd.openings import from_corners, from_inside, from_lattice
from impreg.posterior.by_sd.starts import MOST_IN_A_LATTICE
from impreg.posterior.search.climbing import Climbers


def summits(landscape: Landscape, effort: Effort) -> Climbers:
    """Return the highest point found for each problem."""
    ranges = np.count_nonzero(landscape.space.varies)
    if ranges <= 2:
        search = _on_a_plane
    elif ranges <= MOST_IN_A_LATTICE:
        search = _among_few_ranges
    else:
        search = _among_many_ranges
    return unpinned(landscape, search(landscape, effort))


def _on_a_plane(landscape: Landscape, effort: Effort) -> Climbers:
    """The lattice is so fine that a climb from it needs no finishing."""
    climbers = from_inside(landscape, effort) if effort.inside_starts else from_lattice(landscape)
    return climbers.highest(1)


def _among_few_ranges(landscape: Landscape, effort: Effort) -> Climbers:
    if not effort.inside_starts:
        return followed(landscape, from_lattice(landscape))
    return shaken(landscape, followed(landscape, from_inside(landscape, effort)), effort)


def _among_many_ranges(landscape: Landscape, effort: Effort) -> Climbers:
    climbers = from_corners(landscape, effort)
    if effort.inside_starts:
        climbers = Climbers.joined(from_inside(landscape, effort), climbers)
    return shaken(landscape, followed(landscape, climbers), effort)
