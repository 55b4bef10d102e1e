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
            if len(landscapes) > 1:
                _line(landscape["name"], "dim")
            print_law(landscape)
    elif with_laws := [landscape for landscape in landscapes if landscape.get("law")]:
        output.print()
        rows = [[each["name"], each["hits"] > 0, each["law_error"], each["law"]] for each in with_laws]
        print_table(["name", "hit", "error", "law"], rows)


def print_law(landscape: dict[str, Any]) -> None:
    """The law of a symbolic landscape and, where that is no hit, the front that it was chosen from."""
    if not landscape.get("law"):
        from ingest.recipes.symbolic_stored import best_as_law

        landscape = landscape | best_as_law(landscape)
    error = "" if landscape.get("law_error") is None else f", with error {cell(landscape['law_error'])}"
    if landscape.get("front_laws"):
        _line("No hit. The best expression of each size, where the error is the MSE over the variance:")
        _print_front(landscape)
        _line(f"The recommended law (*){error}:")
    else:
        _line(f"A hit{error}:" if landscape["hits"] else f"No hit. The best expression{error}:")
    _line(f"  {landscape['law']}", "bold")
    if landscape.get("law_latex"):
        _line(f"  LaTeX: {landscape['law_latex']}")
    if landscape.get("law_coefficients"):
        _line(f"  With standard errors: {';  '.join(landscape['law_coefficients'])}")


def _print_front(landscape: dict[str, Any]) -> None:
    columns = {
        "": ["*" * (each == landscape["law_expression"]) for each in landscape["front_expressions"]],
        "size": landscape["front_sizes"],
        "error": landscape["front_errors"],
    }
    if held_out_rows := landscape.get("held_out_rows"):
        columns[f"on {held_out_rows:,} held out"] = landscape["front_held_out_errors"]
    if misses := landscape.get("front_relative_misses"):
        columns["median miss, %"] = [float(f"{100 * miss:.2g}") for miss in misses]
    columns["expression"] = landscape["front_laws"]
    print_table(list(columns), list(zip(*columns.values(), strict=True)))


def _line(text: str, style: str | None = None) -> None:
    output.print(cell(text), style=style, soft_wrap=True)
