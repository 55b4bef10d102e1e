"""The store's own node, which records its format and puts changes in order."""

from ingest.store.connection import Connection, Run
from search.errors import require

FORMAT = 1

_UNIQUE_NAMES = {"lonscape_store": "LonscapeStore", "landscape_name": "Landscape", "study_name": "Study"}


def prepare(connection: Connection) -> None:
    """Refuse a store of a newer format, and set up an empty one."""
    found = connection.read("MATCH (store:LonscapeStore) RETURN store.format AS format")
    if found:
        _require_known(found[0]["format"])
        return

    def add_constraints(run: Run) -> None:
        for name, label in _UNIQUE_NAMES.items():
            run(f"CREATE CONSTRAINT {name} IF NOT EXISTS FOR (node:{label}) REQUIRE node.name IS UNIQUE")

    connection.write(add_constraints)
    connection.write(take_turn)


def take_turn(run: Run) -> None:
    """Lock the store's node until this transaction ends. Whatever shows or hides anything does so first."""
    [store] = run(
        """MERGE (store:LonscapeStore {name: 'lonscape'}) ON CREATE SET store.format = $format
        SET store.revision = randomUUID() RETURN store.format AS format""",
        format=FORMAT,
    )
    _require_known(store["format"])


def mark_changed(run: Run) -> None:
    run("MATCH (store:LonscapeStore) SET store.revision = randomUUID()")


def revision(run: Run) -> str:
    return "".join(row["revision"] for row in run("MATCH (s:LonscapeStore) RETURN s.revision AS revision"))


def _require_known(found: object) -> None:
    require(
        found == FORMAT,
        f"This store has format {found}, from a newer lonscape; this one reads format {FORMAT}. "
        "Upgrade lonscape, or set LONSCAPE_HOME to another folder. Nothing was changed.",
    )
