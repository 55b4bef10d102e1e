"""The Query page, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.fixtures.landscapes import census

pytestmark = pytest.mark.usefixtures("library")


def run(tab, cypher):
    tab.page.get_by_role("textbox", name="Cypher").fill(cypher)
    tab.press("Run")


def test_a_query_gives_a_table_a_csv_file_and_an_address(tab):
    cypher = "MATCH (l:Landscape {name: 'nk'}) RETURN l.nodes AS optima, '=1+1' AS text"
    tab.open("query")
    tab.sees("(:Solution)-[:IN_BASIN]->(:Optimum)")
    run(tab, cypher)
    tab.sees("1 row in")
    expect(tab.page.get_by_test_id("glide-cell-0-0")).to_have_text("31")
    assert tab.parameters["cypher"] == [cypher]
    assert tab.download(lambda: tab.press("CSV")).decode().splitlines()[1] == '31,"\'=1+1"'

    run(tab, "UNWIND range(1, 6000) AS n RETURN n")
    tab.sees("Only the first 5,000 rows")

    tab.choose("Example", "What surrounds the best optimum?")
    tab.click_marker("result", 0)
    tab.sees("basin_size")
    assert "cypher" not in tab.parameters


def test_a_write_is_refused_and_a_syntax_error_is_neo4js_own(tab, library):
    before = census(library)
    tab.open("query", cypher="MATCH (n:Optimum) DETACH DELETE n")
    expect(tab.page.get_by_role("alert")).to_contain_text("This query would change the database")
    assert census(library) == before

    run(tab, "MATCH (n RETURN n")
    expect(tab.page.get_by_role("alert")).to_contain_text("Invalid input 'RETURN'")
