"""Least squares with absorbed effects or a robust covariance, counted as fixest counts them."""

import dataclasses

from msgspec.structs import replace

from impreg.arrays import Floats
from impreg.design.groups import GroupedRows, number_groups
from impreg.design.model_frame import Frames
from impreg.design.sample import SampledFrames
from impreg.design.singletons import without_singletons
from impreg.errors import ImpregError, listing, warn
from impreg.least_squares import Estimates, LeastSquares, solve_least_squares
from impreg.least_squares.grouped.absorbed import AbsorbedEffects, solve_with_effects
from impreg.least_squares.grouped.nesting import nested_effects
from impreg.least_squares.grouped.robust import Sandwich
from impreg.likelihood.provenance import Grouping, Provenance
from impreg.likelihood.solved_rows import SolvedRows
from impreg.limits import MAX_LEVEL_CELLS


def solve_grouped(frames: Frames, provenance: Provenance) -> SolvedRows:
    """Fit the rows. Their identifiers are those of the absorbed effects, then of other clusters."""
    identifiers = frames.head().identifiers
    parts = {each.name: each.parts for each in identifiers}
    rows, provenance = _count_groups(frames, provenance, list(parts))
    sampled, effects = SampledFrames(rows.frames), None
    if provenance.absorbed:
        fit, counts, effects = solve_with_effects(
            rows._replace(frames=sampled), len(provenance.absorbed), provenance.tol
        )
        counts = dataclasses.replace(counts, missing=counts.missing - provenance.rows_singleton)
    else:
        fit, counts = solve_least_squares(sampled, provenance.tol)
    if provenance.absorbed and not fit.estimable.any():
        raise ImpregError(
            f"The absorbed effects explain {listing(frames.design.column_names())} entirely, so "
            "no coefficient is left. Add a term that varies within their levels, or absorb less."
        )
    df = provenance.residual_df(fit.rows, len(fit.coefficients))
    if not df and not fit.exact and len(provenance.absorbed) > 1:
        raise ImpregError(
            f"The effects of {listing(each.name for each in provenance.absorbed)} have so many "
            f"levels that, as fixest counts, the {fit.rows:,} rows leave no degrees of freedom. "
            "The count is too high where one effect is nested in another: absorb only the finer."
        )
    if not df:
        fit = dataclasses.replace(fit, exact=True)
    estimates: Estimates = fit
    if provenance.is_robust:
        root, is_repaired = _robust_root(rows, fit, effects, provenance, parts)
        estimates = Estimates(fit.coefficients, root, fit.rows, fit.estimable, fit.dependencies)
        provenance = replace(provenance, covariance_repaired=is_repaired)
    if provenance.clusters:
        df = provenance.fewest_clusters - 1
    assert sampled.sample is not None
    level_effects = effects.fitted(fit.slopes) if effects else []
    return SolvedRows(fit, estimates, df, counts, sampled.sample, provenance, level_effects)


def _count_groups(
    frames: Frames, provenance: Provenance, names: list[str]
) -> tuple[GroupedRows, Provenance]:
    """Number the groups, leave out the singletons, and record how many of each there are."""
    if not names:
        return GroupedRows(frames, []), provenance
    complete = number_groups(frames)
    if not complete.sizes[0]:
        solve_least_squares(complete.frames, provenance.tol)  # It says why no row is left.
    rows = without_singletons(complete, len(provenance.absorbed))
    if not rows.sizes[0]:
        raise ImpregError(
            "No rows are left to fit: each is alone in a level of "
            f"{listing(each.name for each in provenance.absorbed)}, or becomes so. After the "
            '"|" go groups with several rows each, such as people or years.'
        )
    sizes = dict(zip(names, rows.sizes, strict=True))
    for cluster in provenance.clusters:
        if sizes[cluster.name] == 1:
            raise ImpregError(
                f'The rows in use are all in one cluster of "{cluster.name}", and clustered '
                'errors need several. Cluster by something finer, or use vcov "HC3".'
            )
    levels, width = sum(rows.sizes), len(frames.design.column_names())
    if levels * width > MAX_LEVEL_CELLS:
        raise ImpregError(
            f"The model has {width:,} columns for each of {levels:,} levels and clusters, and the "
            f'limit is {MAX_LEVEL_CELLS:,} in all. Absorb its widest factor too, after a "|".'
        )
    return rows, replace(
        provenance,
        absorbed=tuple(Grouping(each.name, sizes[each.name]) for each in provenance.absorbed),
        clusters=tuple(Grouping(each.name, sizes[each.name]) for each in provenance.clusters),
        rows_singleton=int(complete.counts[0].sum() - rows.counts[0].sum()),
    )


def _robust_root(
    rows: GroupedRows,
    fit: LeastSquares,
    effects: AbsorbedEffects | None,
    provenance: Provenance,
    parts: dict[str, tuple[str, ...]],
) -> tuple[Floats, bool]:
    if fit.exact:
        raise ImpregError(
            "The model leaves no residuals, so it has no robust or clustered errors. "
            "Use fewer terms."
        )
    sandwich = Sandwich(rows.frames, fit, effects.values if effects else [])
    df = provenance.residual_df(fit.rows, len(fit.coefficients))
    if provenance.vcov:
        meat = sandwich.row_meat(
            rows.frames, provenance.vcov, effects.equations if effects else None
        )
        return sandwich.root(meat * fit.rows / df if provenance.vcov == "HC1" else meat)
    clusters = [list(parts).index(each.name) for each in provenance.clusters]
    # An effect within the clusters costs no degrees of freedom: the clusters' count pays for it.
    df += sum(rows.sizes[effect] - 1 for effect in _nested(rows, provenance, parts, clusters))
    fewest = provenance.fewest_clusters
    adjustment = fewest / (fewest - 1) * (fit.rows - 1) / df
    root, is_repaired = sandwich.root(adjustment * sandwich.cluster_meat(rows, clusters))
    if is_repaired:
        warn(
            "The two-way clustered covariance gave some combination a negative variance, which "
            "was set to zero, as fixest does. That is a sign of too few clusters."
        )
    return root, is_repaired


def _nested(
    rows: GroupedRows,
    provenance: Provenance,
    parts: dict[str, tuple[str, ...]],
    clusters: list[int],
) -> set[int]:
    """Find the effects within the clusters. Like fixest, go by name if the clusters are effects."""
    names = {each.name for each in provenance.clusters}
    effects = range(len(provenance.absorbed))
    by_name = {
        effect
        for effect, absorbed in enumerate(provenance.absorbed)
        if names & {absorbed.name, *parts[absorbed.name]}
    }
    if all(grouping in effects for grouping in clusters):
        return by_name
    return by_name | nested_effects(
        rows, [each for each in effects if each not in by_name], clusters
    )
