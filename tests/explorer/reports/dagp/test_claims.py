"""Verdicts on the reference landscapes, and on invented results that pass or fail by construction."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from explorer.reports.dagp.claims import verdicts
from explorer.reports.dagp.repeats import effects_table, medians_table
from explorer.reports.dagp.results import Results
from explorer.reports.document import Verdict


@pytest.fixture(scope="module")
def results(reference):
    suite = pd.read_csv(reference / "dagp_paper_suite.csv")
    suite = suite.assign(seed=0, connected=suite["components"] == 1, sampled=False, edge_coverage=np.nan)
    suite = suite.assign(random_clustering=0.2, random_clustering_spread=0.05)
    networks = pd.concat(
        [suite.assign(edge_rule=rule) for rule in ("visited", "descended")], ignore_index=True
    )
    networks["family"] = networks["equation"] + networks["scaling"] + networks["edge_rule"]
    gp = suite[["equation", "scaling"]].assign(evaluations_to_hit=5e4, successes=5, runs=50, success_rate=0.1)
    return Results(list(suite["equation"].unique()), 0, networks, gp, {}, {})


def judged(results, opening, further=None):
    return next(claim for claim in verdicts(results, further).claims if claim.statement.startswith(opening))


@pytest.mark.parametrize(
    ("opening", "verdict", "measured"),
    [
        ("13 of the 27", Verdict.HOLDS, "13 are a single node"),
        ("Without scaling, 7", Verdict.FAILS, "10 of 13"),
        ("I.8.14, I.13.4", Verdict.HOLDS, "23 are solved"),
        ("I.12.1 and I.27.6", Verdict.HOLDS, "29 hits"),
        ("II.34.29b has hits", Verdict.PARTLY, "0 hits without scaling, and 31"),
        ("II.34.29b clusters", Verdict.HOLDS, "0.819"),
        ("I.13.4 and I.18.4 cluster", Verdict.PARTLY, "I.18.4, no scaling: C 0.00"),
        ("I.24.6 and III.13.18", Verdict.FAILS, "disconnected"),
        ("Some networks", Verdict.HOLDS, "8 of the 28"),
        ("Few networks", Verdict.HOLDS, "8 of the 28"),
        ("Scaling helps", Verdict.PARTLY, "DAGP solves 16 without scaling and 23 with it"),
        ("I.13.4 and I.18.4 are hard", Verdict.HOLDS, "5 of 50"),
        ("Where both solve", Verdict.HOLDS, "fewer on 23 of 23"),
        ("Of 39 further", Verdict.UNTESTED, "left out"),
    ],
)
def test_verdicts_on_the_reference(results, opening, verdict, measured):
    claim = judged(results, opening)
    assert claim.verdict == verdict
    assert measured in claim.measured


def test_a_stronger_gp_turns_the_verdicts_on_it(results):
    costs = np.where(results.gp["scaling"] == "linear", 2, 3)
    stronger = replace(results, gp=results.gp.assign(evaluations_to_hit=costs, success_rate=1.0))
    assert judged(stronger, "Scaling helps").verdict == Verdict.HOLDS
    assert judged(stronger, "I.13.4 and I.18.4 are hard").verdict == Verdict.FAILS
    assert judged(stronger, "Where both solve").verdict == Verdict.FAILS


@pytest.mark.parametrize(
    ("shifted", "verdict"),
    [(["path_length", "hits"], Verdict.HOLDS), (["hits"], Verdict.PARTLY), (["nodes"], Verdict.FAILS)],
)
def test_distributions_differ_where_scaling_shifts_them(results, shifted, verdict):
    none = results.networks.query("scaling == 'none'").fillna({"path_length": 2})
    linear = none.assign(scaling="linear", **{metric: none[metric] + 1 for metric in shifted})
    assert judged(replace(results, networks=pd.concat([none, linear])), "Scaling leaves").verdict == verdict


def test_missed_edges_leave_connectedness_open(results):
    sampled = replace(results, networks=results.networks.assign(sampled=True, edge_coverage=0.1))
    claim = judged(sampled, "Few networks")
    assert claim.verdict == Verdict.OPEN
    assert "Another 20 could be" in claim.measured


def test_a_claim_about_an_absent_equation_is_not_tested(results):
    fewer = replace(results, networks=results.networks.query("equation != 'I.12.1'"))
    assert judged(fewer, "I.12.1 and I.27.6").verdict == judged(fewer, "13 of").verdict == Verdict.UNTESTED
    assert judged(fewer, "II.34.29b clusters").verdict == Verdict.HOLDS


def test_the_further_study_compares_shares(results):
    assert judged(results, "Of 39", replace(results, gp=results.of())).verdict == Verdict.HOLDS
    claim = judged(results, "Of 39", replace(results, gp=results.gp.assign(evaluations_to_hit=np.nan)))
    assert claim.verdict == Verdict.PARTLY
    assert "Only DAGP solves 23, and only GP 0" in claim.measured


def test_a_verdict_says_on_how_many_seeds_it_stands(results):
    repeats = [results.networks, results.networks.assign(seed=1), results.networks.assign(seed=2, hits=0)]
    claim = judged(replace(results, networks=pd.concat(repeats)), "I.12.1 and I.27.6")
    assert claim.verdict == Verdict.HOLDS
    assert "the same on 2 of 3 seeds" in claim.measured


def test_repeats_tell_an_effect_from_luck(results):
    pair = results.of().query("equation == 'I.24.6'")
    repeats = pd.concat([pair.assign(seed=seed, edges=[3, seed]) for seed in range(7)])
    [effect] = effects_table(repeats).rows.itertuples()
    assert (effect.edges, effect.nodes) == ("0 (-3 to 3)", "2")
    assert effect.beyond_luck == "nodes, clustering, hits"
    assert effects_table(repeats.query("seed < 5")).rows["beyond_luck"].isna().all()
    medians = medians_table(repeats).rows
    assert medians["evaluations_to_hit"].tolist() == ["∞", "704"]
    assert medians["solved"].tolist() == [0, 7]
