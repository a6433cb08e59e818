"""Seeded sources of hostile values, for tests that any input gives a result or an ImpregError."""

import os

from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

seeded = settings(
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=int(os.environ.get("IMPREG_EXAMPLES", "150")),
    suppress_health_check=list(HealthCheck),
)
numbers = (
    st.floats() | st.integers() | st.floats(-9, 9) | st.sampled_from([0, 1, 10**400, 1e59, 1e-59])
)
anything = st.recursive(
    st.none() | st.booleans() | numbers | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["x", "u", "lower", "upper", ""]), inner, max_size=2)
    ),
    max_leaves=6,
)


def places(value):
    """Every (container, key) inside nested lists and dicts."""
    keys = (
        value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ()
    )
    for key in keys:
        yield value, key
        yield from places(value[key])


def damage(draw, value):
    """Replace or remove one thing, somewhere inside the value."""
    options = list(places(value))
    container, key = options[draw(st.integers(0, len(options) - 1))]
    if draw(st.integers(0, 4)):
        container[key] = draw(anything)
    else:
        del container[key]
