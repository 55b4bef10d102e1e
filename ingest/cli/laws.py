"""What the symbolic commands print: the table of landscapes, then the law that each found."""

from typing import TYPE_CHECKING, Any

from ingest.cli.summary import print_landscapes
from ingest.cli.terminal import cell, output, print_table

if TYPE_CHECKING:
    from ingest.plan import Plan

# With more landscapes than this, each law is one row of a table.
_MOST_IN_FULL = 4


def print_results(_: "Plan", landscapes: list[dict[str, Any]]) -> None:
    print_landscapes(landscapes)
    if len(landscapes) <= _MOST_IN_FULL:
        for landscape in landscapes:
            output.print()
            print_law(landscape)
    elif with_laws := [landscape for landscape in landscapes if landscape.get("law")]:
        output.print()
        rows = [[each["name"], each["hits"] > 0, each["law_error"], each["law"]] for each in with_laws]
        print_table(["name", "hit", "error", "law"], rows)


def print_law(landscape: dict[str, Any]) -> None:
    """The law of a symbolic landscape and, where that is no hit, the front that it was chosen from."""
    name, hit = landscape["name"], landscape["hits"] > 0
    if not landscape.get("law"):
        target = landscape["columns"][-1]
        _line(
            f"{name}: {'a hit' if hit else 'no hit; the best'} is {target} = {landscape['best_expression']}"
        )
        return
    if hit:
        _line(f"{name}: a hit, with error {cell(landscape['law_error'])}")
    else:
        _line(f"{name}: no hit. The best expressions of each size, with the recommended law marked *")
        _print_front(landscape)
    _line(f"  {landscape['law']}", "bold")
    _line(f"  LaTeX: {landscape['law_latex']}")


def _print_front(landscape: dict[str, Any]) -> None:
    held_out_rows = landscape.get("held_out_rows")
    columns = {
        "": ["*" * (each == landscape["law_expression"]) for each in landscape["front_expressions"]],
        "size": landscape["front_sizes"],
        "error": landscape["front_errors"],
        **(
            {f"on {held_out_rows:,} held-out rows": landscape["front_held_out_errors"]}
            if held_out_rows
            else {}
        ),
        "expression": landscape["front_laws"],
    }
    print_table(list(columns), list(zip(*columns.values(), strict=True)))
    _line(f"Recommended, with error {cell(landscape['law_error'])} (MSE over the target's variance):")


def _line(text: str, style: str | None = None) -> None:
    output.print(cell(text), style=style, soft_wrap=True)
