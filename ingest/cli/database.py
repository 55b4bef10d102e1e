"""The `db` commands."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from ingest.cli.library import opened_store
from ingest.cli.root import app
from ingest.cli.terminal import JsonOption, cell, output, print_json, say, terminal_progress
from ingest.server.settings import external_address
from search.errors import require

if TYPE_CHECKING:
    from ingest.server.private import PrivateServer

database_app = typer.Typer(help="Control the private Neo4j server.", no_args_is_help=True)
app.add_typer(database_app, name="db")


def _private_server() -> "PrivateServer":
    from ingest.server.private import PrivateServer

    require(
        not external_address(),
        "LONSCAPE_NEO4J_URI names a server of your own, which lonscape does not control. Use that server's "
        "tools, such as neo4j-admin, or unset the variable to work on the private database.",
    )
    return PrivateServer()


@database_app.command()
def start(as_json: JsonOption = False) -> None:
    """Start the server now. Any command that needs it does so too."""
    _private_server()
    with opened_store():
        status(as_json)


@database_app.command()
def stop() -> None:
    """Stop the server. It also stops by itself once nothing has used it for a while."""
    server = _private_server()
    with terminal_progress() as progress, progress.task("Stopping the database"):
        was_running = server.stop()
    say("Stopped the database." if was_running else "The database was not running.")


@database_app.command()
def status(as_json: JsonOption = False) -> None:
    """Say whether the server runs, and how to connect another client to it."""
    facts = _external_status() if external_address() else _private_status(_private_server())
    if as_json:
        print_json([facts])
        return
    if facts.pop("running"):
        lines = ["The database is running.", *(f"  {k.replace('_', ' '):<14}{v}" for k, v in facts.items())]
    else:
        lines = [f"The database in {facts['folder']} is not running. It starts when a command needs it."]
    if "password_file" in facts:
        lines += [
            "Connect any Bolt client with those details. For example, in Python:",
            "  import neo4j, pathlib",
            f"  password = pathlib.Path({facts['password_file']!r}).read_text()",
            f"  driver = neo4j.GraphDatabase.driver({facts['uri']!r}, auth=({facts['user']!r}, password))",
        ]
    output.print(cell("\n".join(lines)), soft_wrap=True)


def _external_status() -> dict[str, Any]:
    with opened_store() as store:
        address = store.connection.address
    return {"running": True, "uri": address.uri, "user": address.user, "database": address.database}


def _private_status(server: "PrivateServer") -> dict[str, Any]:
    process = server.process()
    if not process:
        return {"running": False, "folder": str(server.folder)}
    address = server.address()
    return {
        "running": True,
        "uri": address.uri,
        "user": address.user,
        "password_file": str(server.password_file),
        "database": address.database,
        "folder": str(server.folder),
        "process": process.pid,
    }


@database_app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="The file to write, or a folder to write lonscape.dump in.")],
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite the file if it exists.")] = False,
) -> None:
    """Write the whole store to one file. The server pauses meanwhile, and other commands wait."""
    from ingest.server.backups import back_up

    server = _private_server()
    with terminal_progress() as progress:
        written = back_up(server, file, progress, replace=replace)
    say(f"Wrote {written} ({written.stat().st_size / 1e6:.1f} MB).")


@database_app.command()
def restore(
    file: Annotated[Path, typer.Argument(help="What `lonscape db backup` wrote.")],
    replace: Annotated[bool, typer.Option("--replace", help="Discard all that is stored now.")] = False,
) -> None:
    """Make the store a copy of a backup."""
    from ingest.server.backups import backup_file, restoring
    from ingest.store import open_store

    server = _private_server()
    source = backup_file(file)
    require(source.is_file(), f"There is no file {source}. Name one that `lonscape db backup` wrote.")
    with terminal_progress() as progress, server.locked(progress):
        if server.has_data() and not replace:
            with open_store(progress) as store:
                require(
                    store.is_empty(),
                    f"The store in {server.folder} is not empty. Add --replace to discard what it holds, or "
                    "set LONSCAPE_HOME to another folder to restore beside it.",
                )
        with restoring(server, source, progress), open_store(start=False) as store:
            landscapes, studies = store.list_landscapes(), store.list_studies()
    say(f"Restored {source}. Landscapes: {len(landscapes):,}. Studies: {len(studies):,}.")
