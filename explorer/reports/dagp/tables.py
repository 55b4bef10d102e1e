"""The paper's tables."""

import numpy as np
import pandas as pd

from explorer.reports.dagp.results import SCALINGS, Results
from explorer.reports.document import Table
from search.network.model import Properties

IDENTITY = ["equation", "scaling", "edge_rule", "seed"]
COUNTS = ["starts", "solutions", "evaluations", "evaluations_to_hit", "best_fitness"]
# With the paper's symbols.
METRIC_HEADINGS = {
    "nodes": "nᵥ",
    "edges": "nₑ",
    "clustering": "C",
    "random_clustering": "Cᵣ",
    "path_length": "ℓ",
    "random_path_length": "ℓᵣ",
    "connected": "π",
    "components": "S",
    "hits": "Hits",
}
_MORE_METRICS = [
    *("random_clustering_spread", "random_components", "random_connected"),
    *("largest_component_share", "largest_component_path_length", "hits_by_mse"),
]
_SAMPLING = ["sampled", "sample_population", "edge_coverage", "outside_share", "name"]
_RULES = {
    "visited": "Two basins are joined when a visited solution of one has a visited neighbour in the other.",
    "descended": "Every neighbour of a visited solution is followed to its optimum. "
    "Outside is the share that end at an optimum that the network lacks. A sample of the neighbours can "
    "only miss edges, so the whole network may have fewer components.",
}


def sampling(network: Properties | pd.Series) -> str | None:
    """What was sampled of a network, if anything."""
    parts = []
    if network["starts"] < network["sample_population"]:
        parts.append(f"{network['starts']:,} of {network['sample_population']:,} starts")
    if network["edge_coverage"] < 1:
        percentage = np.format_float_positional(100 * network["edge_coverage"], 2, fractional=False, trim="-")
        parts.append(f"{percentage.replace('100', '99')}% of neighbours")
    return ", ".join(parts) or None


def equations_table(results: Results, name: str = "equations") -> Table:
    # GP has a batch even where the local search has no start.
    problems = results.gp.drop_duplicates("equation").set_index("equation").loc[results.equations]
    units = [
        [f"{label} [{unit}]" for label, unit in zip(labels, units, strict=True)]
        for labels, units in zip(problems["column_labels"], problems["column_units"], strict=True)
    ]
    rows = problems[["title"]].assign(
        formula=problems["formula"].astype(object).fillna(problems["source_file"]),
        variables=[len(each) - 1 for each in units],
        inputs=[", ".join(each[:-1]) for each in units],
        target=[each[-1] for each in units],
        rows=problems["rows"],
        monomials=results.by_scaling(results.of(), "sample_population").max(axis=1),
    )
    shown = ["equation", "title", "formula", "inputs", "target", "monomials"]
    return Table(
        name,
        "The equations",
        rows.reset_index(),
        "Monomials are the products of powers that have the target's unit: the starts of the local search.",
        {column: column.capitalize() for column in shown},
    )


def evaluations_table(results: Results, name: str = "evaluations") -> Table:
    dagp = results.by_scaling(results.of(), "evaluations_to_hit")
    gp, successes = (results.by_scaling(results.gp, column) for column in ("evaluations_to_hit", "successes"))
    columns: dict[str, pd.Series] = {}
    headings = {"equation": "Equation"}
    for scaling, words in SCALINGS.items():
        columns |= {
            f"dagp_{scaling}": dagp[scaling],
            f"gp_{scaling}": gp[scaling],
            f"gp_{scaling}_successes": successes[scaling],
        }
        headings |= {
            f"dagp_{scaling}": f"DAGP, {words}",
            f"gp_{scaling}": f"GP, {words}",
            f"gp_{scaling}_successes": "GP hits",
        }
    remarks = {
        row["equation"]: f"sampled: {sampling(row)}" for _, row in results.of().iterrows() if row["sampled"]
    }
    remarks |= dict.fromkeys(results.unsearchable, "DAGP has no start")
    runs, budget = results.gp[["runs", "budget"]].iloc[0]
    rows = pd.DataFrame(columns).assign(gp_runs=runs, remark=pd.Series(remarks, dtype="str"))
    return Table(
        name,
        "Evaluations to a hit",
        rows.reset_index(),
        "A dash is no hit. DAGP: the position of the first hit, with the starts taken in order. GP: the "
        f"evaluations of all {runs:,} runs, of at most {budget:,} each, divided by the number of runs that "
        "hit.",
        headings | ({"remark": "Remark"} if remarks else {}),
    )


def hits_table(results: Results, name: str = "hits") -> Table:
    shared = ["equation", "scaling", "best_fitness", "best_expression"]
    dagp = results.of()[[*shared, "hits", "hits_by_mse", "sampled"]]
    gp = results.gp[[*shared, "successes", "successes_by_mse", "runs"]]
    sides = [
        side.set_index(["equation", "scaling"])
        .rename(columns={"best_fitness": "best_error"})
        .add_prefix(prefix)
        for side, prefix in [(dagp, "dagp_"), (gp, "gp_")]
    ]
    return Table(
        name,
        "Hits by the relative error and by the raw MSE",
        sides[1].join(sides[0])[[*sides[0], *sides[1]]].reset_index(),
        "A hit has MSE / var(y) below 1e-9. The paper applies that threshold to the MSE itself, which "
        "depends on the units. DAGP counts optima, and GP counts runs. The CSV file has the best "
        "expressions too.",
        {
            "equation": "Equation",
            "scaling": "Scaling",
            "dagp_best_error": "DAGP error",
            "dagp_hits": "Hits",
            "dagp_hits_by_mse": "By MSE",
            "dagp_sampled": "Sampled",
            "gp_best_error": "GP error",
            "gp_successes": "Hits",
            "gp_successes_by_mse": "By MSE",
        },
        folded=True,
    )


def metrics_table(results: Results, rule: str, name: str = "metrics") -> Table:
    networks = results.of(rule)
    rows = networks[[*IDENTITY, *COUNTS, *METRIC_HEADINGS, *_MORE_METRICS, *_SAMPLING]]
    outside = {"outside_share": "Outside"} if rule == "descended" else {}
    return Table(
        f"{name}-{rule}",
        f"Network metrics with {rule} edges",
        rows.assign(sample=[sampling(row) or "no" for _, row in networks.iterrows()]),
        "nᵥ optima, nₑ edges, C clustering, ℓ mean shortest path (a dash if disconnected), π connected, "
        f"S components; ᵣ marks the mean of random graphs of the same size. {_RULES[rule]}",
        {"equation": "Equation", "scaling": "Scaling"} | METRIC_HEADINGS | outside | {"sample": "Sampled"},
    )


def unsearchable_tables(results: Results, name: str = "unsearchable") -> list[Table]:
    rows = pd.DataFrame(results.unsearchable.items(), columns=["equation", "reason"])
    headings = {"equation": "Equation", "reason": "Reason"}
    title, caption = "Equations on which DAGP has no start", "They count as not solved by DAGP."
    return [Table(name, title, rows, caption, headings, folded=True)] if len(rows) else []


def as_stored_tables(results: Results) -> list[Table]:
    headings = {
        "name": "Landscape",
        "operators": "Operators",
        "scaling": "Scaling",
        "evaluations_to_hit": "Evaluations to a hit",
        "best_fitness": "Error",
        "nodes": "Optima",
        "hits": "Hits",
        "sampled": "Sampled",
        "law": "Law",
    }
    rows = pd.DataFrame(results.own).reindex(columns=[*headings, "best_expression"])
    caption = (
        "The landscapes that you stored. Everywhere else in this report, DAGP has the paper's operators."
    )
    return [Table("as-stored", "Your own searches", rows, caption, headings)] if len(rows) else []
