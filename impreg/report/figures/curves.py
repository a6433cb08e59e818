"""Where a figure's curves are computed. Each point is a bound, and some bounds are dear."""

import numpy as np

from impreg.arrays import Floats
from impreg.inference import questions
from impreg.posterior import student
from impreg.report.results.findings import Findings
from impreg.report.results.quantity import Quantity

POINTS = 61
_FEW_STRENGTHS = 11
_LARGEST_RISE = 0.25  # in probability, between two values at which a band is computed
_MOST_HALVINGS = 8
_LEAST_TAIL = 1e-12


def strength_points(findings: Findings) -> int:
    return _FEW_STRENGTHS if findings.is_dear else POINTS


def posterior_band(findings: Findings, quantity: Quantity, values: Floats) -> Floats:
    """Bound the distribution function at the sorted values, which include the table's own."""
    if not findings.is_dear:
        return questions.posterior_band(findings.inference, quantity.what, values)
    # Student's t is a straight line on the scale of its quantiles. There the band's upper edge
    # is convex and its lower edge concave, so chords make the band wider and not narrower.
    nodes, edges = _sampled_band(findings, quantity, values)
    df = findings.inference.noise.df
    clipped = edges.clip(_LEAST_TAIL, 1 - _LEAST_TAIL)
    scores = [[student.quantile(df, probability) for probability in edge] for edge in clipped]
    return student.cdf(df, np.array([np.interp(values, nodes, edge) for edge in scores]))


def _sampled_band(findings: Findings, quantity: Quantity, values: Floats) -> tuple[Floats, Floats]:
    """Compute the band where the table gives it, and then wherever it rises steeply."""
    posterior, asked = quantity.posterior, (findings.inference, quantity.what)
    beyond = np.add(posterior.ci, np.array([-0.5, 0.5]) * posterior.half_width)
    landmarks = [*posterior.ci, *posterior.mean, *beyond, quantity.threshold]
    nodes = np.union1d(np.clip(landmarks, values[0], values[-1]), values[[0, -1]])
    edges = questions.posterior_band(*asked, nodes)
    for _ in range(_MOST_HALVINGS):
        steep = np.flatnonzero(np.diff(edges).max(axis=0) > _LARGEST_RISE)
        if not steep.size:
            break
        middles = (nodes[steep] + nodes[steep + 1]) / 2
        nodes = np.insert(nodes, steep + 1, middles)
        edges = np.insert(edges, steep + 1, questions.posterior_band(*asked, middles), axis=1)
    return nodes, edges
