import itertools
import operator
import os

import dask.dataframe as dd
import pandas as pd
import pytest
from dask import delayed
from distributed import Client, LocalCluster

from impreg.data import open_table
from impreg.errors import ImpregError
from tests.data.helpers import read
from tests.data.models import FORMULAS, assert_same_fit, drifting_table, fitted
from tests.panels import tables as panels

TABLE = drifting_table()
CUTS = [0, 0, 1000, 1001, 3000, 3000, 5000, 6000]


@pytest.fixture(scope="module", autouse=True)
def client():
    settings = {"host": "127.0.0.1", "dashboard_address": None, "silence_logs": 50}
    # Without these, the scheduler's status pages would listen on every interface.
    settings["scheduler_kwargs"] = {"dashboard": False, "dashboard_address": "127.0.0.1:0"}
    with LocalCluster(2, threads_per_worker=1, **settings) as cluster, Client(cluster) as client:
        yield client


def partitioned(*parts):
    return dd.from_delayed([delayed(part) for part in parts], meta=parts[0][:0], verify_meta=False)


def spread(table):
    return partitioned(*(table[start:stop] for start, stop in itertools.pairwise(CUTS)))


def test_rows_come_in_order_and_are_worked_on_elsewhere():
    assert read(spread(TABLE)) == read(TABLE)
    workers = open_table(spread(TABLE)).reduce(["x"], lambda _: {os.getpid()}, operator.or_)
    assert os.getpid() not in workers


@pytest.mark.parametrize("formula", FORMULAS)
def test_empty_partitions_and_levels_that_some_lack(formula):
    assert_same_fit(fitted(formula, spread(TABLE)), fitted(formula, TABLE))


def test_categories_that_each_partition_makes_for_itself():
    kinds = {"g": "category", "k": "category"}
    found = fitted("y ~ x + g + k", spread(TABLE).astype(kinds))
    assert_same_fit(found, fitted("y ~ x + g + k", TABLE.astype(kinds)))


def test_declared_categories_keep_their_order():
    table = TABLE.astype({"g": pd.CategoricalDtype(["q", "first", "p"], ordered=True)})
    assert_same_fit(fitted("y ~ x + g", spread(table)), fitted("y ~ x + g", table))


def test_partitions_whose_types_mislead():
    midnight, later = pd.Timestamp("1970-01-02"), pd.Timestamp("1970-01-01 00:01")
    table = partitioned(
        pd.DataFrame({"g": [float("nan")], "at": [midnight], "x": [1]}),
        pd.DataFrame({"g": ["a"], "at": [later], "x": ["one"]}),
    )
    assert read(table, ["g", "at"]) == {"g": ("text", [None, "a"]), "at": ("time", [86_400, 60])}
    with pytest.raises(ImpregError, match='"x" is of different kinds'):
        read(table)


def test_an_error_on_a_worker_names_the_row_of_the_whole_table():
    table = TABLE.assign(y=TABLE.y.mask(TABLE.index == 5500, float("inf")))
    with pytest.raises(ImpregError, match=r"5,?501"):
        fitted("y ~ x", spread(table))


def test_a_worker_that_dies_in_the_middle_of_a_fit(tmp_path):
    def load(start):
        """The second pass over one partition ends the worker's process, once."""
        if start == 3000 and (tmp_path / "seen").exists() and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os._exit(1)
        if start == 3000:
            (tmp_path / "seen").touch()
        return table[start : start + 1000]

    table = TABLE
    data = dd.from_map(load, range(0, 6000, 1000), meta=TABLE[:0])
    assert_same_fit(fitted(FORMULAS[1], data), fitted(FORMULAS[1], TABLE))
    assert (tmp_path / "died").exists()


@pytest.mark.parametrize("options", [{"cluster": ["name", "firm"]}, {"vcov": "HC3"}])
def test_a_panel_is_fitted_where_it_lies(options):
    table, formula = panels.panel(6000, 900), "y ~ x + kind | name + year"
    found, expected = (
        panels.quiet_fit(formula, each, **options) for each in (spread(table), table)
    )
    panels.assert_same_fit(found, expected)
