"""`lonscape explore`."""

from importlib import resources
from typing import Annotated

import typer

from ingest.cli.root import app


@app.command()
def explore(
    port: Annotated[
        int | None,
        typer.Option(
            min=1, max=65535, help="The port to listen on.", show_default="the first free from 8501"
        ),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open a browser, where there is a display.")] = True,
) -> None:
    """Open the explorer. It listens on this machine only."""
    from streamlit.web import cli

    arguments = ["run", str(resources.files("explorer") / "app.py")]
    if port:
        arguments.append(f"--server.port={port}")
    if not browser:
        arguments.append("--server.headless=true")
    cli.main(arguments, prog_name="streamlit")
