import numpy as np
import pandas as pd
import pytest

from explorer.figures.canvas import Canvas
from explorer.figures.network import network_figure
from explorer.figures.scale import fitness_scale
from explorer.figures.selection import selection_overlay

OPTIMA = pd.DataFrame(
    {
        "label": ["exact", "<b>trap</b>", "far", "near"],
        "fitness": [1e-30, 1e-3, 1.0, 1e-5],
        "hit": [True, False, False, False],
        "sink": [True, True, False, False],
        "basin_size": [4, 9, 1, 2],
        "x": [0.0, 1.0, 2.0, 3.0],
        "y": [0.0, 1.0, 0.0, 1.0],
    }
)
EDGES = pd.DataFrame({"source": [2, 3, 2, 1], "target": [3, 0, 1, 1], "weight": [1.0, 1.0, 1.0, 5.0]})


def traces(optima=OPTIMA, edges=EDGES, **options):
    return {trace.name: trace for trace in network_figure(optima, edges, maximise=False, **options).data}


@pytest.mark.parametrize("view", ["force", "height", "3d"])
def test_hits_traps_and_other_optima_differ_in_shape(view):
    drawn = traces(view=view)
    rows = {name: list(drawn[name].customdata) for name in ("Hit", "Sink", "Optimum")}
    assert rows == {"Hit": [0], "Sink": [1], "Optimum": [2, 3]}
    assert len({drawn[name].marker.symbol for name in rows}) == 3


def test_size_follows_the_basin_and_height_the_fitness():
    drawn = traces(view="height")
    far, near = drawn["Optimum"].marker.size
    assert far < near < drawn["Sink"].marker.size[0]
    assert drawn["Hit"].y[0] < drawn["Optimum"].y[1] < drawn["Sink"].y[0] < drawn["Optimum"].y[0]


def test_edges_join_their_ends_without_loops():
    assert traces()[None].x.reshape(-1, 3)[:, :2].tolist() == [[2, 3], [3, 0], [2, 1]]


def test_a_selection_has_a_ring_its_own_edges_and_its_route():
    edges, route, ring = selection_overlay(Canvas(OPTIMA, "force"), EDGES, 1, [1, 3, 0])["shapes"]
    assert edges["path"] == "M2.0,0.0L1.0,1.0"
    assert route["path"] == "M1.0,1.0L3.0,1.0M3.0,1.0L0.0,0.0"
    assert (ring["xanchor"], ring["yanchor"]) == (1, 1)

    edges, ring = selection_overlay(Canvas(OPTIMA, "3d"), EDGES, 2, [2])["traces"]
    assert edges["x"].reshape(-1, 3)[:, :2].tolist() == [[2, 3], [2, 1]]
    assert [ring[axis][0] for axis in "xyz"] == [2, 0, 0]


def test_labels_and_group_names_stay_text():
    drawn = traces(groups=pd.Categorical(["a", "<i>", "a", "a"]))
    assert drawn["&lt;i&gt;"].hovertext[0].startswith("&lt;b&gt;trap")


def test_optima_that_differ_only_by_rounding_get_one_colour_and_no_scale():
    marker = traces(OPTIMA.assign(fitness=[0, 0.3, 0.1 + 0.2, 0.3]))["Optimum"].marker
    assert isinstance(marker.color, str) and not marker.showscale


def test_without_a_hit_the_best_is_marked():
    assert list(traces(OPTIMA.assign(hit=False))["Best"].customdata) == [0]
    tied = OPTIMA.assign(hit=False, hops_to_best=[0, None, 1, 0])
    assert sorted(traces(tied)["Best"].customdata) == [0, 3]


def test_one_optimum_without_a_basin_or_a_finite_fitness_is_in_view():
    alone = OPTIMA.head(1).assign(fitness=np.inf, basin_size=None, hit=False)
    figure = network_figure(alone, EDGES.head(0), maximise=False, view="height")
    low, high = figure.layout.yaxis.range
    assert low < figure.data[0].y[0] < high


def test_errors_near_zero_get_a_logarithmic_scale_that_hits_do_not_stretch():
    scale = fitness_scale(OPTIMA["fitness"].to_numpy(), OPTIMA["hit"].to_numpy())
    assert scale.levels == pytest.approx([-5.75, -3, 0, -5])
    assert scale.ticks[scale.levels[0]] == "≈ 0"


def test_evenly_spread_fitness_stays_linear_and_rounding_is_no_difference():
    no_hits = np.zeros(3, bool)
    assert fitness_scale(np.array([-1.0, 0.5, np.inf]), no_hits).levels.tolist() == [-1, 0.5, 0.5]
    assert len(set(fitness_scale(np.array([0.3, 0.1 + 0.2, 0.3]), no_hits).levels)) == 1
