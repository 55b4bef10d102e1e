"""Files of nodes and edges, and other tools' GraphML."""

import igraph
import pytest

from ingest.recipes.imported import plan_network
from search.errors import LonscapeError
from search.work import SERIAL

NODES = "10 5 1.5\n20 3 2.25\n30 1 4\n"
EDGES = "10 10 0.5\n10 20 0.25\n20 30 1e-1\n10 20 0.25\n"
MERGED = [[0, 0, 0.5], [0, 1, 0.5], [1, 2, 0.1]]


def read(files, maximise=False):
    [recipe] = plan_network(
        [(name, text.encode()) for name, text in files.items()], maximise=maximise
    ).recipes
    return recipe.compute(SERIAL)


@pytest.mark.parametrize(
    "files",
    [
        {"a.nodes": NODES, "a.edges": EDGES},
        {"a.nodes": NODES.replace(" ", "\t"), "a.edges": EDGES.replace("\n", " \r\n")},
        {"a.nodes": NODES, "a.edges": EDGES.replace("10 ", "1.000e+01 ").replace("20 ", "20.0 ")},
        {"nodes_nk.txt": NODES, "edges_nk.txt": EDGES},
        {"nk [Nodes].csv": NODES, "nk [Edges].csv": EDGES},
        {"nodes.csv": NODES, "nodes.edges.csv": EDGES},
        {"A.NODES": "ID FITNESS BASIN\n" + NODES, "A.EDGES": "ID_START ID_END COUNT\n" + EDGES},
        {"a.nodes": "# id fitness basin_size\n" + NODES, "a.edges": "# written by hand\n" + EDGES},
        {
            "nodes.csv": "Id;Fitness;Basin size\n" + NODES.replace(" ", ";").replace(".", ","),
            "edges.csv": "Source,Target,Weight\n" + EDGES.replace(" ", ","),
        },
    ],
)
def test_nodes_and_edges_become_transitions_and_parallel_ones_add_up(files):
    landscape = read(files)
    assert landscape.optima[["key", "fitness", "basin_size"]].to_numpy().tolist() == [
        ["10", 5, 1.5],
        ["20", 3, 2.25],
        ["30", 1, 4],
    ]
    assert landscape.transitions.to_numpy().tolist() == MERGED
    assert landscape.escapes.empty


def test_an_edge_that_gephi_calls_undirected_goes_both_ways():
    edges = "Source,Target,Type,Weight\n10,20,Undirected,2\n20,30,Directed,3\n"
    landscape = read({"nodes.csv": NODES, "edges.csv": edges})
    assert sorted(landscape.transitions.to_numpy().tolist()) == [[0, 1, 2], [1, 0, 2], [1, 2, 3]]


def test_one_optimum_needs_no_edges():
    assert len(read({"a.nodes": "0 5 1024\n", "a.edges": ""}).optima) == 1
    assert read({"a.nodes": NODES, "a.edges": ""}).properties["notes"] == ["a.edges has no edges."]


@pytest.mark.parametrize(
    ("nodes", "edges", "complaint"),
    [
        (NODES + "40 x 1\n", EDGES, r"a\.nodes, line 4\b"),
        (NODES + "40 1\n", EDGES, r"a\.nodes, line 4\b"),
        (NODES + "\n30 2 4\n", EDGES, r"a\.nodes, line 5: node '30' is listed again"),
        (NODES + "40 2 -1\n", EDGES, r"a\.nodes, line 4: the basin size is negative"),
        (NODES + "Total 9 7.75\n", EDGES, r"a\.nodes, line 4, column 1: 'Total' starts a summary"),
        (NODES, EDGES + "10 99 1\n", r"a\.edges, line 5: '99' is not a node in a\.nodes"),
        (NODES, EDGES + "10 20 -1\n", r"a\.edges, line 5: an edge cannot weigh -1"),
        (NODES, "10 20\n" + EDGES, r"a\.edges, line 1\b"),
        (NODES, "10 20 heavy\n" + EDGES, r"a\.edges, line 1\b"),
    ],
)
def test_a_malformed_line_is_reported_with_its_file_and_number(nodes, edges, complaint):
    with pytest.raises(LonscapeError, match=complaint):
        read({"a.nodes": nodes, "a.edges": edges})


def test_half_a_pair_is_refused():
    with pytest.raises(LonscapeError, match=r"a\.nodes comes without its file of edges"):
        read({"a.nodes": NODES})


def test_a_folder_of_several_networks_gives_each_a_name(tmp_path):
    for folder in ("easy", "hard"):
        (tmp_path / folder).mkdir()
        (tmp_path / folder / f"{folder}.nodes").write_text(NODES)
        (tmp_path / folder / f"{folder}.edges").write_text(EDGES)
    (tmp_path / "plot.png").write_bytes(b"\x89PNG")
    plan = plan_network(tmp_path, maximise=False, name="mine")
    assert [recipe.name for recipe in plan.recipes] == ["mine/easy", "mine/hard"]
    assert "Left out plot.png" in plan.notes[0]


def test_graphml_as_igraph_and_so_lonkit_and_r_write_it(tmp_path):
    graph = igraph.Graph([(0, 1), (1, 2)], directed=True)
    graph.vs["name"], graph.vs["Fitness"], graph.vs["Count"] = ["001", "010", "100"], [5, 3, 1], [1, 2, 2]
    graph.es["Count"] = [4, 2]
    graph.write_graphml(str(tmp_path / "lon.graphml"))
    landscape = read({"lon.graphml": (tmp_path / "lon.graphml").read_text()})
    assert landscape.optima[["key", "fitness", "file_count"]].to_numpy().tolist() == [
        ["001", 5, 1],
        ["010", 3, 2],
        ["100", 1, 2],
    ]
    assert landscape.transitions.to_numpy().tolist() == [[0, 1, 4], [1, 2, 2]]


def graphml(*lines, direction="directed", prologue=""):
    return "\n".join(
        [
            f'{prologue}<graphml xmlns="http://graphml.graphdrawing.org/xmlns">',
            '<key id="f" for="node" attr.name="fitness" attr.type="double"><default>7</default></key>',
            '<key id="w" for="edge" attr.name="weight" attr.type="double"/>',
            f'<graph edgedefault="{direction}">',
            '<node id="a"/><node id="b"><data key="f">2</data></node>',
            *lines,
            "</graph></graphml>",
        ]
    )


def test_undirected_edges_go_both_ways_and_defaults_apply():
    landscape = read({"g.graphml": graphml('<edge source="a" target="b"/>', direction="undirected")})
    assert landscape.optima["fitness"].tolist() == [7, 2]
    assert landscape.transitions.to_numpy().tolist() == [[0, 1, 1], [1, 0, 1]]


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        (graphml('<edge source="a" target="z"/>'), "line 6: 'z' is not a node"),
        (graphml('<edge source="a"/>'), "line 6: this element lacks its attribute 'target'"),
        (graphml('<node id="c"><data key="f">low</data></node>'), "line 6: fitness is 'low'"),
        (graphml('<node id="c">'), "line 7: mismatched tag"),
        (graphml().replace('"fitness"', '"height"'), "no attribute named fitness; they have height"),
        (graphml(prologue='<!DOCTYPE graphml [<!ENTITY word "long">]>'), "entities .* are not read"),
        ("<gexf></gexf>", "does not start GraphML"),
    ],
)
def test_faulty_graphml_is_refused_with_its_cause(text, complaint):
    with pytest.raises(LonscapeError, match=complaint):
        read({"g.graphml": text})
