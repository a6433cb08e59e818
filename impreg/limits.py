"""Sizes past which input is refused. docs/limits.md states them for users."""

MAX_COLUMNS = 5_000
MAX_LEVEL_CELLS = 200_000_000  # the absorbed levels and clusters, times the columns
MAX_LEVERAGE_LEVELS = 2_000
MAX_ITERATIONS = 20_000
MAX_INVERSE_GAMMA_RANGES = 12
MAX_SEPARATE_RANGES = 100
MAX_BOUNDED_BESIDE_SEPARATE_RANGES = 300
MAX_PRIOR_DISTANCE = 1e20  # in standard errors, under the ordinary posterior
MAX_FORMULA_LENGTH = 200_000
MAX_NESTING = 50
MAX_TERMS = 10_000
MAX_DEGREE = 25
MAX_SPLINE_DEGREE = 10
MAX_KNOTS = 200
MAX_ORDERED_LEVELS = 95
MAX_REPORT_TEXT = 100_000
MAX_REPORT_COMPARISONS = 200
MAX_CONTRASTS = 20_000
MAX_FOCUS = 12
MAX_FIGURE_PANELS = 200
# Squares of values within this factor of 1, and their ratios, stay inside double precision.
MAX_MAGNITUDE = 1e60
MAX_ROW_BYTES = 64 << 20  # one row of a delimited file
MAX_SHEET_CELLS = 100_000_000
MAX_ANALYSIS_BYTES = 10_000_000
MAX_SAVED_BYTES = 1_000_000_000
