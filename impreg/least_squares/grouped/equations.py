"""The normal equations of the absorbed effects.

The effect with the most levels, the *main* one, is eliminated exactly. That leaves a system for the
levels of the others, the *rest*, which needs only the weight of each pair of levels that occurs.
"""

import itertools
from collections.abc import Callable, Sequence
from functools import cached_property, partial
from typing import Any

import numpy as np
from scipy import sparse

from impreg.arrays import Floats, Integers
from impreg.design.groups import in_use
from impreg.design.model_frame import ModelFrame
from impreg.design.tallies import Tally
from impreg.errors import ImpregError
from impreg.least_squares.grouped.conjugate_gradients import conjugate_gradients
from impreg.limits import MAX_LEVERAGE_LEVELS
from impreg.parallel import in_parallel, split

Leverages = Callable[[Sequence[Integers]], Floats]  # from the codes of some rows

_NULL_EIGENVALUE = 1e-10  # of the rest's matrix, as a share of its levels' weights
_FEW_LEVELS = 200
_THREADS_FROM = 200_000  # pairs
_LEVERAGE_CELLS = 250_000


def largest_first(sizes: Sequence[int]) -> list[int]:
    return sorted(range(len(sizes)), key=lambda effect: -sizes[effect])


def weigh_pairs(sizes: Sequence[int], frame: ModelFrame) -> list[Tally]:
    """Tabulate the frame's weight by the levels of each two effects, or of the only one."""
    used = in_use(frame)
    groups = [codes if used is None else codes[used] for codes in frame.groups[: len(sizes)]]
    weights = None
    if frame.weights is not None:
        weights = np.asarray(frame.weights if used is None else frame.weights[used], dtype=float)
    if len(sizes) == 1:
        return [Tally((1.0 * np.bincount(groups[0], weights, sizes[0]),))]
    tables = []
    for one, other in itertools.combinations(largest_first(sizes), 2):
        shape = sizes[one], sizes[other]
        if shape[0] * shape[1] <= 3 * frame.rows:
            cells = groups[one] * shape[1]
            cells += groups[other]
            table = np.zeros(shape)
            np.add.at(table.reshape(-1), cells, 1.0 if weights is None else weights)
        else:
            places = groups[one].astype(np.int32), groups[other].astype(np.int32)
            values = np.ones(len(places[0])) if weights is None else weights
            table = sparse.csr_array((values, places), shape)
        tables.append(Tally((table,)))
    return tables


class EffectEquations:
    """The `tables` are the totals of what `weigh_pairs` gives."""

    def __init__(self, sizes: Sequence[int], tables: Sequence[Any]) -> None:
        self._main, *self._rest = largest_first(sizes)
        self._starts = np.cumsum([0, *(sizes[effect] for effect in self._rest)])
        if not self._rest:
            self._main_weights = tables[0]
            return
        with_main, among_rest = tables[: len(self._rest)], tables[len(self._rest) :]
        self._links = _side_by_side(with_main)  # (main levels, rest levels)
        self._is_worth_forming = _is_worth_forming(with_main)
        self._main_weights = with_main[0] @ np.ones(self._starts[1])
        self._rest_weights = np.ones(sizes[self._main]) @ self._links
        self._among_rest = sparse.diags_array(self._rest_weights, format="csr")
        pairs = itertools.combinations(self._starts[:-1], 2)
        for (row, column), table in zip(pairs, map(sparse.coo_array, among_rest), strict=True):
            places = table.row + row, table.col + column
            upper = sparse.csr_array((table.data, places), self._among_rest.shape)
            self._among_rest = self._among_rest + upper + upper.T

    def solve(self, sums: Sequence[Floats], allowed: Floats, least_share: float) -> list[Floats]:
        """Turn each effect's weighted sums, shaped (columns, levels), into its values.

        `allowed` is the length of the error that each column may be left with. A level counts as
        nested in the main effect if no more than `least_share` of its weight links it to others.
        """
        effects = {self._main: sums[self._main] / self._main_weights}
        if self._rest:
            targets = np.vstack([sums[effect].T for effect in self._rest])
            targets -= self._links.T @ effects[self._main].T
            multiply, diagonal = self._reduced_system
            targets = np.ascontiguousarray(targets)
            values = conjugate_gradients(
                multiply, diagonal, self._rest_weights, targets, allowed, least_share
            )
            effects[self._main] -= (values.T @ self._links.T) / self._main_weights
            effects |= zip(self._rest, np.split(values.T, self._starts[1:-1], axis=1), strict=True)
        return [np.ascontiguousarray(effects[effect]) for effect in range(len(sums))]

    def leverages(self) -> Leverages:
        """Make the function that gives rows' leverages under the effects alone, at weight 1."""
        if self._starts[-1] > MAX_LEVERAGE_LEVELS:
            raise ImpregError(
                "HC2 and HC3 need each row's leverage, which limits the absorbed effects after the "
                f"largest to {MAX_LEVERAGE_LEVELS:,} levels; these have {self._starts[-1]:,}. "
                'Use "HC1" or cluster.'
            )
        if not self._rest:
            return partial(self._leverages, None)
        matrix = sparse.csr_array(self._reduced_matrix()).toarray()
        scaling = 1 / np.sqrt(self._rest_weights)
        values, vectors = np.linalg.eigh(scaling[:, None] * matrix * scaling)
        kept = values > _NULL_EIGENVALUE
        root = scaling[:, None] * vectors[:, kept] / np.sqrt(values[kept])
        return partial(self._leverages, np.ascontiguousarray(root))

    def _leverages(self, root: Floats | None, groups: Sequence[Integers]) -> Floats:
        """`root` is that of a generalised inverse of the rest's matrix."""
        main = groups[self._main]
        leverages = 1 / self._main_weights[main]
        if root is None:
            return leverages

        def add_the_rest(rows: Integers) -> Floats:
            is_first = np.diff(main[rows], prepend=-1) > 0
            levels = main[rows[is_first]]
            centres = (self._links[levels] @ root) / -self._main_weights[levels, None]
            whitened = centres.take(np.cumsum(is_first) - 1, axis=0)
            for effect, start in zip(self._rest, self._starts, strict=False):
                whitened += root.take(start + groups[effect][rows], axis=0)
            return leverages[rows] + np.einsum("ij,ij->i", whitened, whitened)

        # Rows of one main level share their centre, which is the costly part.
        order = np.argsort(main)
        pieces = [order[rows] for rows in split(len(order), _LEVERAGE_CELLS // len(root))]
        for rows, found in zip(pieces, in_parallel(add_the_rest, pieces), strict=True):
            leverages[rows] = found
        return leverages

    @cached_property
    def _reduced_system(self) -> tuple[Any, Floats]:
        """This is a function that multiplies by the rest's matrix, and that matrix's diagonal."""
        links = self._links
        if self._is_worth_forming:
            matrix = self._reduced_matrix()
            return matrix.__matmul__, matrix.diagonal()
        inverses = 1 / self._main_weights
        count = 2 if links.size >= _THREADS_FROM else 1
        parts = [(links[rows], inverses[rows, None]) for rows in _equal_parts(len(inverses), count)]
        diagonal = self._rest_weights - inverses @ links**2
        return partial(_multiply_in_steps, self._among_rest, parts), diagonal

    def _reduced_matrix(self) -> Any:
        if sparse.issparse(self._links):
            shares = sparse.diags_array(1 / self._main_weights) @ self._links
            return sparse.csr_array(self._among_rest - self._links.T @ shares)
        shares = self._links / self._main_weights[:, None]
        return self._among_rest.toarray() - self._links.T @ shares


def _is_worth_forming(tables: Sequence[Any]) -> bool:
    """Tell whether the rest's matrix is quick to form from these links, and has few entries."""
    sizes = np.array([table.shape[1] for table in tables], dtype=float)
    if not any(map(sparse.issparse, tables)):
        return bool(sizes.sum() <= _FEW_LEVELS)
    links_by_level = np.array([np.diff(sparse.csr_array(each).indptr) for each in tables], float)
    products, links = links_by_level @ links_by_level.T, links_by_level.sum()
    entries = np.minimum(products, np.outer(sizes, sizes))
    return bool(products.sum() <= 50 * links and entries.sum() <= 4 * links)


def _side_by_side(tables: Sequence[Any]) -> Any:
    if len(tables) == 1:
        return tables[0]
    if any(map(sparse.issparse, tables)):
        return sparse.csr_array(sparse.hstack([sparse.csr_array(table) for table in tables]))
    return np.hstack(tables)


def _equal_parts(length: int, count: int) -> list[slice]:
    return split(length, -(-length // count))


def _multiply_in_steps(among_rest: Any, parts: list[tuple[Any, Floats]], values: Floats) -> Floats:
    """Multiply by the rest's matrix without forming it, where it would have too many entries."""

    def through_main(part: tuple[Any, Floats]) -> Floats:
        links, inverses = part
        means = links @ values
        means *= inverses
        return links.T @ means

    return among_rest @ values - sum(in_parallel(through_main, parts))
