"""Bounds for new rows, a block at a time."""

from functools import partial
from operator import add

import numpy as np

from impreg.arguments import fraction
from impreg.arrays import Columns, Floats, Mask
from impreg.design.columns import DesignRows, missing_labels
from impreg.design.model_frame import Frames, ModelFrame
from impreg.design.rows import has_nan, infinite_value
from impreg.errors import ImpregError, shown, warn
from impreg.inference.core import Inference
from impreg.inference.new_rows import check_predictable
from impreg.inference.rough_posteriors import warn_if_rough
from impreg.likelihood.models.links import INVERSE_LINKS
from impreg.likelihood.summary import DataSummary
from impreg.parallel import in_parallel, split
from impreg.posterior.measures import Interval, Mean, Measure, Quantile
from impreg.posterior.summaries import INTERVAL_COLUMNS

_BLOCK_CELLS = 200_000
_RESPONSE_COLUMNS = ("median_lower", "median_upper", "ci_lower", "ci_upper")


def predict(
    inference: Inference, frames: Frames, interval: str, level: float, scale: object = "link"
) -> Columns:
    """On the response's scale it bounds the median, since a link keeps quantiles and not means."""
    check_predictable(inference.data)
    link, level = _link_to_undo(inference.data, scale), fraction(level, "level")
    centre = Mean() if link is None else Quantile(0.5)
    bounds = _Predictor(inference, interval, level, centre).predict(frames)
    warn_if_rough(inference, np.ones((1, len(inference.data.estimates.coefficients))))
    if link is None:
        return dict(zip(INTERVAL_COLUMNS, bounds, strict=True))
    with np.errstate(over="ignore", divide="ignore"):
        pairs = INVERSE_LINKS[link](bounds).reshape(2, 2, -1)
    return dict(zip(_RESPONSE_COLUMNS, np.sort(pairs, axis=1).reshape(4, -1), strict=True))


def _link_to_undo(data: DataSummary, scale: object) -> str | None:
    if not isinstance(scale, str) or scale not in ("link", "response"):
        raise ImpregError(f'type must be "response" or "link"; got {shown(scale)}.')
    link = data.provenance.model.link if data.provenance.model else None
    if scale == "link" or link in (None, "identity"):
        return None
    if link not in INVERSE_LINKS:
        raise ImpregError(
            f'type is "response", but impreg does not know the inverse of the {link} link. Use '
            '"link", and apply that inverse to the ends of the interval.'
        )
    return link


class _Predictor:
    def __init__(self, inference: Inference, interval: str, level: float, centre: Measure) -> None:
        if not isinstance(interval, str) or interval not in ("confidence", "prediction"):
            raise ImpregError(
                f'interval must be "confidence" or "prediction"; got {shown(interval)}.'
            )
        self._data, self._priors = inference.data, inference.priors
        self._measures, self._adds_noise = (centre, Interval(level)), interval == "prediction"
        self._is_unbounded = inference.is_unbounded
        if self._adds_noise and inference.data.residuals is None:
            source = "robust errors" if self._data.provenance.is_robust else "estimates"
            raise ImpregError(
                f'A prediction interval needs σ, which {source} do not give. Use "confidence".'
            )

    def predict(self, frames: Frames) -> Floats:
        is_weighted = self._data.provenance.weights is not None
        if self._adds_noise and is_weighted and frames.head().weights is None:
            warn(
                "The fit is weighted, and these prediction intervals take each new observation "
                "to have a weight of 1. Give weights if they have others."
            )
        parts = frames.reduce(self._frame, add)
        results = parts[0][0] if len(parts) == 1 else np.hstack([result for result, _ in parts])
        if unestimable := sum(count for _, count in parts):
            reason = (
                "break a collinearity that held in the data, so the data say nothing about them"
            )
            if self._data.provenance.model and self._data.provenance.model.separated:
                reason = "rest on a coefficient that has no finite estimate, and no prior"
            warn(f"No prediction for {unestimable:,} of the rows: they {reason}.")
        return results

    def _frame(self, frame: ModelFrame) -> list[tuple[Floats, int]]:
        maker, results = DesignRows(frame.design), np.empty((len(INTERVAL_COLUMNS), frame.rows))
        blocks = split(frame.rows, min(16_384, max(256, _BLOCK_CELLS // maker.width)))
        return [(results, sum(in_parallel(partial(self._block, maker, frame, results), blocks)))]

    def _block(self, maker: DesignRows, frame: ModelFrame, results: Floats, rows: slice) -> int:
        """Fill in some rows' results, and count those that cannot be estimated."""
        columns = maker(frame, rows)
        offset = 0.0 if frame.offset is None else frame.offset[rows]
        noise = self._noise_variance(frame, rows)
        with np.errstate(invalid="ignore", over="ignore"):
            missing = ~(np.abs(np.abs(columns).sum(axis=1) + offset) + noise < 1e100)
        if missing.any():
            self._refuse_infinite(frame, rows, missing)
            columns[missing], noise = 0, np.where(missing, 0, noise)
        estimates = self._data.least_squares or self._data.estimates
        unestimable = np.zeros_like(missing)
        if not estimates.estimable.all():
            unestimable = estimates.unestimable(columns)
            columns = columns[:, estimates.estimable]
        unestimable |= self._is_unbounded(columns)
        if self._data.has_likelihood:  # Each row then needs a slow search, and has no noise.
            distinct, which = np.unique(columns, axis=0, return_inverse=True)
            bounds = self._bounds(distinct, 0.0)[:, which]
        else:
            bounds = self._bounds(columns, noise)
        np.add(bounds, offset, out=results[:, rows])
        results[:, rows.start + np.flatnonzero(missing | unestimable)] = np.nan
        return int(unestimable.sum())

    def _bounds(self, columns: Floats, noise: Floats | float) -> Floats:
        """Return the `INTERVAL_COLUMNS` of some rows, whose variance gains `noise` times σ²."""
        quantities = self._priors.box.quantities(columns)
        flat_variance, loading = quantities.flat_variance, quantities.loading
        flat_variance += noise
        # A row of zeros has a prediction of exactly zero, and no posterior to search.
        suspects = np.flatnonzero(flat_variance == 0)
        zeros = suspects[~loading[suspects].any(axis=1)]
        flat_variance[zeros] = 1
        posteriors = self._priors.posteriors(quantities)
        found = posteriors.bounds(*self._measures).reshape(len(INTERVAL_COLUMNS), -1)
        found[:, zeros] = 0
        return found

    def _noise_variance(self, frame: ModelFrame, rows: slice) -> Floats | float:
        if not self._adds_noise or frame.weights is None:
            return float(self._adds_noise)
        weights = np.asarray(frame.weights[rows], dtype=float)
        if (bad := weights <= 0).any():
            raise ImpregError(
                "A prediction interval needs positive weights; row "
                f"{frame.first_row + rows.start + bad.argmax() + 1:,} has {weights[bad][0]:g}."
            )
        return 1 / weights

    def _refuse_infinite(self, frame: ModelFrame, rows: slice, suspect: Mask) -> None:
        positions = rows.start + np.flatnonzero(suspect & ~missing_labels(frame, rows))
        for position in positions[~has_nan(frame, positions)][:1]:
            raise infinite_value(frame, int(position))
