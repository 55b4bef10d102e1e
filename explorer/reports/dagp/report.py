"""Puts the report together."""

from dataclasses import replace
from typing import Any

import numpy as np

from explorer.reports.dagp import figures, repeats, tables
from explorer.reports.dagp.claims import verdicts
from explorer.reports.dagp.results import Results
from explorer.reports.document import Block, Report, Section
from explorer.wording import count
from search.symbolic.dagp.settings import EDGE_RULES

_SOURCE = (
    "The claims are those of Đurasević, Jakobović, Martins, Picek and Wagner, Fitness Landscape Analysis "
    "of Dimensionally-Aware Genetic Programming Featuring Feynman Equations (PPSN 2020). DAGP is its local "
    "search over expressions that have the target's unit, and GP is tree-based genetic programming that "
    "ignores units. We have the paper's prose but not its tables or code, so its suite of 27 equations is "
    "a reconstruction, and the details that the prose leaves open are our readings."
)
_SEARCH_SETTINGS = {
    "max_starts": "Most starts",
    "max_exponent": "Largest exponent",
    "integers": "Integers",
    "max_size": "Size limit",
    "moves": "Moves",
    "replace_root": "Replacement at the root",
    "budget": "Budget of descended edges",
}
_GP_SETTINGS = {
    "runs": "GP runs",
    "budget": "GP budget",
    "function_set": "GP functions",
    "population": "GP population",
}


def dagp_report(results: Results, further: Results | None) -> Report:
    evaluations: list[Block] = [
        figures.evaluations_figure(results),
        tables.evaluations_table(results),
        *tables.as_stored_tables(results),
        tables.hits_table(results),
    ]
    sections = [
        Section("Verdicts", [_SOURCE, verdicts(results, further)]),
        Section("Equations", [tables.equations_table(results), *tables.unsearchable_tables(results)]),
        Section("Evaluations", evaluations),
        *(_network_sections(results) if len(results.networks) else []),
        *([Section("Further study", _further(further))] if further else []),
    ]
    title = "Dimensionally-aware search against genetic programming"
    return Report("dagp", title, _solved(results), _settings(results), sections)


def _network_sections(results: Results) -> list[Section]:
    return [
        Section("Metrics", [tables.metrics_table(results, rule) for rule in EDGE_RULES]),
        Section("Drawings", [figures.drawings_gallery(results, rule) for rule in EDGE_RULES]),
        Section("Distributions", [figures.distributions_gallery(results, rule) for rule in EDGE_RULES]),
        Section("Repeats", _repeats(results)),
    ]


def _solved(results: Results) -> str:
    dagp, gp = ((results.costs(table) < np.inf).sum() for table in (results.of(), results.gp))
    return (
        f"Of {count(len(results.equations), 'equation')}, DAGP solves {dagp['none']} without scaling and "
        f"{dagp['linear']} with linear scaling. GP solves {gp['none']} and {gp['linear']} in at least one "
        "run."
    )


def _settings(results: Results) -> dict[str, Any]:
    settings = {"Seed": str(results.seed), "Rows": sorted(set(results.gp["rows"].tolist()))}
    if len(results.networks):
        search = results.of("descended").iloc[0]
        settings["Seeds"] = results.networks["seed"].nunique()
        settings |= {title: search[name] for name, title in _SEARCH_SETTINGS.items()}
    return settings | {title: results.gp[name].iloc[0] for name, title in _GP_SETTINGS.items()}


def _repeats(results: Results) -> list[Block]:
    networks = repeats.repeated_networks(results)
    if networks.empty:
        return [
            "Each landscape is of one sample of rows, so a difference between two may be luck. Add --seed "
            "0..29 to repeat them on fresh rows, for medians and intervals. Measurements also need --rows, "
            "to draw from them."
        ]
    medians = repeats.medians_table(networks)
    return [
        "Each repeat draws fresh rows. The other sections show the first seed, but for the distributions.",
        *(figures.repeats_figure(medians.rows, metric) for metric in ("nodes", "clustering", "hits")),
        medians,
        repeats.effects_table(networks),
        repeats.every_repeat_table(networks),
    ]


def _further(results: Results) -> list[Block]:
    return [
        "Every other Feynman equation that has no trigonometric function. Many need a root, an exponential "
        f"or a logarithm, which neither method has. {_solved(results)}",
        figures.evaluations_figure(results, "further-evaluations"),
        tables.evaluations_table(results, "further-evaluations"),
        replace(tables.equations_table(results, "further-equations"), folded=True),
        tables.hits_table(results, "further-hits"),
        replace(tables.metrics_table(results, "visited", "further-metrics"), folded=True),
        *tables.unsearchable_tables(results, "further-unsearchable"),
    ]
