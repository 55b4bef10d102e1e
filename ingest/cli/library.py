"""`list`, `show`, `query` and `delete`."""

import json
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ingest.cli.root import app
from ingest.cli.summary import print_landscapes
from ingest.cli.terminal import JsonOption, cell, output, print_json, print_table, say, terminal_progress
from search.errors import require

if TYPE_CHECKING:
    from ingest.store import Store

# Laying out a table takes about a millisecond a row, so longer results are printed with tabs.
_MOST_ROWS_IN_A_TABLE = 1_000


@contextmanager
def opened_store() -> Iterator["Store"]:
    from ingest.store import open_store

    with terminal_progress() as progress:
        store = open_store(progress)
    with store:
        yield store


def _quickly_opened_store() -> AbstractContextManager["Store"]:
    """For commands that send plain values. Importing what the driver can do without doubles their time."""
    unneeded = [name for name in ("numpy", "pandas", "pyarrow") if name not in sys.modules]
    sys.modules.update(dict.fromkeys(unneeded))  # type: ignore[arg-type]  # None fails an import at once.
    try:
        import neo4j  # noqa: F401
    finally:
        for name in unneeded:
            del sys.modules[name]
    return opened_store()


@app.command("list")
def list_stored(
    everything: Annotated[bool, typer.Option("--all", help="List each study's landscapes too.")] = False,
    only_studies: Annotated[bool, typer.Option("--studies", help="List the studies alone.")] = False,
    as_json: JsonOption = False,
) -> None:
    """List what is stored. With --json: every landscape, or with --studies every study."""
    from ingest.cli.showing import study_status

    with _quickly_opened_store() as store:
        studies = store.list_studies()
        landscapes = [] if only_studies else store.list_landscapes(in_studies=everything or as_json)
    if as_json:
        print_json(studies if only_studies else landscapes)
        return
    if landscapes:
        print_landscapes(landscapes)
    if landscapes and studies:
        output.print()
    if studies:
        keys = ("name", "kind", "stored_landscapes", "stored_runs")
        rows = [[*map(study.get, keys), study_status(study)] for study in studies]
        print_table(["study", "kind", "landscapes", "runs", "status"], rows)
    elif only_studies:
        say("No study is stored. Try: lonscape ingest study --sweep ratio")
    elif not landscapes:
        say("Nothing is stored. Try: lonscape ingest equation I.27.6")


@app.command()
def show(
    name: Annotated[str, typer.Argument(help="A landscape or a study.")],
    optima: Annotated[int, typer.Option(min=0, help="How many of the best optima to list.")] = 5,
    explain: Annotated[bool, typer.Option("--explain", help="Define each metric.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Describe a landscape or a study."""
    from ingest.cli.showing import show_landscape, show_study

    with _quickly_opened_store() as store:
        study = next((each for each in store.list_studies() if each["name"] == name), None)
        found = study or store.find_landscapes([name]).get(name)
        if not found:
            raise store.not_stored(name)
        if as_json:
            print_json([found])
        elif study:
            show_study(store, study)
        else:
            show_landscape(store, found, optima=optima, explain=explain)


@app.command()
def query(
    cypher: Annotated[str, typer.Argument(help="One statement, or - to read it from standard input.")],
    parameters: Annotated[
        list[str] | None,
        typer.Option(
            "--param", metavar="KEY=VALUE", help="A value for $KEY: JSON, such as 3 or true, or else text."
        ),
    ] = None,
    write: Annotated[bool, typer.Option("--write", help="Let the query change the database.")] = False,
    as_json: JsonOption = False,
) -> None:
    """Run Cypher, read-only unless --write is given. There is no limit on time or rows."""
    values = dict(map(_parameter, parameters or ()))
    with _quickly_opened_store() as store:
        result = store.query(sys.stdin.read() if cypher == "-" else cypher, values, write=write)
    records = result.records()
    if as_json:
        print_json(records)
    elif len(records) > _MOST_ROWS_IN_A_TABLE:
        lines = [result.columns, *(record.values() for record in records)]
        sys.stdout.writelines("\t".join(map(_field, line)) + "\n" for line in lines)
    elif records:
        print_table(result.columns, [list(record.values()) for record in records])
    elif result.columns:
        say("No rows.")
    if write:
        changes = [f"{name.replace('_', ' ')}: {count:,}" for name, count in result.changes.items()]
        say(f"{', '.join(changes).capitalize() or 'Nothing changed'}.")


def _field(value: Any) -> str:
    """Output this long is read by programs, so numbers keep all their digits."""
    if isinstance(value, float | list | dict):
        return json.dumps(value)
    return " ".join(cell(value).split())


def _parameter(given: str) -> tuple[str, Any]:
    key, equals, text = given.partition("=")
    require(key.strip() and equals, f"--param takes KEY=VALUE, as in name=I.27.6/linear, not {given!r}.")
    try:
        value = json.loads(text)
    except ValueError:
        value = text
    return key.strip().removeprefix("$"), value


@app.command()
def delete(
    name: Annotated[str, typer.Argument(help="A landscape, or a study with its landscapes and runs.")],
) -> None:
    """Delete a landscape or a study."""
    with _quickly_opened_store() as store, terminal_progress() as progress, progress.task(f"Deleting {name}"):
        what = store.delete(name)
    say(f"Deleted the {what} {name}.")
