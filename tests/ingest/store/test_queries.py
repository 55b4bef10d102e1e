import pytest

from search.errors import LonscapeError
from tests.fixtures.landscapes import census, invented


@pytest.mark.parametrize(
    "cypher",
    [
        "CREATE (:Note)",
        "MATCH (n) DETACH DELETE n",
        "/* only reading */ MATCH (l:Landscape) CALL (l) { SET l.name = 'other' } RETURN l",
        "PROFILE CREATE (:Note)",
        "CALL db.createLabel('Note')",
        "DROP CONSTRAINT landscape_name",
        "CREATE USER guest SET PASSWORD 'long enough'",
        "SHOW USERS",
        "SHOW SETTINGS",
        "SHOW TRANSACTIONS",
        "TERMINATE TRANSACTIONS 'neo4j-transaction-0'",
        "CALL dbms.listConfig()",
        "CALL db.clearQueryCaches()",
        "CALL () { CALL db.ping() YIELD success RETURN success } RETURN success",
        "LOAD CSV FROM 'file:///absent.csv' AS row RETURN row",
        "RETURN COUNT { LOAD CSV FROM 'file:///absent.csv' AS row RETURN row }",
    ],
)
def test_all_but_reading_the_graph_is_refused(store, cypher):
    store.save_landscape(invented("one"))
    before = census(store), store.list_landscapes()
    with pytest.raises(LonscapeError, match="read-only here"):
        store.query(cypher)
    assert (census(store), store.list_landscapes()) == before


def test_the_private_server_reads_no_file_even_for_a_writer(store):
    folder = store.connection.server.folder / "import"
    folder.mkdir(exist_ok=True)
    (folder / "rows.csv").write_text("1,2\n")
    with pytest.raises(LonscapeError, match="Cannot load from URL"):
        store.query("LOAD CSV FROM 'file:///rows.csv' AS row RETURN row", write=True)


def test_the_plan_decides_and_not_the_words(shared_store):
    assert shared_store.query("RETURN 'CREATE (n)' AS delete // LOAD CSV").rows == [["CREATE (n)"]]
    assert ["Landscape"] in shared_store.query("CALL db.labels()").rows


@pytest.mark.parametrize("request_", ["EXPLAIN", "profile"])
def test_a_plan_comes_back_as_a_table(shared_store, request_):
    result = shared_store.query(f"{request_} UNWIND range(1, 50) AS n RETURN n", max_rows=5)
    assert result.rows[0][0] == "ProduceResults"
    assert ("database hits" in result.columns) == (request_ == "profile")


@pytest.mark.parametrize(("count", "truncated"), [(3, False), (4, True), (10**15, True)])
def test_the_row_cap_says_whether_it_cut_anything(shared_store, count, truncated):
    result = shared_store.query("UNWIND range(1, $count) AS n RETURN n", {"count": count}, max_rows=3)
    assert (result.rows, result.truncated) == ([[1], [2], [3]], truncated)


@pytest.mark.parametrize(
    "cypher",
    [
        "UNWIND range(1, 1000000000000) AS n RETURN count(n)",
        "RETURN reduce(total = 0, n IN range(1, 100000000) | total + n)",  # The server lets this one run on.
    ],
)
def test_the_time_limit_stops_a_query_and_the_store_carries_on(shared_store, cypher):
    with pytest.raises(LonscapeError, match=r"stopped after 0\.2 s"):
        shared_store.query(cypher, seconds=0.2)
    assert shared_store.query("RETURN 1").rows == [[1]]


@pytest.mark.parametrize(
    ("cypher", "parameters", "message"),
    [
        ("RETURN 1\nMATCH (n RETURN n", {}, r"Invalid input 'RETURN'.*\(line 2, column 10\)"),
        (" ", {}, "empty"),
        ("RETURN $n", {}, r"Expected parameter\(s\): n"),
        ("RETURN $n", {"n": [2**70]}, "64-bit"),
        ("RETURN 1 / 0", {}, "by zero"),
    ],
)
def test_a_faulty_query_is_explained(shared_store, cypher, parameters, message):
    with pytest.raises(LonscapeError, match=message):
        shared_store.query(cypher, parameters)


def test_nodes_and_paths_come_back_as_a_graph_and_as_plain_records(store):
    before = store.revision()
    written = store.query("CREATE (:Note {n: 1})-[:NEXT {w: 2}]->(:Note {n: 3})", write=True)
    assert (written.changes["nodes_created"], store.revision() != before) == (2, True)
    result = store.query("MATCH way = (a:Note)-->() RETURN a, way, date('2020-02-03') AS day")
    assert result.records() == [{"a": {"n": 1}, "way": [{"n": 1}, {"w": 2}, {"n": 3}], "day": "2020-02-03"}]
    nodes, [relationship] = result.graph()
    assert [node.labels for node in nodes] == [("Note",)] * 2
    assert (relationship.source, relationship.target) == tuple(nodes)


def test_a_datasets_rows_are_never_printed(store):
    store.save_landscape(invented("one", rows=5))
    assert store.query("MATCH (:Dataset)-->(chunk) RETURN chunk.bytes").rows == [["<120 bytes>"]]
