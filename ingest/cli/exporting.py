"""`export`."""

from pathlib import Path
from typing import Annotated, Literal

import typer

from ingest.cli.library import opened_store
from ingest.cli.root import app
from ingest.cli.terminal import say


@app.command()
def export(
    name: Annotated[str, typer.Argument(help="A landscape, or a study for its runs.")],
    file: Annotated[Path, typer.Argument(help="Ends in .graphml, .gexf, .csv or .zip.")],
    edges: Annotated[
        Literal["both", "transition", "escape"], typer.Option(help="Which edges to write.")
    ] = "both",
    replace: Annotated[bool, typer.Option("--replace", help="Overwrite files that exist.")] = False,
) -> None:
    """Write a landscape as GraphML, GEXF, CSV files, or a zip archive of every table."""
    from ingest.exports.stored import export_stored

    with opened_store() as store:
        written = export_stored(store, name, file, edges=edges, replace=replace)
    say(f"Wrote {', '.join(map(str, written))}.")
