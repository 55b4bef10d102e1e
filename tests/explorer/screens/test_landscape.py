"""The Landscape page, in a browser."""

import xml.etree.ElementTree as ElementTree

import pytest
from playwright.sync_api import expect

from ingest.store import views

pytestmark = pytest.mark.usefixtures("library")
_MARKERS = (
    "(plot) => plot._fullData.filter((trace) => trace.customdata).flatMap((trace) => [...trace.customdata])"
)
_WIDTH_IN_VIEW = "({ _fullLayout: { xaxis } }) => xaxis.range[1] - xaxis.range[0]"
_MARKS = "(plot) => plot._fullLayout.shapes.map((shape) => shape.name).join()"


def test_clicking_an_optimum_shows_its_formula_fit_basin_and_way_to_a_hit(tab, library):
    name = "I.27.6/linear"
    optima = views.optima(library, name, ["hops_to_best", "fitness", "expression"], most=100)
    number = int(optima.index[optima["hops_to_best"] == 1][0])
    tab.open(name=name)
    tab.sees("29 of the 32 optima are hits")
    expect(tab.page.get_by_role("row", name="Clustering 0.67 0.")).to_contain_text("±")

    tab.click_marker("network", number)
    tab.sees(f"Error {optima['fitness'][number]:.6g}")
    tab.sees(optima["expression"][number])
    expect(tab.page.locator(".katex-display")).to_be_visible()
    assert tab.chart("prediction").evaluate("(plot) => plot._fullData[1].x.length") == 100
    assert tab.parameters["optimum"] == [str(number)]

    tab.press("Basin")
    tab.sees("Next move")
    tab.press("Neighbours")
    tab.sees("commonest first")
    tab.press("Way to best")
    tab.sees("1 transition edge to a hit")
    tab.page.reload()
    network = tab.chart("network").element_handle()
    assert network.evaluate(_MARKS) == "Its edges,Shortest way,Selected"
    tab.settle()
    tab.page.locator(".st-key-rows-way tr", has_text="★").click()
    tab.sees("It is a hit.")
    tab.page.wait_for_function(f"(plot) => ({_MARKS})(plot) === 'Its edges,Selected'", arg=network)
    tab.settle()
    tab.page.go_back()
    tab.sees("1 transition edge to a hit")


def test_edges_layouts_and_merging_change_the_picture_and_the_address(tab):
    tab.open(name="nk")
    tab.sees("31 optima and 590 directed edges")
    chart = tab.chart("network")
    whole = chart.evaluate(_WIDTH_IN_VIEW)
    chart.hover()
    chart.locator('[data-title="Zoom in"]').click()
    tab.press("Escape")
    tab.sees("31 optima and 313 directed edges")
    tab.settle()
    assert chart.evaluate(_WIDTH_IN_VIEW) == pytest.approx(whole / 2)
    tab.press("Monotonic")
    tab.sees("31 optima and 216 directed edges")
    tab.press("3-D")
    expect(tab.chart("network").locator(".gl-container canvas")).to_be_visible()
    assert tab.parameters == {"name": ["nk"], "edges": ["monotonic"], "view": ["3d"]}

    tab.press("Height")
    tab.choose("Landscape", "I.27.6/linear")
    tab.press("Compressed")
    tab.sees("32 optima as 7 plateaus and 2 directed edges")
    tab.press("Transition")
    tab.settle()
    tab.page.get_by_text("Merge equal functions").click()
    tab.sees("32 optima as 4 functions")
    tab.page.wait_for_function(
        f"(plot) => ({_MARKERS})(plot).length === 4", arg=tab.chart("network").element_handle()
    )


def test_the_figure_and_the_network_download(tab):
    tab.open(name="nk")
    chart = tab.chart("network")
    chart.hover()
    svg = tab.download(chart.locator('[data-title="Download as SVG"]').click)
    assert len(ElementTree.fromstring(svg).findall(".//*[@class='point plotly-customdata']")) == 31

    tab.press("Export")
    graph = ElementTree.fromstring(tab.download(lambda: tab.press("GraphML")))
    assert len(graph.findall(".//{*}node")) == 31


def test_a_single_optimum_needs_no_click_and_charts_follow_a_dark_theme(tab):
    tab.page.emulate_media(color_scheme="dark")
    tab.open(name="I.12.4/none", optimum="99", edges="escape", view="sideways")
    tab.sees("Every start ends in one optimum, which is not a hit")
    assert tab.chart("prediction").evaluate("(plot) => plot._fullLayout.font.color") == "#e6ebf1"

    tab.open(name="gone")
    tab.sees("No landscape is stored as 'gone'")
