"""What the explorer reads and draws, held to the whole landscape as the store loads it."""

import collections
import itertools

import pandas as pd
import pytest

from explorer import drawing, interpretation
from explorer.drawing import Nodes
from ingest.store import views

COLUMNS = ["label", "fitness", "hit", "basin_size", "sink", "plateau", "funnel", "in_global_funnel"]


@pytest.fixture(scope="module", params=["nk", "I.27.6/linear", "I.13.4/none"])
def whole(request, library):
    return library.load_landscape(request.param)


def weights(edges):
    return {(row.source, row.target): row.weight for row in edges.itertuples()}


def test_thinning_keeps_the_heaviest_edges_and_a_selected_optimum_has_all_of_its_own(library, whole):
    name, choice = whole.properties["name"], views.EdgeChoice("transition")
    kept = views.strongest_edges(library, name, choice, most=10)
    assert kept["weight"].tolist() == whole.transitions["weight"].nlargest(10).tolist()
    assert weights(kept).items() <= weights(whole.transitions).items()
    own = whole.transitions.query("source == 1 or target == 1")
    assert weights(views.edges_at(library, name, choice, 1)) == weights(own)


def test_the_compressed_picture_is_the_compressed_network(library, whole):
    name, choice = whole.properties["name"], drawing.edge_choice(whole.properties, "compressed")
    nodes = Nodes.of(views.optima(library, name, COLUMNS, most=1000), choice.merged_by)
    edges = nodes.edges(views.strongest_edges(library, name, choice, most=1000))
    traced = whole.escapes if choice.model == "escape" else whole.transitions
    plateau, expected = whole.optima["plateau"], collections.Counter()
    for (source, target), weight in weights(traced[traced["monotonic"]]).items():
        if plateau[source] != plateau[target]:
            expected[plateau[source], plateau[target]] += weight
    assert weights(edges) == pytest.approx(dict(expected))
    assert nodes.table["basin_size"].tolist() == whole.optima.groupby("plateau")["basin_size"].sum().tolist()
    assert nodes.table["sink"].sum() == whole.properties["sinks"]


def test_of_too_many_optima_the_best_are_drawn_with_the_edges_between_them(library):
    whole = library.load_landscape("nk")
    nodes = Nodes.of(views.optima(library, "nk", COLUMNS, most=5), None)
    best = set(whole.optima.nlargest(5, "fitness").index)
    assert set(nodes.table["number"]) == best
    assert len(nodes.edges(whole.escapes)) == whole.escapes[["source", "target"]].isin(best).all(axis=1).sum()


def test_the_way_to_the_best_is_a_shortest_path(library, whole):
    choice = views.EdgeChoice(whole.properties["funnel_edges"])
    joined = weights(whole.escapes if choice.model == "escape" else whole.transitions)
    for number, hops in whole.optima["hops_to_best"].items():
        way = views.way_to_best(library, whole.properties["name"], number, choice)["number"].tolist()
        assert len(way) == hops + 1
        assert all(leg in joined for leg in itertools.pairwise(way))


def test_every_member_of_a_basin_descends_to_its_optimum(library, whole):
    number = int(whole.optima["basin_size"].idxmax())
    descents = views.descents(library, whole.properties["name"], number, most=1000)
    assert sorted(each[0][0] for each in descents) == sorted(whole.members.query("basin == @number")["label"])
    assert {each[-1][0] for each in descents} == {whole.optima["label"][number]}
    assert all(move for each in descents for _, _, move in each[:-1])


def test_neighbours_come_with_their_weights_and_moves(library, whole):
    number = int(whole.optima["degree"].idxmax())
    joined = views.neighbours(
        library, whole.properties["name"], number, views.EdgeChoice("transition"), most=99
    )
    stored = weights(whole.transitions)
    assert len(joined) == whole.optima["degree"][number]
    assert joined["weight_out"].tolist() == [stored.get((number, other), 0) for other in joined["number"]]
    assert all(joined["moves"])


def test_colours_by_funnel_and_algorithm():
    nodes = pd.DataFrame(
        {
            "funnel": [0, 4, 7, 7],
            "in_global_funnel": [True, False, False, False],
            "algorithms": [["a"], ["b"], ["a", "b"], ["b"]],
        }
    )
    assert list(drawing.funnel_groups(nodes)) == ["Global funnel", "Funnel 4", "Funnel 7", "Funnel 7"]
    assert list(drawing.algorithm_groups(nodes, ["a", "b"])) == ["a", "b", "Several algorithms", "b"]


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("I.12.4/linear", "The only optimum is a hit"),
        ("I.13.4/none", "None of the 16 optima is a hit"),
        ("I.27.6/linear", "can get stuck in 1 other sink. The network falls into 5 parts"),
        ("nk", "1 of the 31 optima is the best"),
    ],
)
def test_the_sentences_say_what_the_metrics_do(library, name, words):
    landscape = library.find_landscapes([name])[name]
    assert words in f"{interpretation.difficulty(landscape)} {interpretation.structure(landscape)}"
