"""The application that each command module adds itself to."""

import typer

from ingest.cli.ingesting import ingest_app

app = typer.Typer(
    help="Explore fitness landscapes as local optima networks in Neo4j.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(ingest_app, name="ingest")
