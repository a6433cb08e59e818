"""Spreading blocks of rows over the cores, with the same bits however many there are."""

import math
import os
import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import CancelledError, ThreadPoolExecutor
from contextlib import contextmanager
from functools import cache
from typing import Any, TypeVar

import scipy.linalg  # noqa: F401 (its BLAS must be loaded before the controller looks)
from threadpoolctl import ThreadpoolController

S = TypeVar("S")
T = TypeVar("T")

_SMALL_MATRIX = 16
_AVX_512 = ("SkylakeX", "Cooperlake", "SapphireRapids")

_lock = threading.Lock()
# Each caller inside `serial_blas` adds an entry: the counts of threads that the first one found.
_holders: list[list[int]] = []
_worker = threading.local()


@cache
def _blas() -> list[Any]:
    return list(ThreadpoolController().select(user_api="blas").lib_controllers)


@cache
def has_small_matrix_kernels() -> bool:
    """Tell whether BLAS multiplies small matrices where they lie, as OpenBLAS does with AVX-512."""
    return any(getattr(library, "architecture", None) in _AVX_512 for library in _blas())


@contextmanager
def serial_blas(size: float = math.inf) -> Iterator[None]:
    """Keep BLAS to one thread, which on tall blocks is faster and fixes the order of its sums.

    The setting is global, so the last caller to leave is the one that restores it. Matrices of
    a small `size` are never shared between threads, and need no setting.
    """
    if size <= _SMALL_MATRIX:
        yield
        return
    with _lock:
        _holders.append(_holders[0] if _holders else _set_threads([1] * len(_blas())))
    try:
        yield
    finally:
        with _lock:
            original = _holders.pop()
            if not _holders:
                _set_threads(original)


def _set_threads(counts: list[int]) -> list[int]:
    """Give each BLAS library its count of threads, and return the counts that they had."""
    before = [library.num_threads for library in _blas()]
    for library, count in zip(_blas(), counts, strict=True):
        library.set_num_threads(count)
    return before


def in_parallel(work: Callable[[S], T], items: Sequence[S]) -> Iterator[T]:
    """Do the work on threads, and yield the results in the order of the items."""
    workers = min(len(items), os.cpu_count() or 1) if len(items) > 1 else 1
    with serial_blas():
        if workers < 2:
            yield from map(work, items)
            return
        abandoned = threading.Event()
        with ThreadPoolExecutor(
            workers, "impreg", setattr, (_worker, "abandoned", abandoned)
        ) as pool:
            try:
                yield from pool.map(work, items)
            finally:
                abandoned.set()


def stop_if_abandoned() -> None:
    """End a thread's long work if its caller has left, after Ctrl-C or another thread's error."""
    if hasattr(_worker, "abandoned") and _worker.abandoned.is_set():
        raise CancelledError


def split(rows: int, size: int, start: int = 0) -> list[slice]:
    """Divide the rows from `start` up to `rows` into consecutive slices of at most `size`."""
    return [slice(first, min(first + size, rows)) for first in range(start, rows, size)]
