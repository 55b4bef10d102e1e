"""Grouping repeats, telling what compares, and the tables and figures made from that."""

import numpy as np
import pytest

from explorer import paper_tables
from explorer.comparison import (
    caveats,
    comparison_table,
    correlations,
    family_medians,
    relatives,
    with_difficulty,
)
from explorer.figures.comparison import difficulty_figure, distribution_figure
from explorer.library import library_table, matching


def landscape(name, nodes, cost=None, **more):
    problem, scaling, *_ = name.split("/")
    usual = {"kind": "symbolic", "sampled": False, "edge_rule": "visited", "seed": 0, "connected": True}
    found = {"evaluations_to_hit": cost} if cost else {}
    return usual | {"name": name, "problem": problem, "scaling": scaling, "nodes": nodes} | found | more


LIBRARY = [
    landscape("I.12.1/none", 1, 10),
    landscape("I.12.1/none/seed=1", 3, 30, seed=1, connected=False),
    landscape("I.12.1/none/seed=2", 900, seed=2),
    landscape("I.12.1/linear/edges=descended", 2, 7, edge_rule="descended", sampled=True),
    landscape("I.12.1/linear", 2, 5),
    landscape("I.8.14/none", 1000, title="Distance in the plane"),
    landscape("I.12.1/gp/none", 0, 400, kind="gp", scaling="none"),
]


@pytest.fixture
def table():
    return with_difficulty(comparison_table(LIBRARY), {"I.12.1/gp/none": 0.25})


def test_gps_success_goes_to_the_equation_with_the_same_rows_and_scaling(table):
    assert table["name"][table["run_success"] == 0.25].tolist() == ["I.12.1/none", "I.12.1/gp/none"]


def test_repeats_count_once_and_footings_are_correlated_apart(table):
    found = correlations(table[table["nodes"] > 0], "nodes", "evaluations_to_hit").set_index("footing")
    assert found.loc["whole, visited edges"].tolist() == [3, pytest.approx(1)]
    assert found["families"]["sampled, descended edges"] == 1


def test_caveats_name_sampling_and_edge_rules():
    assert caveats(LIBRARY[:3]) == []
    sampling, rules = caveats(LIBRARY[:4])
    assert "1 of these is sampled" in sampling
    assert "descended, visited" in rules


def test_relatives_that_compare_come_first_and_repeats_not_at_all():
    assert relatives(LIBRARY[0], LIBRARY) == ["I.12.1/linear", "I.12.1/linear/edges=descended"]


def test_the_table_of_evaluations_tells_no_hit_from_no_search(table):
    costs = paper_tables.evaluations_table(table).set_index("problem")
    methods = ["DAGP, no scaling", "DAGP, linear scaling", "GP, no scaling"]
    assert costs.index.tolist() == ["I.8.14", "I.12.1"]
    np.testing.assert_array_equal(costs[methods], [[np.inf, np.nan, np.nan], [30, 5, 400]])


def test_the_table_of_metrics_has_a_row_for_each_family(table):
    row = paper_tables.metrics_table(table).set_index("family").loc["I.12.1/none"]
    assert (row["nodes"], row["repeats"], row["connected"]) == (3, 3, pytest.approx(2 / 3))


def test_every_landscape_has_a_place_of_its_own_and_the_unsolved_lie_highest(table):
    figure = difficulty_figure(table, "nodes", "evaluations_to_hit", ("Optima", "Cost"))
    places = {
        name: (x, y)
        for trace in figure.data
        for name, x, y in zip(trace.customdata, trace.x, trace.y, strict=True)
    }
    assert set(sorted(places, key=lambda name: places[name][1])[-2:]) == {"I.8.14/none", "I.12.1/none/seed=2"}

    figure = difficulty_figure(table.assign(nodes=[1] * 6 + [2]), "nodes", "nodes", ("", ""))
    assert len({place for trace in figure.data for place in zip(trace.x, trace.y, strict=True)}) == len(table)


def test_a_logarithmic_distribution_keeps_its_zeros(table):
    figure = distribution_figure(family_medians(table, ["nodes"]), "nodes", "Optima")
    ticks = dict(zip(figure.layout.yaxis.ticktext, figure.layout.yaxis.tickvals, strict=True))
    levels = {name: y for trace in figure.data for name, y in zip(trace.customdata, trace.y, strict=True)}
    assert (levels["I.12.1/gp/none"], levels["I.8.14/none"]) == pytest.approx((ticks["0"], ticks["1,000"]))


def test_the_library_sorts_numbers_as_numbers_and_searches_every_word():
    rows = library_table(LIBRARY, {"I.12.1/gp/none": "a study"})
    assert rows["name"].iloc[[0, -1]].tolist() == ["I.8.14/none", "I.12.1/gp/none"]
    assert matching(rows, "PLANE  no scaling")["name"].tolist() == ["I.8.14/none"]
    assert matching(rows, "I.*(").empty
