"""`ingest equation`, `formula`, `equations` and `data`, and `lonscape catalogue`."""

import inspect
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, TypeVar

import typer

from ingest.cli.ingesting import NameOption, ingest_command
from ingest.cli.laws import print_results
from ingest.cli.root import app
from ingest.cli.terminal import JsonOption, print_json, print_table
from search.errors import require

if TYPE_CHECKING:
    from ingest.plan import Plan

_SEARCH, _PAPER = "Searching", "What the paper fixed"
Command = TypeVar("Command", bound=Callable[..., Any])


def search_options(
    *, scaling: str = "both", operators: str = "paper", rows: str = "100", only: Sequence[str] = ()
) -> Callable[[Command], Command]:
    """Put the options of `symbolic_options.Options` in place of a command's `**options`."""

    def option(
        kind: Any, text: str, default: str | bool, *flags: str, panel: str = _SEARCH, **more: Any
    ) -> Any:
        return Annotated[
            kind | None, typer.Option(*flags, help=text, show_default=default, rich_help_panel=panel, **more)
        ]

    options = {
        "scaling": option(
            str, "Score an expression T as it is, or as a + b·T.", scaling, metavar="none|linear|both"
        ),
        "operators": option(
            str, "The paper's + − × ÷, or roots and functions too.", operators, metavar="paper|extended"
        ),
        "seed": option(str, "Seeds the rows and the search. A range repeats both.", "0", metavar="N|A..B"),
        "rows": option(int, "Rows to sample.", rows, metavar="N"),
        "max_starts": option(str, "The most monomials to start from.", "500; extended: 8", metavar="N|all"),
        "edges": option(
            str, "Link basins by visited neighbours, or follow all.", "visited", metavar="visited|descended"
        ),
        "evaluations": option(
            int, "The budget of the extended search or of descended edges.", False, metavar="N"
        ),
        "constants": option(
            list[str],
            'Add a constant: G, c, h, k_B… or "rho=997 kg/m^3".',
            False,
            "--constant",
            metavar="NAME",
        ),
        "free_units": option(bool, "Let fitted coefficients carry units.", False, "--free-units"),
        "max_exponent": option(int, "Monomials have exponents up to ± this.", "3", panel=_PAPER, metavar="N"),
        "integers": option(
            str, "What a move multiplies or divides by.", "-3..3", panel=_PAPER, metavar="A..B|LIST"
        ),
        "max_size": option(int, "The most nodes in a tree.", "42", panel=_PAPER, metavar="N"),
        "moves": option(
            str, "Any of replace, multiply, divide, add, subtract.", "all", panel=_PAPER, metavar="LIST"
        ),
        "replace_root": option(
            bool, "Let a monomial replace a whole tree.", False, "--replace-root", panel=_PAPER
        ),
        "name": NameOption,
    }

    def add(command: Command) -> Command:
        *own, _ = inspect.signature(command).parameters.values()
        keyword = inspect.Parameter.KEYWORD_ONLY
        added = [
            inspect.Parameter(key, keyword, default=None, annotation=options[key]) for key in only or options
        ]
        command.__signature__ = inspect.Signature([*own, *added])  # type: ignore[attr-defined]
        command.__annotations__ |= {each.name: each.annotation for each in added}
        return command

    return add


@ingest_command("equation", present=print_results)
@search_options()
def equation(
    ids: Annotated[
        list[str],
        typer.Argument(metavar="ID...", help="Ids such as I.27.6, or the suites paper, feynman, bonus."),
    ],
    **options: Any,
) -> "Plan":
    """Equations from the Feynman catalogue."""
    from ingest.recipes.symbolic import plan_equations

    return plan_equations(ids, **options)


@ingest_command("formula", present=print_results)
@search_options(scaling="linear", operators="extended")
def formula(
    formula: Annotated[str, typer.Argument(help='Such as "F = m*a".')],
    variables: Annotated[
        list[str] | None,
        typer.Option(
            "--var", metavar="TEXT", help='Each variable, as "m \\[kg] 1..5", and the target, as "F \\[N]".'
        ),
    ] = None,
    **options: Any,
) -> "Plan":
    """Your own formula, with its units and ranges."""
    from ingest.recipes.symbolic import plan_formula

    return plan_formula(formula, variables=variables or (), **options)


@ingest_command("equations", present=print_results)
@search_options(scaling="linear", operators="extended")
def equations(
    file: Annotated[Path, typer.Argument(help="TOML, or a table in the style of the Feynman database.")],
    units: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The units of a table's variables.")
    ] = None,
    only: Annotated[
        list[str] | None, typer.Option(metavar="ID", help="Take this equation; repeat for more.")
    ] = None,
    **options: Any,
) -> "Plan":
    """A file of your own equations."""
    from ingest.recipes.symbolic import plan_equation_file

    return plan_equation_file(file, units=units, only=only or (), **options)


@ingest_command("data", present=print_results)
@search_options(scaling="linear", operators="extended", rows="all")
def data(
    file: Annotated[
        Path, typer.Argument(help='CSV, TSV, space-separated or xlsx, with headings like "mass \\[kg]".')
    ],
    target: Annotated[
        str | None, typer.Option(metavar="COLUMN", help="What to predict.", show_default="the last")
    ] = None,
    units: Annotated[
        list[str] | None,
        typer.Option(
            "--unit", metavar="COLUMN=UNIT", help='A column\'s unit. "*=1" makes the rest pure numbers.'
        ),
    ] = None,
    ignore: Annotated[list[str] | None, typer.Option(metavar="COLUMN", help="Leave a column out.")] = None,
    sheet: Annotated[str | None, typer.Option(metavar="NAME", help="The sheet of a workbook.")] = None,
    decimal: Annotated[
        str | None, typer.Option(metavar="point|comma", help="The decimal mark, where 1.200 could be either.")
    ] = None,
    **options: Any,
) -> "Plan":
    """Your own measurements: find the law behind them."""
    from ingest.recipes.symbolic import plan_data

    by_column: dict[str, str] = {}
    for given in units or ():
        column, _, unit = (part.strip() for part in given.rpartition("="))
        require(column and unit, f'--unit takes COLUMN=UNIT, as in "mass=kg", not {given!r}.')
        require(by_column.setdefault(column, unit) == unit, f"--unit gives {column} two units. Keep one.")
    return plan_data(
        file, target=target, units=by_column, ignore=ignore or (), sheet=sheet, decimal=decimal, **options
    )


@app.command()
def catalogue(
    ids: Annotated[
        list[str] | None, typer.Argument(metavar="\\[ID]...", help="Ids or suites.", show_default="all")
    ] = None,
    as_json: JsonOption = False,
) -> None:
    """List the Feynman equations that `ingest equation` knows."""
    from search.symbolic.catalogue import describe

    entries = describe(ids or ["feynman", "bonus"])
    if as_json:
        print_json(entries)
    else:
        columns = ["id", "title", "formula", "variables" if ids and len(entries) <= 10 else "suites"]
        print_table(columns, [[entry[column] for column in columns] for entry in entries])
