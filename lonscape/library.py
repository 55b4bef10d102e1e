"""The store, from Python. Each call connects afresh, so an idle notebook does not keep the server alive."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from ingest.cli.library import opened_store
from ingest.exports.stored import export_stored
from ingest.plan import Plan, Study
from lonscape.messages import reworded_errors
from lonscape.results import Collection, Landscape, summary_table
from search.errors import LonscapeError

if TYPE_CHECKING:
    import py2neo


@reworded_errors()
def landscapes() -> pd.DataFrame:
    """The metrics and settings of every stored landscape, by name."""
    with opened_store() as store:
        return summary_table(store.list_landscapes())


@reworded_errors()
def studies() -> pd.DataFrame:
    """The settings of every stored study, by name."""
    with opened_store() as store:
        return summary_table(store.list_studies())


@reworded_errors()
def load(name: str) -> Landscape | Collection:
    """A stored landscape, or the landscapes of a stored study, whose tables are read when first needed."""
    with opened_store() as store:
        for study in store.list_studies():
            if study["name"] == name:
                members = [Landscape(each) for each in store.list_landscapes(study=name)]
                return Collection(members, Plan([], Study(name, study)))
        content = store.load_landscape(name)
    return Landscape(content.properties, content)


@reworded_errors()
def export(name: str, file: str | Path, *, edges: str = "both", replace: bool = False) -> list[Path]:
    """Write a stored landscape, or a study's runs, as `lonscape export` does. Return the files."""
    with opened_store() as store:
        return export_stored(store, name, Path(file).expanduser(), edges=edges, replace=replace)


@reworded_errors()
def delete(name: str) -> None:
    """Delete a landscape, or a study with its landscapes and runs."""
    with opened_store() as store:
        store.delete(name)


@reworded_errors()
def query(
    cypher: str, parameters: Mapping[str, Any] | None = None, /, *, write: bool = False, **named: Any
) -> pd.DataFrame:
    """Run Cypher, read-only unless `write` is set. Parameters are a mapping, keywords, or both.

    A node or a relationship in a cell is a dict of its properties.
    """
    given = {**(parameters or {}), **named}
    values = {key: value.tolist() if hasattr(value, "tolist") else value for key, value in given.items()}
    with opened_store() as store:
        result = store.query(cypher, values, write=write)
    return pd.DataFrame(result.records(), columns=result.columns)


@reworded_errors()
def replay(landscape: Landscape | str, algorithm: str | Callable[..., Any], seed: int) -> Any:
    """Repeat one run of a stored Gaussian study, and return every point that it evaluated."""
    from ingest.recipes.replay import replay_run

    name = landscape.name if isinstance(landscape, Landscape) else landscape
    with opened_store() as store:
        return replay_run(store, name, algorithm, seed)


@reworded_errors()
def py2neo_graph() -> "py2neo.Graph":
    """A py2neo `Graph` on the store, whose server is started if need be. Unlike `query`, it can write."""
    try:
        import py2neo
    except ImportError:
        raise LonscapeError("py2neo is not installed. Install lonscape with its `py2neo` extra.") from None
    with opened_store() as store:
        address = store.connection.address
        # py2neo's routing predates Neo4j 5, so it talks to the named server itself.
        uri = address.uri.replace("neo4j", "bolt", 1) if address.uri.startswith("neo4j") else address.uri
        return py2neo.Graph(uri, name=address.database, auth=(address.user, address.password))
