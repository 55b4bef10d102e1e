"""The options that say whether fitness is minimised or maximised."""

from typing import Annotated

import typer

from search.errors import require

MinimiseOption = Annotated[bool, typer.Option("--minimise", "--minimize", help="Lower fitness is better.")]
MaximiseOption = Annotated[bool, typer.Option("--maximise", "--maximize", help="Higher fitness is better.")]


def is_maximised(*, minimise: bool, maximise: bool) -> bool:
    require(
        minimise != maximise,
        "Is lower or higher fitness better? Give either --minimise or --maximise.",
    )
    return maximise
