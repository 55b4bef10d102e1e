"""The paper's claims, the test of each, and the verdicts."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import pandas as pd

from explorer.reports.dagp import findings
from explorer.reports.dagp.results import Results
from explorer.reports.document import Claim, Verdict, Verdicts
from search.symbolic.dagp.settings import EDGE_RULES


@dataclass(frozen=True)
class _Test:
    statement: str
    test: str
    measure: Callable[
        [Results, pd.DataFrame], findings.Finding
    ]  # given the networks of one seed and edge rule
    needs: Sequence[str] = ()  # the equations that it is about; none for a claim about any
    by_rule: bool = False  # whether the edge rule matters
    repeatable: bool = True  # GP runs on the first seed's rows only


def verdicts(results: Results, further: Results | None) -> Verdicts:
    claims = [
        _judge(test, results, rule)
        for test in _TESTS
        for rule in (EDGE_RULES if test.by_rule else ["visited"])
    ]
    measured, parts = findings.further(further) if further else ("The further study was left out.", ())
    claims += [
        Claim(
            "Of 39 further equations without trigonometry, DAGP solves 28 and GP 29.",
            "The paper does not list them, so all such Feynman equations are taken. Each of its two shares "
            "is within the 95% interval of ours, and neither method solves more (sign test). Either "
            "scaling may solve.",
            measured,
            _verdict(parts),
        ),
        Claim(
            "Modifications (a) and (b) make no difference.",
            "None: the paper's prose does not define them.",
            "Nothing.",
            Verdict.UNTESTED,
        ),
    ]
    claims.sort(key=lambda claim: claim.verdict is Verdict.UNTESTED)
    caption = (
        f"Judged on the rows of seed {results.seed}. A claim holds in part when "
        "some of its test passes. Claims that name no equation are judged on all the equations of this "
        "report."
    )
    return Verdicts("verdicts", "The paper's claims", claims, caption)


def _judge(test: _Test, results: Results, rule: str) -> Claim:
    statement = test.statement + (f" ({rule.capitalize()} edges)" if test.by_rule else "")

    def of_seed(seed: int) -> pd.DataFrame:
        networks = results.of(rule, seed)
        return networks[networks["equation"].isin(test.needs)] if test.needs else networks

    networks = of_seed(results.seed)
    if lacking := [name for name in test.needs if name not in set(networks["equation"])]:
        named = findings.listed(lacking) if len(lacking) <= 4 else f"{len(lacking)} of the paper's equations"
        return Claim(statement, test.test, f"This report has no network for {named}.", Verdict.UNTESTED)
    measured, parts = test.measure(results, networks)
    verdict = _verdict(parts)
    if sampled := networks["sampled"].sum() if test.by_rule and parts != () else 0:
        measured += f" Sampled: {sampled} of the {len(networks)} networks."
    seeds = results.networks["seed"].unique() if test.repeatable and parts != () else []
    repeats = [each for each in map(of_seed, seeds) if set(each["family"]) == set(networks["family"])]
    if len(repeats) > 1:
        same = sum(_verdict(test.measure(results, each)[1]) == verdict for each in repeats)
        measured += f" The verdict is the same on {same} of {len(repeats)} seeds."
    return Claim(statement, test.test, measured, verdict)


def _verdict(parts: Sequence[bool] | None) -> Verdict:
    return Verdict.OPEN if parts is None else Verdict.of(*parts)


_TESTS = [
    _Test(
        "13 of the 27 landscapes are a single node, and with scaling all 13 are hits.",
        "13 equations have one optimum under both scalings, and each such optimum is a hit with scaling.",
        findings.single_nodes,
        findings.SUITE,
    ),
    _Test(
        "Without scaling, 7 of those 13 are hits.",
        "Exactly 7 are.",
        findings.single_nodes_unscaled,
        findings.SUITE,
    ),
    _Test(
        "I.8.14, I.13.4, I.18.4 and II.15.4 are not solved; the other 23 are.",
        "Those four have no hit under either scaling, and every other equation has one.",
        findings.unsolved_four,
        findings.SUITE,
    ),
    _Test(
        "I.12.1 and I.27.6 have hits.",
        "Each has one under each scaling.",
        findings.have_hits,
        ["I.12.1", "I.27.6"],
    ),
    _Test(
        "II.34.29b has hits only with scaling, 36 of them.",
        "It has hits with scaling and none without, and they number 36.",
        findings.hits_by_scaling,
        ["II.34.29b"],
    ),
    _Test(
        "II.34.29b clusters more with scaling.",
        "C is higher with scaling than without.",
        findings.clustering_by_scaling,
        ["II.34.29b"],
        by_rule=True,
    ),
    _Test(
        "I.13.4 and I.18.4 cluster far above random graphs.",
        "Under each scaling, C is over twice Cᵣ, and over two standard deviations above it.",
        findings.clustered,
        findings.CLUSTERED,
        by_rule=True,
    ),
    _Test(
        "I.24.6 and III.13.18 are connected, with path length 1.",
        "Each is, under each scaling.",
        findings.complete,
        ["I.24.6", "III.13.18"],
        by_rule=True,
    ),
    _Test(
        "Some networks are disconnected.",
        "At least one is, whatever edges a sample missed.",
        lambda _, networks: findings.connectedness(networks, lambda connected, total: connected < total),
        by_rule=True,
    ),
    _Test(
        "Few networks are connected.",
        "Fewer than half of those with several optima are, whatever edges a sample missed.",
        lambda _, networks: findings.connectedness(networks, lambda connected, total: 2 * connected < total),
        by_rule=True,
    ),
    _Test(
        "Scaling helps both DAGP and GP.",
        "For each, scaling lowers the evaluations to a hit on more equations than it raises them (sign test, "
        "p < 0.05). No hit counts as infinitely many.",
        findings.scaling_helps,
        repeatable=False,
    ),
    _Test(
        "I.13.4 and I.18.4 are hard for GP too.",
        "Under each scaling, fewer than half of the runs hit.",
        findings.hard_for_gp,
        findings.CLUSTERED,
        repeatable=False,
    ),
    _Test(
        "Scaling leaves the metrics' distributions similar, but for path length and hits.",
        "Wilcoxon's signed-rank test over the equations gives p < 0.05 for path length, for hits, and for "
        "no other metric. A disconnected network has path length −1, as in the paper's table.",
        findings.distributions,
        by_rule=True,
    ),
    _Test(
        "Where both solve an equation, DAGP needs far fewer evaluations than GP.",
        "Under each scaling, the median ratio of GP's evaluations to DAGP's is at least 10.",
        findings.far_fewer,
        repeatable=False,
    ),
]
