"""The Library page, in a browser."""

import pytest
from playwright.sync_api import expect

pytestmark = pytest.mark.usefixtures("library")
MARKUP = "**b** <img src=x> ![i](y) :red[r] $x$"


def test_search_sort_and_open(tab):
    tab.open("library", sort="nodes")
    first_name = tab.page.locator('[role="gridcell"]', has_text="/").first
    expect(first_name).to_have_text("I.27.6/linear")
    tab.page.get_by_role("searchbox").fill("KINETIC linear")
    tab.sees("1 landscape. Tick")
    expect(first_name).to_have_text("I.13.4/linear")
    assert tab.parameters["search"] == ["KINETIC linear"]
    tab.choose("Kind", "Symbolic")
    tab.page.wait_for_url("**kind=symbolic*")
    tab.click_first_row(65)
    tab.chart("network")
    assert tab.parameters == {"name": ["I.13.4/linear"]}

    tab.press("Add")
    tab.sees("Catalogue equation")
    tab.press("Landscape")
    tab.sees("Kinetic energy")
    tab.settle()
    tab.page.go_back()
    tab.settle()
    tab.page.go_back()
    tab.sees("Catalogue equation")


def test_what_the_command_line_adds_appears_stays_text_and_goes_only_once_confirmed(tab, lonscape, library):
    tab.open("library", kind="all", search="img")
    tab.sees("No landscape matches")
    assert lonscape("ingest", "nk", "--n", 5, "--k", 2, "--name", MARKUP).code == 0
    tab.sees("1 landscape. Tick")

    tab.click_first_row(15)
    tab.sees("1 of 1 landscape selected")
    tab.press("Delete")
    expect(tab.page.get_by_role("dialog")).to_contain_text(MARKUP)
    tab.press("Keep")
    expect(tab.page.get_by_role("dialog")).to_have_count(0)
    assert library.find_landscapes([MARKUP])

    tab.open("compare", name=[MARKUP, "nk"])
    expect(tab.page.get_by_role("heading", level=4).first).to_have_text(MARKUP)
    tab.open("library", search="img")
    tab.click_first_row(15)
    tab.sees("1 of 1 landscape selected")
    tab.press("Delete")
    tab.press("Delete 1 landscape")
    tab.sees("No landscape matches")
    assert not library.find_landscapes([MARKUP])
    assert len(library.list_landscapes()) == 7
