"""The Compare page, in a browser."""

import pytest
from playwright.sync_api import expect
from scipy.stats import spearmanr

pytestmark = pytest.mark.usefixtures("library")


def test_landscapes_side_by_side_say_when_they_do_not_compare(tab):
    tab.open("compare")
    expect(tab.page.get_by_role("heading", level=4)).to_have_text(["I.27.6/none", "I.27.6/linear"])
    expect(tab.page.get_by_text("Not all comparable")).to_have_count(0)
    tab.choose("Landscapes", "nk")
    tab.sees("They are of different kinds (symbolic, table)")
    assert tab.parameters["name"] == ["I.27.6/none", "I.27.6/linear", "nk"]

    tab.open("compare", name=["nk", "gone"])
    tab.sees("No landscape is stored as 'gone'")


def test_tables_distributions_and_difficulty_lead_to_each_landscape(tab, library):
    tab.open("compare", tab="tables")
    expect(tab.page.locator(".st-key-rows-evaluations tr", has_text="I.12.4")).to_contain_text("no hit")
    expect(tab.page.locator(".st-key-rows-evaluations tr", has_text="I.27.6")).to_contain_text("3,193")
    tab.press("Distributions")
    tab.chart("clustering")
    tab.sees("6 landscapes as 6 points")

    tab.press("Against difficulty")
    symbolic = [each for each in library.list_landscapes() if each["kind"] == "symbolic"]
    costs = [each.get("evaluations_to_hit", 1e99) for each in symbolic]
    tab.sees(f"ρ is {spearmanr([each['nodes'] for each in symbolic], costs).statistic:.2g} over 6 landscapes")
    tab.click_marker("difficulty", "I.13.4/none")
    tab.sees("Kinetic energy")
    assert tab.parameters == {"name": ["I.13.4/none"]}
