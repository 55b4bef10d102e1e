import numpy as np
import pandas as pd

from explorer.figures.details import descents_figure, discovery_figure, prediction_figure, runs_figure
from explorer.figures.result_graph import result_figure
from ingest.store.results import Node, Relationship


def test_predictions_lie_against_the_line_of_a_perfect_fit():
    figure = prediction_figure(np.array([3.0, 1.0]), np.array([2.5, 1.5]), "<y>")
    line, points = figure.data
    assert list(line.x) == list(line.y) == [1, 3]
    assert (list(points.x), list(points.y)) == ([3, 1], [2.5, 1.5])
    assert figure.layout.xaxis.title.text == "Actual &lt;y&gt;"


def test_descents_of_any_length_end_together():
    long = pd.DataFrame(
        {"label": ["a", "b", "c"], "fitness": [3.0, 2.0, 1.0], "move": ["add", "divide", None]}
    )
    [trace] = descents_figure([long, long.tail(2)], "Error").data
    np.testing.assert_array_equal(trace.x, [2, 1, 0, np.nan, 1, 0, np.nan])
    np.testing.assert_array_equal(trace.y, [3, 2, 1, np.nan, 2, 1, np.nan])
    assert trace.hovertext[0].endswith("then add")


def test_runs_that_hit_are_apart_from_the_rest():
    missed, hit = runs_figure([1, 10], [[2, 0], [np.inf, 1], [2, 1]], [True, False, False]).data
    np.testing.assert_array_equal(hit.y, [2, 0, np.nan])
    np.testing.assert_array_equal(missed.y, [np.nan, 1, np.nan, 2, 1, np.nan])


def test_the_discovery_curve_shows_the_estimated_total():
    assert discovery_figure([1, 50], [1, 20], 12.0).layout.shapes[0].y0 == 32


def test_a_querys_graph_has_a_series_for_each_label_and_type():
    landscape, left_out = Node("l", ("Landscape",), {"name": "<b>"}), Node("x", (), {})
    optimum = Node("o", ("Optimum", "Solution"), {"fitness": 0.5})
    links = [
        Relationship("1", "HAS_OPTIMUM", landscape, optimum, {}),
        Relationship("2", "ESCAPE", optimum, left_out, {}),
    ]
    line, first, second = result_figure([landscape, optimum], links).data
    assert [line.name, first.name, second.name] == ["HAS_OPTIMUM", "Landscape", "Optimum"]
    assert (line.x[0], line.x[2]) == (first.x[0], second.x[0])
    assert first.text == ("&lt;b&gt;",)
