"""The measurement behind each claim, given the results and the networks of one seed and edge rule."""

from collections.abc import Callable, Iterable, Sequence

import numpy as np
import pandas as pd
from scipy.stats import binomtest

from explorer.reports.dagp.results import DISTRIBUTED, SCALINGS, Results
from explorer.reports.document import cell_text
from explorer.wording import title
from search.statistics import CONFIDENCE, FEWEST_TO_TEST, sign_test, signed_rank_p_value
from search.symbolic import catalogue

# What was measured, and whether each part of the test passed; None if a sample leaves that open.
Finding = tuple[str, Sequence[bool] | None]

SUITE = catalogue.suites()["paper"]
CLUSTERED = ["I.13.4", "I.18.4"]
_UNSOLVED = ["I.8.14", "I.13.4", "I.18.4", "II.15.4"]
_TOO_FEW = f"Fewer than {FEWEST_TO_TEST} equations to compare.", ()


def listed(names: Iterable[str]) -> str:
    return ", ".join(names) or "none"


def _each(networks: pd.DataFrame, describe: Callable[[pd.Series], str]) -> str:
    lines = (
        f"{row['equation']}, {SCALINGS[row['scaling']]}: {describe(row)}." for _, row in networks.iterrows()
    )
    return " ".join(lines)


def _hits_of_single_nodes(results: Results, networks: pd.DataFrame) -> pd.DataFrame:
    return results.by_scaling(networks, "hits")[(results.by_scaling(networks, "nodes") == 1).all(axis=1)]


def single_nodes(results: Results, networks: pd.DataFrame) -> Finding:
    hits = _hits_of_single_nodes(results, networks)["linear"]
    measured = f"{len(hits)} are a single node, and with scaling {hits.sum():.0f} of them are hits."
    return measured, [len(hits) == 13, len(hits) > 0 and hits.all()]


def single_nodes_unscaled(results: Results, networks: pd.DataFrame) -> Finding:
    hits = _hits_of_single_nodes(results, networks)["none"]
    measured = f"{hits.sum():.0f} of {len(hits)} are hits. Not hits: {listed(hits.index[hits == 0])}."
    return measured, [hits.sum() == 7]


def unsolved_four(_: Results, networks: pd.DataFrame) -> Finding:
    solved = set(networks.loc[networks["hits"] > 0, "equation"])
    unsolved = [name for name in SUITE if name not in solved]
    parts = [solved.isdisjoint(_UNSOLVED), set(unsolved) <= set(_UNSOLVED)]
    return f"{len(solved)} are solved. Not solved: {listed(unsolved)}.", parts


def have_hits(_: Results, networks: pd.DataFrame) -> Finding:
    return _each(networks, lambda row: f"{row['hits']} hits"), list(networks["hits"] > 0)


def hits_by_scaling(_: Results, networks: pd.DataFrame) -> Finding:
    hits = networks.set_index("scaling")["hits"]
    measured = f"{hits['none']} hits without scaling, and {hits['linear']} with it."
    return measured, [hits["none"] == 0 < hits["linear"], hits["linear"] == 36]


def clustering_by_scaling(_: Results, networks: pd.DataFrame) -> Finding:
    none, linear = networks.set_index("scaling")["clustering"][list(SCALINGS)]
    return f"C is {none:.3f} without scaling, and {linear:.3f} with it.", [linear > none]


def clustered(_: Results, networks: pd.DataFrame) -> Finding:
    random, spread = networks["random_clustering"], networks["random_clustering_spread"]
    measured = _each(networks, lambda row: f"C {row['clustering']:.2f}, Cᵣ {row['random_clustering']:.2f}")
    return measured, list(networks["clustering"] > np.maximum(2 * random, random + 2 * spread))


def complete(_: Results, networks: pd.DataFrame) -> Finding:
    measured = _each(
        networks, lambda row: f"ℓ {row['path_length']:.3g}" if row["connected"] else "disconnected"
    )
    return measured, list(np.isclose(networks["path_length"].astype(float), 1))


def connectedness(networks: pd.DataFrame, passes: Callable[[int, int], bool]) -> Finding:
    several = networks[networks["nodes"] > 1]
    if several.empty:
        return "No network has several optima.", ()
    connected = int(several["connected"].sum())
    measured = f"{connected} of the {len(several)} networks with several optima are connected."
    if doubtful := int((~several["connected"] & (several["edge_coverage"] < 1)).sum()):
        measured += f" Another {doubtful} could be, by edges that the sample missed."
    outcomes = {passes(connected, len(several)), passes(connected + doubtful, len(several))}
    return measured, list(outcomes) if len(outcomes) == 1 else None


def scaling_helps(results: Results, networks: pd.DataFrame) -> Finding:
    both = results.by_scaling(networks, "nodes").notna().all(axis=1)
    if both.sum() < FEWEST_TO_TEST:
        return _TOO_FEW
    sentences, parts = [], []
    for method, table in [("DAGP", networks), ("GP", results.gp)]:
        costs = results.costs(table)[both]
        test, solved = sign_test(costs["linear"].to_numpy(), costs["none"].to_numpy()), (costs < np.inf).sum()
        sentences.append(
            f"{method} solves {solved['none']} without scaling and {solved['linear']} with it, which is "
            f"quicker on {test.lower} and slower on {test.higher} (p = {test.p_value:.2g})."
        )
        parts.append(test.significant and test.lower > test.higher)
    return " ".join(sentences), parts


def hard_for_gp(results: Results, _: pd.DataFrame) -> Finding:
    batches = results.gp[results.gp["equation"].isin(CLUSTERED)]
    measured = _each(batches, lambda row: f"{row['successes']} of {row['runs']} runs hit")
    return measured, list(batches["success_rate"] < 0.5)


def distributions(results: Results, networks: pd.DataFrame) -> Finding:
    networks = networks.fillna({"path_length": -1})
    p_values = {}
    for metric in DISTRIBUTED:
        pairs = results.by_scaling(networks, metric).dropna().astype(float)
        if len(pairs) < FEWEST_TO_TEST:
            return _TOO_FEW
        p_values[metric] = signed_rank_p_value((pairs["linear"] - pairs["none"]).to_numpy().round(12))
    differing = {metric for metric, p_value in p_values.items() if p_value < 1 - CONFIDENCE}
    measured = "p: " + ", ".join(
        f"{title(metric).lower()} {p_value:.2g}" for metric, p_value in p_values.items()
    )
    return f"{measured}.", [
        differing <= {"path_length", "hits"},
        "path_length" in differing,
        "hits" in differing,
    ]


def far_fewer(results: Results, networks: pd.DataFrame) -> Finding:
    dagp, gp = results.costs(networks), results.costs(results.gp)
    ratios = (gp / dagp).where((dagp < np.inf) & (gp < np.inf))
    searched = results.by_scaling(networks, "starts") > 1
    sentences, parts = [], []
    for scaling, words in SCALINGS.items():
        if len(ratio := ratios[scaling].dropna()):
            sentence = (
                f"With {words}, DAGP needs fewer on {(ratio > 1).sum()} of {len(ratio)}, "
                f"and the median ratio is {cell_text(ratio.median())}"
            )
            if 0 < len(harder := ratio[searched[scaling]]) < len(ratio):
                sentence += f" ({cell_text(harder.median())} on the {len(harder)} with several starts)"
            sentences.append(f"{sentence}.")
            parts.append(ratio.median() >= 10)
    return " ".join(sentences) or "No equation is solved by both.", parts


def further(results: Results) -> Finding:
    dagp, gp = (results.costs(table).min(axis=1) < np.inf for table in (results.of(), results.gp))
    sentences, parts = [], []
    for method, solved, stated in [("DAGP", dagp, 28), ("GP", gp, 29)]:
        low, high = binomtest(int(solved.sum()), len(solved)).proportion_ci(CONFIDENCE)
        sentences.append(
            f"{method} solves {solved.sum()} of {len(solved)}: {solved.mean():.0%} ({low:.0%} to "
            f"{high:.0%}), against the paper's {stated / 39:.0%}."
        )
        parts.append(low <= stated / 39 <= high)
    test = sign_test(gp.to_numpy(), dagp.to_numpy())
    sentences.append(f"Only DAGP solves {test.lower}, and only GP {test.higher} (p = {test.p_value:.2g}).")
    return " ".join(sentences), [*parts, not test.significant]
