"""Sizes past which input is refused. docs/limits.md states them for users."""

MAX_COLUMNS = 5_000
MAX_INVERSE_GAMMA_RANGES = 12
