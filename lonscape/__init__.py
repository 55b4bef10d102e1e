"""Fitness landscapes as local optima networks.

Compute one with the function that is named as its `lonscape ingest` command, such as `nk` or `data`.
`load`, `landscapes`, `studies`, `export`, `delete` and `query` work on the store.
"""

from importlib import import_module
from typing import Any

# Nothing is imported until it is used, since the command starts from this package too.
_RECIPES = {
    "equation": "symbolic.plan_equations",
    "equations": "symbolic.plan_equation_file",
    "formula": "symbolic.plan_formula",
    "data": "symbolic.plan_data",
    "gp": "gp.plan_gp",
    "msg": "gaussians.plan_msg",
    "study": "gaussians.plan_study",
    "table": "discrete.plan_table",
    "nk": "discrete.plan_nk",
    "network": "imported.plan_network",
    "function": "function.plan_function",
}
_HOMES = {
    "LonscapeError": "search.errors",
    **dict.fromkeys(["Landscape", "Collection"], "lonscape.results"),
    **dict.fromkeys(
        ["load", "landscapes", "studies", "export", "delete", "query", "replay", "py2neo_graph"],
        "lonscape.library",
    ),
}

__all__ = [*_RECIPES, *_HOMES]


def __getattr__(name: str) -> Any:
    if name in _RECIPES:
        from lonscape.computing import computing

        module, planner = _RECIPES[name].split(".")
        found = computing(name, getattr(import_module(f"ingest.recipes.{module}"), planner))
    elif name in _HOMES:
        found = getattr(import_module(_HOMES[name]), name)
    else:
        raise AttributeError(f"module 'lonscape' has no attribute {name!r}")
    globals()[name] = found
    return found


def __dir__() -> list[str]:
    return __all__
